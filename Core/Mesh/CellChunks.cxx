#include "CellChunks.h"

#include "Runtime/Environment.h"

namespace winnow
{
namespace
{

Span WordsOf(Span chunk)
{
  return { chunk.Begin / WordBits, WordCount(chunk.End) };
}

bool IsOnCorners(const Rule& rule)
{
  return rule.Is == Rule::Kind::AllCorners || rule.Is == Rule::Kind::AnyCorner;
}

/// A settled rule on cells, for a chunk of them.
Rule ForChunk(Rule rule, Span chunk)
{
  rule.Values = rule.Values.Slice(WordsOf(chunk));
  for (Rule& part : rule.Parts)
  {
    part = IsOnCorners(rule) ? part : ForChunk(part, chunk);
  }
  return rule;
}

Array ClassifyInChunks(Context& context, const Rule& rule, Id count)
{
  RequireShape(rule.Values, count, rule.Values.Components, "the array");
  std::vector<Array> flags;
  for (const Span chunk : PlanChunks(context, count, rule.Values.TupleBytes()))
  {
    flags.push_back(
      Classify(context, Upload(context, rule.Values, chunk), rule.Test, rule.Magnitude));
  }
  return JoinFlags(context, flags);
}

}

CellChunks::CellChunks(Context& context, const CellSet& cells)
  : Work(context)
  , Cells(cells.Bare())
  , Chunks{ { 0, cells.Count() } }
{
  if (!cells.Lattice)
  {
    this->Cells.Corners = CheckOffsetsOnce(context, cells.Corners);
  }
}

Rule CellChunks::Settle(const Rule& rule, bool onCells)
{
  using Kind = Rule::Kind;
  const Id count = onCells ? this->Cells.Count() : this->Cells.PointCount();
  if (rule.Is == Kind::Value || rule.Is == Kind::Flags)
  {
    return Rule::Flagged(rule.Is == Kind::Value ? ClassifyInChunks(this->Work, rule, count)
                                                : Upload(this->Work, rule.Values));
  }
  if (rule.Is == Kind::AnyCell && !onCells && rule.Parts.size() == 1)
  {
    return Rule::Flagged(this->SelectCells(rule.Parts.front(), true).Points);
  }
  Rule settled = Rule::Of(rule.Is, {});
  std::vector<Rule>& parts = settled.Parts;
  for (const Rule& part : rule.Parts)
  {
    parts.push_back(this->Settle(part, onCells && !IsOnCorners(rule)));
    // Joined at once, so that many tests take no more memory than two.
    if (parts.size() == 2 && parts[0].Is == Kind::Flags && parts[1].Is == Kind::Flags)
    {
      parts = { Rule::Flagged(
        winnow::SelectPoints(this->Work, CellSet::OfPoints(count), settled)) };
    }
  }
  return settled;
}

void CellChunks::PlanListed()
{
  // A chunk fits on the device together with its renumbered copy.
  const IdLists& corners = this->Cells.Corners;
  const bool isThere = this->OnlyChunk || IsCached(this->Work, corners);
  const Id perId = BytesOfId(corners.Limit) * (isThere ? 1 : 2);
  const Id perCell = corners.Size > 0 ? 1 : 1 + 2 * sizeof(Id);
  this->Chunks = PlanChunks(this->Work, corners.Count,
    [&](Id cells) { return corners.OffsetOf(cells) * perId + cells * perCell; });
}

CellSet CellChunks::UploadChunk(Span chunk)
{
  const bool whole = chunk.Size() == this->Cells.Count();
  CellSet cells = whole && this->OnlyChunk ? *this->OnlyChunk : this->Cells;
  if (!cells.Lattice && !(whole && this->OnlyChunk))
  {
    cells.Corners = Upload(this->Work, cells.Corners, chunk);
    this->OnlyChunk = whole ? std::optional(cells) : std::nullopt;
  }
  return cells;
}

CellChunks::Selected CellChunks::SelectCells(const Rule& rule, bool withPoints)
{
  Context& context = this->Work;
  const Rule settled = this->Settle(rule, true);
  if (!this->Cells.Lattice)
  {
    this->PlanListed();
  }
  std::vector<Array> kept;
  Rule used = Rule::Of(Rule::Kind::AnyOf, {});
  for (const Span chunk : this->Chunks)
  {
    context.Progress(
      0.25 + 0.25 * static_cast<double>(kept.size()) / static_cast<double>(this->Chunks.size()));
    const CellSet cells = this->UploadChunk(chunk);
    kept.push_back(winnow::SelectCells(context, cells, ForChunk(settled, chunk)));
    if (withPoints)
    {
      used = Rule::Flagged(winnow::SelectPoints(
        context, cells, Rule::Of(Rule::Kind::AnyOf, { used, UsedBy(kept.back()) })));
    }
  }
  return { JoinFlags(context, kept), used.Values };
}

Array CellChunks::SelectPoints(const Rule& rule)
{
  return winnow::SelectPoints(
    this->Work, CellSet::OfPoints(this->Cells.PointCount()), this->Settle(rule, false));
}

IdLists CellChunks::DownloadCorners(
  const GatherMap& kept, const GatherMap& keptOnHost, const GatherMap& used, bool cache)
{
  Context& context = this->Work;
  const auto keptBefore = [&](Id cell)
  { return cell < kept.SourceCount ? keptOnHost.Starts.IdAt(cell / WordBits) : kept.Count; };
  IdLists sizes = this->Cells.Corners;
  if (this->Cells.Lattice)
  {
    this->Chunks = PlanChunks(context, kept.SourceCount,
      [&](Id cells) { return keptBefore(cells) * sizes.Size * BytesOfId(used.Count); });
  }
  if (this->Chunks.size() == 1)
  {
    return Download(
      context, GatherCorners(context, this->UploadChunk(this->Chunks.front()), kept, used), cache);
  }

  Context host(Location::Host);
  sizes.Ids = {};
  IdLists corners = GatherLists(host, sizes, keptOnHost, GatherMap::Identity(used.Count));
  corners.Ids = Array::Allocate(ValueType::Int64, corners.OffsetOf(corners.Count));
  for (const Span chunk : this->Chunks)
  {
    if (const Id first = keptBefore(chunk.Begin); first < keptBefore(chunk.End))
    {
      context.Progress(0.5 + 0.25 * static_cast<double>(first) / static_cast<double>(kept.Count));
      const GatherMap here = Compact(context, kept.Flags.Slice(WordsOf(chunk)), chunk.Size());
      DownloadIds(context,
        GatherCorners(context, this->UploadChunk(chunk), here, used, chunk.Begin).Ids,
        corners.Ids.Data<Id>() + corners.OffsetOf(first));
    }
  }
  return corners;
}

}

#include "Selection.h"

#include "Runtime/Environment.h"

namespace winnow
{
namespace
{

Span WordsOf(Span chunk)
{
  return { chunk.Begin / WordBits, WordCount(chunk.End) };
}

}

Selection::Selection(Context& context, const CellSet& cells)
  : Work(context)
  , Cells(cells.Bare())
{
  if (!cells.Lattice)
  {
    this->Cells.Corners = CheckOffsetsOnce(context, cells.Corners);
  }
}

Array Selection::TestValues(const Rule& rule, Span range, Id count)
{
  RequireShape(rule.Values, count, rule.Values.Components, "the array");
  const bool isThere = rule.Values.Where == this->Work.GetLocation();
  std::vector<Array> flags;
  for (const Span chunk :
    PlanChunks(this->Work, range.Size(), isThere ? 0 : rule.Values.TupleBytes()))
  {
    const Span tuples{ range.Begin + chunk.Begin, range.Begin + chunk.End };
    flags.push_back(
      Classify(this->Work, Upload(this->Work, rule.Values, tuples), rule.Test, rule.Magnitude));
  }
  return JoinFlags(this->Work, flags);
}

Array Selection::Evaluate(const Rule& rule, Items& items)
{
  using Kind = Rule::Kind;
  Context& context = this->Work;
  const bool onCells = items.OnPoints != nullptr;
  const Id whole = onCells ? this->Cells.Count() : this->Cells.PointCount();
  const Id count = items.Range.Size();
  if (rule.Is == Kind::Value)
  {
    return this->TestValues(rule, items.Range, whole);
  }
  if (rule.Is == Kind::Flags)
  {
    RequireShape(rule.Values, WordCount(whole), 1, "the array of flags");
    return Upload(context, rule.Values, WordsOf(items.Range));
  }
  if (rule.Is == Kind::AllOf || rule.Is == Kind::AnyOf)
  {
    const bool all = rule.Is == Kind::AllOf;
    Array joined;
    for (const Rule& part : rule.Parts)
    {
      if (part.Is != rule.Is || !part.Parts.empty())
      {
        const Array flags = this->Evaluate(part, items);
        joined = joined
          ? CombineFlags(context, count, all ? Logic::Both : Logic::Either, joined, flags)
          : flags;
      }
    }
    return joined ? joined : CombineFlags(context, count, all ? Logic::All : Logic::None);
  }

  if (rule.Parts.size() != 1)
  {
    throw InvalidInput("a rule on one other has " + std::to_string(rule.Parts.size()) + " parts");
  }
  const Rule& part = rule.Parts.front();
  if (rule.Is == Kind::Not)
  {
    return CombineFlags(context, count, Logic::NotFirst, this->Evaluate(part, items));
  }
  if (onCells == (rule.Is == Kind::AnyCell))
  {
    throw InvalidInput("a rule on corners applies to cells, and one on cells to points");
  }
  Array points = onCells ? (*items.OnPoints)[&part] : Array{};
  if (!onCells)
  {
    const Array cells = this->OfCells(part, &points);
    return this->PointsOf(cells, points);
  }
  points = points ? points : this->OfPoints(part);
  (*items.OnPoints)[&part] = count < whole ? points : Array{};
  return FlagByCorners(context, this->CellsOf(items), points, rule.Is == Kind::AllCorners);
}

std::vector<Span> Selection::PlanListed()
{
  const IdLists& corners = this->Cells.Corners;
  if (this->Cells.Lattice || corners.IsOnDevice())
  {
    return { { 0, corners.Count } };
  }
  // A chunk fits on the device together with its renumbered copy.
  const bool isThere = this->Whole || IsCached(this->Work, corners);
  const Id perId = BytesOfId(corners.Limit) * (isThere ? 1 : 2);
  const Id perCell = corners.Size > 0 ? 1 : 1 + 2 * sizeof(Id);
  return PlanChunks(this->Work, corners.Count,
    [&](Id cells) { return corners.OffsetOf(cells) * perId + cells * perCell; });
}

const CellSet& Selection::CellsOf(Items& items)
{
  const bool isWhole = items.Range.Size() == this->Cells.Count();
  if (this->Cells.Lattice || (isWhole && this->Whole))
  {
    return this->Cells.Lattice ? this->Cells : *this->Whole;
  }
  std::optional<CellSet>& uploaded = isWhole ? this->Whole : items.Uploaded;
  if (!uploaded)
  {
    this->Whole.reset();
    uploaded = CellSet::Of(Upload(this->Work, this->Cells.Corners, items.Range));
  }
  return *uploaded;
}

Array Selection::OfCells(const Rule& rule, Array* marked)
{
  Context& context = this->Work;
  const std::vector<Span> chunks = this->PlanListed();
  std::map<const Rule*, Array> onPoints;
  std::vector<Array> kept;
  for (const Span chunk : chunks)
  {
    context.Progress(0.5 * static_cast<double>(kept.size()) / static_cast<double>(chunks.size()));
    Items items{ chunk, &onPoints };
    const Array passing = this->Evaluate(rule, items);
    const CellSet& cells = this->CellsOf(items);
    kept.push_back(FlagFilled(context, cells.Corners, passing));
    if (marked && chunks.size() > 1)
    {
      const Array own = FlagUsedPoints(context, cells, kept.back());
      *marked =
        *marked ? CombineFlags(context, cells.PointCount(), Logic::Either, *marked, own) : own;
    }
  }
  return JoinFlags(context, kept);
}

Array Selection::PointsOf(const Array& cellFlags, const Array& marked)
{
  Items all{ { 0, this->Cells.Count() } };
  return marked ? marked : FlagUsedPoints(this->Work, this->CellsOf(all), cellFlags);
}

Array Selection::OfPoints(const Rule& rule)
{
  Items items{ { 0, this->Cells.PointCount() } };
  return this->Evaluate(rule, items);
}

IdLists Selection::GatherCorners(const GatherMap& kept, const GatherMap& used)
{
  Context& context = this->Work;
  GatherMap onHost;
  // Only streaming needs it there.
  const auto keptOnHost = [&]() -> const GatherMap&
  {
    onHost = onHost.Flags ? onHost : Download(context, kept);
    return onHost;
  };
  const auto keptBefore = [&](Id cell)
  { return cell == kept.SourceCount ? kept.Count : keptOnHost().Starts.IdAt(cell / WordBits); };
  IdLists sizes = this->Cells.Corners;
  const auto bytesOfLattice = [&](Id cells)
  { return keptBefore(cells) * sizes.Size * BytesOfId(used.Count); };
  const std::vector<Span> chunks = this->Cells.Lattice
    ? PlanChunks(context, kept.SourceCount, bytesOfLattice)
    : (this->Whole ? std::vector<Span>{ { 0, sizes.Count } } : this->PlanListed());
  const auto gather = [&](Span chunk, const GatherMap& map)
  {
    Items items{ chunk };
    return winnow::GatherCorners(context, this->CellsOf(items), map, used, chunk.Begin);
  };
  if (chunks.size() == 1)
  {
    return gather(chunks.front(), kept);
  }

  Context host(Location::Host);
  sizes.Ids = {};
  IdLists corners = GatherLists(host, sizes, keptOnHost(), GatherMap::Identity(used.Count));
  corners.Ids = Array::Allocate(IdTypeFor(used.Count), corners.OffsetOf(corners.Count));
  for (const Span chunk : chunks)
  {
    if (const Id first = keptBefore(chunk.Begin); first < keptBefore(chunk.End))
    {
      context.Progress(0.5 + 0.25 * static_cast<double>(first) / static_cast<double>(kept.Count));
      const GatherMap here = Compact(context, kept.Flags.Slice(WordsOf(chunk)), chunk.Size());
      DownloadIds(context, gather(chunk, here).Ids, corners.Ids, corners.OffsetOf(first));
    }
  }
  return corners;
}

Array SelectCells(Context& context, const CellSet& cells, const Rule& rule)
{
  const Stage stage(context, "classify", 0);
  return Selection(context, cells).OfCells(rule);
}

Array SelectPoints(Context& context, const CellSet& cells, const Rule& rule)
{
  const Stage stage(context, "classify", 0);
  return Selection(context, cells).OfPoints(rule);
}

}

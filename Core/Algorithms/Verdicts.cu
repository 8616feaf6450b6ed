#include "Verdicts.h"

#include "Classify.h"
#include "Lattice.h"

#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

using Kind = Condition::Kind;

const Condition& OnlyPart(const Condition& condition)
{
  detail::RequireSize(static_cast<Id>(condition.Parts.size()), 1, "a condition on one other");
  return condition.Parts.front();
}

Buffer<Word> NoFlags(Context& context, Id items)
{
  Buffer<Word> flags(context, WordCount(items));
  Fill(context, flags, 0);
  return flags;
}

void Invert(Context& context, WritePortal<Word> flags, Id items)
{
  Schedule(context, flags.size(), [=] WINNOW_HD(Id word)
    { flags.Set(word, ~flags.Get(word) & LowBits(items - word * WordBits)); });
}

void Combine(Context& context, WritePortal<Word> flags, ReadPortal<Word> others, bool all)
{
  Schedule(context, flags.size(),
    [=] WINNOW_HD(Id word)
    {
      const Word own = flags.Get(word);
      flags.Set(word, all ? own & others.Get(word) : own | others.Get(word));
    });
}

Buffer<Word> FlagListedByCorners(
  Context& context, CellPortal cells, Id count, ReadPortal<Word> points, bool all)
{
  Buffer<Word> flags(context, WordCount(count));
  FlagIf(
    context, count,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = cells.Entries(cell);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        if (IsFlagged(points, cells.Connectivity.Get(entry)) != all)
        {
          return !all;
        }
      }
      return all;
    },
    flags.Writer());
  return flags;
}

void DropEmptyCells(Context& context, CellPortal cells, Id count, WritePortal<Word> flags)
{
  Buffer<Word> filled(context, flags.size());
  FlagIf(
    context, count, [=] WINNOW_HD(Id cell) { return cells.Entries(cell).Size() > 0; },
    filled.Writer());
  Combine(context, flags, filled.Reader(), true);
}

void FlagUsedPoints(
  Context& context, CellPortal cells, ReadPortal<Word> kept, WritePortal<Word> used)
{
  ForEachFlagged(context, kept,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = cells.Entries(cell);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        SetFlag(used, cells.Connectivity.Get(entry));
      }
    });
}

Id CountKeptIds(Context& context, CellPortal cells, Id count, ReadPortal<Word> kept)
{
  return Reduce(context,
    Generated(count, [=] WINNOW_HD(Id cell) -> Id
      { return IsFlagged(kept, cell) ? cells.Entries(cell).Size() : 0; }),
    Id{ 0 });
}

}

Verdicts::Verdicts(Context& context, const Mesh& mesh)
  : Work(context)
  , Input(mesh)
{
  if (const auto* listed = std::get_if<ListedCells>(&mesh.Cells))
  {
    this->Listed.emplace(context, *listed, mesh.PointCount);
  }
  else
  {
    detail::RequireSize(
      mesh.PointCount, std::get<LatticeCells>(mesh.Cells).PointCount(), "the grid's point list");
  }
}

Verdicts::OfCells Verdicts::OnCells(const Condition& condition, bool withPoints)
{
  Context& context = this->Work;
  const Id cellCount = this->Input.CellCount();
  this->EvaluateCorners(condition);
  context.Progress(0.25);
  OfCells result;
  if (!this->Listed)
  {
    result.Cells = this->Evaluate(condition, { { 0, cellCount }, cellCount, true, nullptr });
    this->CornerFlags.clear();
    if (withPoints)
    {
      result.Points = FlagPointsOfCells(
        context, std::get<LatticeCells>(this->Input.Cells), result.Cells.Reader());
    }
    return result;
  }

  result.Cells = Buffer<Word>(context, WordCount(cellCount));
  result.Points = NoFlags(context, withPoints ? this->Input.PointCount : 0);
  result.Chunks = this->Listed->PlanChunks(context);
  for (const Span chunk : result.Chunks)
  {
    context.Progress(
      0.25 + 0.25 * static_cast<double>(chunk.Begin) / static_cast<double>(cellCount));
    const StagedCells cells = this->Listed->Stage(context, chunk);
    Buffer<Word> kept = this->Evaluate(condition, { chunk, cellCount, true, &cells.Portal });
    if (cells.Portal.CellSize == 0)
    {
      DropEmptyCells(context, cells.Portal, chunk.Size(), kept.Writer());
      result.KeptIds.push_back(CountKeptIds(context, cells.Portal, chunk.Size(), kept.Reader()));
    }
    if (withPoints)
    {
      FlagUsedPoints(context, cells.Portal, kept.Reader(), result.Points.Writer());
    }
    Copy(context, kept, result.Cells.Writer().Slice({ WordOf(chunk.Begin), WordCount(chunk.End) }));
  }
  this->CornerFlags.clear();
  return result;
}

Buffer<Word> Verdicts::OnPoints(const Condition& condition)
{
  const Id count = this->Input.PointCount;
  return this->Evaluate(condition, { { 0, count }, count, false, nullptr });
}

void Verdicts::EvaluateCorners(const Condition& condition)
{
  if (condition.Is == Kind::AllCorners || condition.Is == Kind::AnyCorner)
  {
    this->CornerFlags[&condition] = this->OnPoints(OnlyPart(condition));
    return;
  }
  for (const Condition& part : condition.Parts)
  {
    this->EvaluateCorners(part);
  }
}

Buffer<Word> Verdicts::Evaluate(const Condition& condition, const Scope& scope)
{
  if (condition.Is == Kind::Value)
  {
    RequireShape(condition.Values, scope.Total);
    return Classify(this->Work, condition.Values, condition.Test, scope.Items);
  }
  if (condition.Is == Kind::AllOf || condition.Is == Kind::AnyOf)
  {
    return this->Join(condition, scope);
  }
  if (condition.Is == Kind::Not)
  {
    Buffer<Word> flags = this->Evaluate(OnlyPart(condition), scope);
    Invert(this->Work, flags.Writer(), scope.Items.Size());
    return flags;
  }
  if (scope.AreCells == (condition.Is == Kind::AnyCell))
  {
    throw InvalidInput("a condition on corners applies to cells, and one on cells to points");
  }
  if (condition.Is == Kind::AnyCell)
  {
    return Verdicts(this->Work, this->Input).OnCells(OnlyPart(condition), true).Points;
  }
  const ReadPortal<Word> points = this->CornerFlags.at(&condition).Reader();
  const bool all = condition.Is == Kind::AllCorners;
  return scope.Cells
    ? FlagListedByCorners(this->Work, *scope.Cells, scope.Items.Size(), points, all)
    : FlagCellsByCorners(this->Work, std::get<LatticeCells>(this->Input.Cells), points, all);
}

Buffer<Word> Verdicts::Join(const Condition& condition, const Scope& scope)
{
  const bool all = condition.Is == Kind::AllOf;
  if (condition.Parts.empty())
  {
    Buffer<Word> flags = NoFlags(this->Work, scope.Items.Size());
    if (all)
    {
      Invert(this->Work, flags.Writer(), scope.Items.Size());
    }
    return flags;
  }
  Buffer<Word> flags = this->Evaluate(condition.Parts.front(), scope);
  for (auto part = condition.Parts.begin() + 1; part != condition.Parts.end(); ++part)
  {
    Combine(this->Work, flags.Writer(), this->Evaluate(*part, scope).Reader(), all);
  }
  return flags;
}

WINNOW_NAMESPACE_END

#include "Crossings.h"

#include "Backends.h"
#include "Fields.h"

#include <winnow/primitives/Expand.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// FlagUsedPoints, for a few listed cells, or none.
Array FlagCornersOf(Context& context, const CellSet& cells, const Array& chosen)
{
  Array flags = CombineFlags(context, cells.PointCount(), Logic::None);
  const auto used = WriterOf<Word>(context, flags);
  const CutCells all(context, cells, false);
  const IdPortal ids(context, chosen);
  const Id count = chosen.Tuples;
  Schedule(context, count,
    [=] WINNOW_HD(Id item)
    {
      all.PrefetchAfter(ids, item, count);
      const Span entries = all.Corners.Entries(ids.Get(item));
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        SetFlag(used, all.Corners.Ids.Get(entry));
      }
    });
  return flags;
}

/// As Crossings::Above.
Array FlagAbove(Context& context, const CutPass& pass, std::size_t number)
{
  const Level level = pass.Levels[number];
  const Id points = pass.Mesh.Cells.PointCount();
  if (level.IsStrict && level.Value == HUGE_VAL)
  {
    // No value is above it, so there is no least one.
    return CombineFlags(context, points, Logic::None);
  }
  if (pass.Gives != CutPass::Result::Cells || number > 0 || !HasStage(pass.Stages, 0))
  {
    return FlagWithin(context, pass.Mesh, pass.Of, { level.Least(), HUGE_VAL });
  }
  const Between below{ -HUGE_VAL, std::nextafter(level.Least(), -HUGE_VAL) };
  return CombineFlags(
    context, points, Logic::NotFirst, FlagWithin(context, pass.Mesh, pass.Of, below));
}

Array FlagCrossedCells(Context& context, const CutPass& pass, const Array& above)
{
  const CellSet& cells = pass.Mesh.Cells;
  const Array mixed = Compiled::FlagMixedCells(context, cells, above, 1);
  return pass.Present ? CombineFlags(context, cells.Count(), Logic::Both, mixed, pass.Present)
                      : mixed;
}

/// Only the points of crossed cells are looked at twice.
void ReadNearValues(Context& context, const CutPass& pass, Crossings& found)
{
  found.Values = Array::Allocate(context, ValueType::Float64, found.Near.Count);
  const Array odd = CombineFlags(context, 2, Logic::None);
  const auto isOdd = WriterOf<Word>(context, odd);
  const auto values = WriterOf<double>(context, found.Values);
  const FieldPortal field(context, pass.Mesh, pass.Of);
  const IdPortal points(context, found.NearIds);
  const Level level = found.At;
  Schedule(context, values.size(),
    [=] WINNOW_HD(Id place)
    {
      const double value = field.Get(points.Get(place));
      const bool isAtLevel = value == level.Value || std::fabs(value - level.Value) <= level.Slack;
      values.Set(place, isAtLevel ? level.Value : value);
      if (isAtLevel || std::isnan(value))
      {
        SetFlag(isOdd, isAtLevel ? 0 : 1);
      }
    });
  Word word = 0;
  context.Download(&word, isOdd.begin(), sizeof(word));
  found.HasNaN = (word & FlagOf(1)) != 0;
  if ((word & FlagOf(0)) != 0)
  {
    found.AtLevel = CombineFlags(context, pass.Mesh.Cells.PointCount(), Logic::None);
    const auto atLevel = WriterOf<Word>(context, found.AtLevel);
    Schedule(context, values.size(),
      [=] WINNOW_HD(Id place)
      {
        if (values.begin()[place] == level.Value)
        {
          SetFlag(atLevel, points.Get(place));
        }
      });
  }
}

/// Each polyhedron's loops are found once, for all that is made of it.
void FindLoops(Context& context, const CellSet& mesh, Crossings& found)
{
  const CutCells cells(context, mesh, false);
  const CrossingPortal level(context, mesh, found);
  const IdPortal ids(context, found.Cells);
  const Expansion chords = Expand(context, found.Cells.Tuples,
    [=] WINNOW_HD(Id item)
    {
      const Id id = ids.Get(item);
      return cells.ListsFaces(id) ? ListChords(cells.SolidOf(id), level, nullptr) : 0;
    });
  found.FirstChords = chords.Offsets;
  found.Chords =
    Array::Allocate(context, ValueType::Int64, chords.Total, sizeof(Chord) / sizeof(Id));
  auto* all = static_cast<Chord*>(found.Chords.Data<void>());
  const ErrorSink errors = context.GetErrorSink();
  chords.Fill(context,
    [=] WINNOW_HD(Id item, Id /*index*/, Span own)
    {
      if (own.Size() > 0 &&
        !JoinChords(
          all + own.Begin, ListChords(cells.SolidOf(ids.Get(item)), level, all + own.Begin)))
      {
        errors.Raise("the faces of a polyhedron do not close it, so it cannot be cut");
      }
    });
}

}

Crossings FindTouching(Context& context, const CutPass& pass)
{
  const CellSet& mesh = pass.Mesh.Cells;
  const Level level = pass.Levels.front();
  Crossings found;
  found.AtLevel = Compiled::FlagWithin(
    context, pass.Mesh, pass.Of, { level.Value - level.Slack, level.Value + level.Slack });
  if (Compact(context, found.AtLevel, mesh.PointCount()).Count == 0)
  {
    return {};
  }
  found.Above = FlagAbove(context, pass, 0);
  const Array crossed = FlagCrossedCells(context, pass, found.Above);
  const Array touching = CombineFlags(context, mesh.Count(), Logic::None);
  const auto isTouching = WriterOf<Word>(context, touching);
  const auto atLevel = ReaderOf<Word>(context, found.AtLevel);
  const auto above = ReaderOf<Word>(context, found.Above);
  const CutCells cells(context, mesh, false);
  ForEachFlagged(context, ReaderOf<Word>(context, crossed),
    [=] WINNOW_HD(Id id)
    {
      if (cells.FaultOf(id))
      {
        return;
      }
      const CutCells::Cell cell = cells.Read(id);
      Id at = 0;
      Id within = 0;
      for (Id corner = 0; corner < cell.Size; ++corner)
      {
        const bool isAt = IsFlagged(atLevel, cell[corner]);
        at += isAt ? 1 : 0;
        within += !isAt && IsFlagged(above, cell[corner]) != level.IsStrict ? 1 : 0;
      }
      if (at >= 3 && within <= 1)
      {
        SetFlag(isTouching, id);
      }
    });
  found.Crossed = Compact(context, touching, mesh.Count());
  found.Cells = SourceIds(context, found.Crossed);
  if (mesh.Faces)
  {
    FindLoops(context, mesh, found);
  }
  return found;
}

Crossings FindCrossings(Context& context, const CutPass& pass, std::size_t level, CasePortal cases)
{
  const CellSet& cells = pass.Mesh.Cells;
  const Id points = cells.PointCount();
  Crossings found;
  found.At = pass.Levels[level];
  found.Above = FlagAbove(context, pass, level);

  const Array crossed = FlagCrossedCells(context, pass, found.Above);
  found.Crossed = Compact(context, crossed, cells.Count());
  found.Cells = SourceIds(context, found.Crossed);
  found.Near = Compact(context,
    cells.Lattice && found.Cells.Tuples > 0 ? FlagUsedPoints(context, cells, crossed)
                                            : FlagCornersOf(context, cells, found.Cells),
    points);
  found.NearIds = SourceIds(context, found.Near);
  found.PlaceBits = std::max(BitWidth(found.Near.Count), 1);
  ReadNearValues(context, pass, found);
  if (cells.Faces)
  {
    FindLoops(context, cells, found);
  }

  NumberEdges(context, pass, cases, found);
  return found;
}

WINNOW_NAMESPACE_END

#include "SelectPeaks.h"

#include <winnow/Primitives.h>

using namespace winnow;

// Both compilations are linked together, so their helpers must be private to each.
namespace
{

GatherMap Unbeaten(Context& context, const IdLists& lists, const Array& values)
{
  const IdListPortal corners(context, lists);
  const ArrayPortal heights(context, values);
  Buffer<Word> flags(context, WordCount(values.Tuples));
  Fill(context, flags, 0);
  const WritePortal<Word> beaten = flags.Writer();
  Schedule(context, lists.Count,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = corners.Entries(cell);
      double top = -HUGE_VAL;
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        top = std::fmax(top, heights.AsDouble(corners.Ids.Get(entry)));
      }
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        if (const Id point = corners.Ids.Get(entry); heights.AsDouble(point) < top)
        {
          SetFlag(beaten, point);
        }
      }
    });
  const ReadPortal<Word> isBeaten = flags.Reader();
  return CompactIf(context, values.Tuples, [=] WINNOW_HD(Id point)
    { return !IsFlagged(isBeaten, point) && !std::isnan(heights.AsDouble(point)); });
}

}

template <>
GatherMap SelectPeaks<CompiledBackend>(Context& context, const CellSet& cells, const Array& values)
{
  // A lattice stores no corners, so they are listed here.
  const IdLists corners = cells.Lattice
    ? GatherCorners(
        context, cells, GatherMap::Identity(cells.Count()), GatherMap::Identity(cells.PointCount()))
    : cells.Corners;
  return Unbeaten(context, corners, values);
}

// Which points lie within bounds, and which cells lie astride them.
#include "Backends.h"
#include "Fields.h"

#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// With a `Size` that is not 0, every cell has so many corners.
template <int Size>
Array FlagMixedLists(Context& context, const IdLists& lists, ReadPortal<Word> flags, Id least)
{
  const IdListPortal corners(context, lists);
  return FlagsWhere(context, lists.Count,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries =
        Size > 0 ? Span{ cell * Size, cell * Size + Size } : corners.Entries(cell);
      const Id size = Size > 0 ? Size : entries.Size();
      Id found = 0;
      for (Id corner = 0; corner < size; ++corner)
      {
        // With IsFlagged, a slice of hexahedra spends a tenth longer.
        const Id point = corners.Ids.Get(entries.Begin + corner);
        found +=
          static_cast<Id>(flags.Get(WordOf(point)) >> static_cast<Word>(point) % WordBits & 1);
      }
      return (found >= least) & (found < size);
    });
}

}

Array Compiled::FlagWithin(
  Context& context, const CutMesh& mesh, const Field& field, Between bounds)
{
  const Id count = mesh.Cells.PointCount();
  if (field.Values)
  {
    return Classify(context, field.Values, bounds, field.Magnitude);
  }
  const PointPortal points(context, mesh);
  const Shape shape = field.Distance;
  const auto holds = [=] WINNOW_HD(double value) -> Word
  { return static_cast<Word>(value >= bounds.Lower) & static_cast<Word>(value <= bounds.Upper); };
  const bool isPlane = shape.Is == Shape::Kind::Plane && !shape.IsTurned;
  if (!mesh.Lattice && isPlane && mesh.Points.IsPacked() && mesh.Points.Type == ValueType::Float32)
  {
    // The usual slice, in a form that the compiler vectorises.
    const float* at = mesh.Points.Data<float>();
    return FlagsWhere(context, count,
      [=] WINNOW_HD(Id point)
      {
        return holds(
          DistanceFromPlane(shape, { at[3 * point], at[3 * point + 1], at[3 * point + 2] }));
      });
  }
  if (!mesh.Lattice)
  {
    return FlagsWhere(context, count, [=] WINNOW_HD(Id point)
      { return holds(DistanceFrom(shape, points.Stored.AsPosition(point))); });
  }
  const bool isPlain = isPlane && !points.IsTurned;
  return FlagWords(context, count,
    [=] WINNOW_HD(Id word)
    {
      return points.Grid.Assemble(word,
        [&](Id3 at)
        {
          const Id length = Minimum{}(Id{ WordBits }, points.Grid.Size.X - at.X);
          const auto distanceAt = [&](Id step)
          { return DistanceFrom(shape, points.At({ at.X + step, at.Y, at.Z })); };
          Word bits = 0;
          for (Id step = 0; step < length; ++step)
          {
            bits |= holds(isPlain ? DistanceFromPlane(shape,
                                      { points.X[at.X + step], points.Y[at.Y], points.Z[at.Z] })
                                  : distanceAt(step))
              << step;
          }
          return bits;
        });
    });
}

Array Compiled::FlagMixedCells(
  Context& context, const CellSet& cells, const Array& pointFlags, Id least)
{
  const auto flags = ReaderOf<Word>(context, pointFlags);
  if (cells.Lattice)
  {
    return FlagCellsAstride(context, *cells.Lattice, flags);
  }
  const Id size = cells.Corners.Size;
  return (size == 8 ? FlagMixedLists<8> : (size == 4 ? FlagMixedLists<4> : FlagMixedLists<0>))(
    context, cells.Corners, flags, least);
}

WINNOW_NAMESPACE_END

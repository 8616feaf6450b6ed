// From the cells that have external faces to the lists of those faces' points. After the first
// step, the work is in proportion to the surface.
#include "Backends.h"
#include "Exposure.h"
#include "FaceSet.h"

#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// The cell of each face, and its number there.
struct FaceNames
{
  FaceNames(const Context& context, const Boundary& boundary)
    : Cells(context, boundary.Cells.Ids)
    , Numbers(context, boundary.FaceNumbers)
  {
  }
  IdPortal Cells;
  IdPortal Numbers;
};

Boundary AllocateFaces(Context& context, Id count, Id cellCount)
{
  Boundary boundary;
  boundary.Cells = GatherMap::Of(AllocateIds(context, count, cellCount), cellCount);
  boundary.FaceNumbers = Array::Allocate(context, ValueType::Int32, count);
  return boundary;
}

template <typename Exposure>
Boundary NameFaces(Context& context, Exposure mesh, const GatherMap& exposed)
{
  Buffer<Id> startBuffer(context, exposed.Count);
  const auto starts = startBuffer.Writer();
  ForEachMapped(context, exposed,
    [=] WINNOW_HD(Id cell, Id index)
    {
      Id count = 0;
      mesh.ForEachExternal(cell, [&](Id) { ++count; });
      starts.Set(index, count);
    });
  Boundary boundary =
    AllocateFaces(context, ScanExclusive(context, starts, starts), exposed.SourceCount);
  const FaceNames names(context, boundary);
  ForEachMapped(context, exposed,
    [=] WINNOW_HD(Id cell, Id index)
    {
      Id next = starts.Get(index);
      mesh.ForEachExternal(cell,
        [&](Id number)
        {
          names.Cells.Set(next, cell);
          names.Numbers.Set(next++, number);
        });
    });
  return boundary;
}

/// The PolyKind of each face; Deleted if it is not to be drawn.
template <typename Exposure>
Buffer<PolyKind> FindKinds(
  Context& context, Exposure mesh, const Boundary& boundary, const Visibility& visibility)
{
  Buffer<PolyKind> kinds(context, boundary.Cells.Count);
  const auto output = kinds.Writer();
  const FaceNames names(context, boundary);
  const FaceSet excludedSet = FaceSet::Of(context, visibility.Excluded);
  const FaceSetPortal excluded = excludedSet.Portal;
  Schedule(context, kinds.size(),
    [=] WINNOW_HD(Id index)
    {
      const Id cell = names.Cells.Get(index);
      const auto face = mesh.FaceOf(cell, names.Numbers.Get(index));
      const CellType type = mesh.TypeOf(cell);
      const auto dimension = FacesOf(type).Dimension;
      const bool stays = (dimension < 3 || CountEdges(face) >= 3) && !excluded.Has(face);
      const PolyKind kind = dimension == 1 ? PolyKind::Line : KindOf(type);
      output.Set(index, stays ? kind : PolyKind::Deleted);
    });
  return kinds;
}

Boundary SortByKind(Context& context, Boundary boundary, ReadPortal<PolyKind> kinds)
{
  std::array<GatherMap, PolyKindCount> ofKind;
  Id count = 0;
  for (const PolyKind kind :
    { PolyKind::Polygon, PolyKind::Vertex, PolyKind::Line, PolyKind::Strip })
  {
    const auto index = static_cast<int>(kind);
    ofKind[index] =
      CompactIf(context, kinds.size(), [=] WINNOW_HD(Id face) { return kinds.Get(face) == kind; });
    count += boundary.KindCounts[index] = ofKind[index].Count;
    if (ofKind[index].IsIdentity())
    {
      return boundary;
    }
  }
  Boundary sorted = AllocateFaces(context, count, boundary.Cells.SourceCount);
  sorted.KindCounts = boundary.KindCounts;
  const FaceNames input(context, boundary);
  const FaceNames output(context, sorted);
  Id first = 0;
  for (const GatherMap& map : ofKind)
  {
    ForEachMapped(context, map,
      [=] WINNOW_HD(Id from, Id to)
      {
        output.Cells.Set(first + to, input.Cells.Get(from));
        output.Numbers.Set(first + to, input.Numbers.Get(from));
      });
    first += map.Count;
  }
  return sorted;
}

/// With the input's point ids.
template <typename Exposure>
IdLists ListFaces(
  Context& context, Exposure mesh, const Boundary& boundary, Id pointCount, SurfaceOptions options)
{
  const Id count = boundary.Cells.Count;
  const FaceNames names(context, boundary);
  IdLists lists{ count, 0, pointCount, {}, Array::Allocate(context, ValueType::Int64, count + 1),
    true };
  const auto offsets = WriterOf<Id>(context, lists.Offsets);
  Schedule(context, count + 1,
    [=] WINNOW_HD(Id index)
    {
      Id size = 0;
      if (index < count)
      {
        const Id cell = names.Cells.Get(index);
        const auto face = mesh.FaceOf(cell, names.Numbers.Get(index));
        size = FacesOf(mesh.TypeOf(cell)).Dimension == 3 ? CountEdges(face) : face.Size;
      }
      offsets.Set(index, size);
    });
  lists.Ids = AllocateIds(context, ScanExclusive(context, offsets, offsets), pointCount);
  const IdListPortal output(context, lists);
  Schedule(context, count,
    [=] WINNOW_HD(Id index)
    {
      const Id cell = names.Cells.Get(index);
      const auto face = mesh.FaceOf(cell, names.Numbers.Get(index));
      const FaceTable& table = FacesOf(mesh.TypeOf(cell));
      // As in VTK, which decides how a quad is cut into triangles when it is drawn.
      const bool backwards = table.IsWedge &&
        (table.IsCurved ? options.MirroredQuadraticWedges : options.MirroredWedges);
      Id lowest = 0;
      for (Id step = 1; step < face.Size; ++step)
      {
        const Id corner = backwards ? face.Size - step : step;
        lowest = face[corner] < face[lowest] ? corner : lowest;
      }
      CornerWalk walk(face, lowest, backwards);
      const Span entries = output.Entries(index);
      for (Id corner = 0; corner < entries.Size(); ++corner)
      {
        output.Ids.Set(entries.Begin + corner, table.Dimension == 3 ? walk.Next() : face[corner]);
      }
    });
  return lists;
}

/// Renumbers the lists in place, and returns the points that they use.
GatherMap RemoveUnusedPoints(Context& context, IdLists& lists)
{
  const Array flags = FlagWords(context, lists.Limit, [] WINNOW_HD(Id) { return Word{ 0 }; });
  const auto used = WriterOf<Word>(context, flags);
  const IdPortal ids(context, lists.Ids);
  Schedule(context, lists.Ids.Tuples, [=] WINNOW_HD(Id entry) { SetFlag(used, ids.Get(entry)); });
  GatherMap points = Compact(context, flags, lists.Limit);
  const MapPortal renumbered(context, points);
  Schedule(context, lists.Ids.Tuples,
    [=] WINNOW_HD(Id entry) { ids.Set(entry, renumbered.NewId(ids.Get(entry))); });
  lists.Limit = points.Count;
  return points;
}

template <typename Exposure>
Boundary SurfaceOf(Context& context, Exposure mesh, Array exposed, const CellSet& cells,
  const Visibility& visibility, const SurfaceOptions& options)
{
  Boundary boundary =
    NameFaces(context, mesh, Compact(context, std::exchange(exposed, {}), cells.Count()));
  boundary = SortByKind(context, boundary, FindKinds(context, mesh, boundary, visibility).Reader());
  boundary.Corners = ListFaces(context, mesh, boundary, cells.PointCount(), options);
  boundary.Points = options.RemoveUnused ? RemoveUnusedPoints(context, boundary.Corners)
                                         : GatherMap::Identity(cells.PointCount());
  return boundary;
}

/// Why a cell cannot give its faces, or null.
WINNOW_HD const char* FaultOf(const ListedFaces& faces, Id cell, const SurfaceOptions& options)
{
  if (const char* fault = faces.FaultOf(cell))
  {
    return fault;
  }
  const CellType type = faces.TypeOf(cell);
  const bool isChecked =
    IsCurved(type) ? options.NeedsNodes : !options.TakesShortCells || ShapeOf(type).Corners > 0;
  return isChecked && faces.SizeOf(cell) < FewestPoints(type)
    ? "a cell has too few points for its type"
    : nullptr;
}

Array FlagExposed(
  Context& context, ListedExposure mesh, ReadPortal<Word> shown, Id count, SurfaceOptions options)
{
  const ErrorSink errors = context.GetErrorSink();
  Array flags = FlagsWhere(context, count,
    [=] WINNOW_HD(Id cell)
    {
      bool exposed = false;
      if (IsFlagged(shown, cell))
      {
        mesh.ForEachExternal(cell, [&](Id) { exposed = true; });
      }
      // A cell whose faces could not be matched counts as exposed.
      if (const char* fault = exposed ? FaultOf(mesh.Faces, cell, options) : nullptr)
      {
        errors.Raise(fault);
        return false;
      }
      return exposed;
    });
  context.Synchronize();
  return flags;
}

}

Boundary Compiled::Surface(Context& context, const CellSet& cells, const Neighbours& neighbours,
  const Visibility& visibility, const SurfaceOptions& options)
{
  RequireShape(visibility.Present, WordCount(cells.Count()), 1, "the flags of present cells");
  RequireShape(visibility.Shown, WordCount(cells.Count()), 1, "the flags of shown cells");
  const auto present = ReaderOf<Word>(context, visibility.Present);
  const auto shown = ReaderOf<Word>(context, visibility.Shown);
  if (const auto& lattice = cells.Lattice)
  {
    LatticeExposure mesh{ Lattice(*lattice), cells.OnlyType, lattice->Winding, lattice->Mirrored, 0,
      present };
    for (int side = 0; side < 6; ++side)
    {
      mesh.OpenSides |= options.OpenSides[side] ? 1 << side : 0;
    }
    return SurfaceOf(context, mesh,
      lattice->Dimension() == 3 ? FlagUncoveredCells(context, *lattice, shown, present)
                                : visibility.Shown,
      cells, visibility, options);
  }
  detail::RequireSize(neighbours.Links.Count, cells.Count(), "the list of neighbours");
  const ListedExposure mesh{ { context, cells }, { context, neighbours }, present };
  return SurfaceOf(context, mesh, FlagExposed(context, mesh, shown, cells.Count(), options), cells,
    visibility, options);
}

WINNOW_NAMESPACE_END

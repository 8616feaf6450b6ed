// From the cells that have external faces to the lists of those faces' points. After the first
// step, the work is in proportion to the surface.
#include "Backends.h"
#include "Exposure.h"
#include "Mesh/Sets.h"

#include <winnow/primitives/Expand.h>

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

  template <typename Exposure>
  WINNOW_HD auto FaceOf(const Exposure& mesh, Id index) const
  {
    return mesh.FaceOf(this->Cells.Get(index), this->Numbers.Get(index));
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
  const Expansion faces = Expand(context, exposed,
    [=] WINNOW_HD(Id cell)
    {
      Id count = 0;
      mesh.ForEachExternal(cell, [&](Id) { ++count; });
      return count;
    });
  Boundary boundary = AllocateFaces(context, faces.Total, exposed.SourceCount);
  const FaceNames names(context, boundary);
  faces.Fill(context,
    [=] WINNOW_HD(Id cell, Id /*index*/, Span own)
    {
      Id next = own.Begin;
      mesh.ForEachExternal(cell,
        [&](Id number)
        {
          names.Cells.Set(next, cell);
          names.Numbers.Set(next++, number);
        });
    });
  return boundary;
}

/// For each excluded list and then each face, the first of them all with the same points.
template <typename Exposure>
Array MatchExcluded(
  Context& context, Exposure mesh, const Boundary& boundary, const IdLists& excluded)
{
  const Id first = excluded.Count;
  const FaceNames names(context, boundary);
  const IdListPortal given(context, excluded);
  const Expansion corners = Expand(context, first + boundary.Cells.Count,
    [=] WINNOW_HD(Id list) -> Id
    { return list < first ? given.Entries(list).Size() : names.FaceOf(mesh, list - first).Size; });
  const IdLists lists = corners.NewLists(context, excluded.Limit);
  const IdPortal output(context, lists.Ids);
  corners.Fill(context,
    [=] WINNOW_HD(Id list, Id /*index*/, Span own)
    {
      for (Id corner = 0; corner < own.Size(); ++corner)
      {
        output.Set(own.Begin + corner,
          list < first ? given.Ids.Get(given.Entries(list).Begin + corner)
                       : names.FaceOf(mesh, list - first)[corner]);
      }
    });
  return MatchSets(context, lists);
}

/// The PolyKind of each face; Deleted if it is not to be drawn.
template <typename Exposure>
Buffer<PolyKind> FindKinds(
  Context& context, Exposure mesh, const Boundary& boundary, const Visibility& visibility)
{
  Buffer<PolyKind> kinds(context, boundary.Cells.Count);
  const auto output = kinds.Writer();
  const FaceNames names(context, boundary);
  const Id excluded = visibility.Excluded.Count;
  const Array twinArray =
    excluded > 0 ? MatchExcluded(context, mesh, boundary, visibility.Excluded) : Array{};
  const IdPortal twins(context, twinArray);
  Schedule(context, kinds.size(),
    [=] WINNOW_HD(Id index)
    {
      const CellType type = mesh.TypeOf(names.Cells.Get(index));
      const auto dimension = FacesOf(type).Dimension;
      const bool stays = (dimension < 3 || CountEdges(names.FaceOf(mesh, index)) >= 3) &&
        (excluded == 0 || twins.Get(excluded + index) >= excluded);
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
  const FaceNames names(context, boundary);
  const Expansion corners = Expand(context, boundary.Cells.Count,
    [=] WINNOW_HD(Id index) -> Id
    {
      const auto face = names.FaceOf(mesh, index);
      const bool isSolid = FacesOf(mesh.TypeOf(names.Cells.Get(index))).Dimension == 3;
      return isSolid ? CountEdges(face) : face.Size;
    });
  IdLists lists = corners.NewLists(context, pointCount);
  const IdPortal output(context, lists.Ids);
  corners.Fill(context,
    [=] WINNOW_HD(Id index, Id /*same*/, Span entries)
    {
      const auto face = names.FaceOf(mesh, index);
      const FaceTable& table = FacesOf(mesh.TypeOf(names.Cells.Get(index)));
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
      for (Id corner = 0; corner < entries.Size(); ++corner)
      {
        output.Set(entries.Begin + corner, table.Dimension == 3 ? walk.Next() : face[corner]);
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

/// For SurfaceOptions::OnlyKind.
Boundary ListOwnFaces(
  Context& context, const CellSet& cells, const Array& shown, SurfaceOptions options)
{
  if (cells.Types || cells.Corners.Size < FewestPoints(cells.OnlyType))
  {
    const ListedFaces faces(context, cells);
    const ErrorSink errors = context.GetErrorSink();
    ForEachFlagged(context, ReaderOf<Word>(context, shown),
      [=] WINNOW_HD(Id cell)
      {
        if (const char* fault = FaultOf(faces, cell, options))
        {
          errors.Raise(fault);
        }
      });
    context.Synchronize();
  }
  Boundary boundary;
  boundary.Cells = Compact(context, shown, cells.Count());
  boundary.KindCounts[static_cast<int>(options.OnlyKind)] = boundary.Cells.Count;
  boundary.Points = options.RemoveUnused
    ? Compact(context, FlagUsedPoints(context, cells, shown), cells.PointCount())
    : GatherMap::Identity(cells.PointCount());
  boundary.Corners = GatherLists(context, cells.Corners, boundary.Cells, boundary.Points);
  return boundary;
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
  if (options.OnlyKind != PolyKind::Deleted)
  {
    return ListOwnFaces(context, cells, visibility.Shown, options);
  }
  detail::RequireSize(neighbours.Links.Count, cells.Count(), "the list of neighbours");
  const ListedExposure mesh{ { context, cells }, { context, neighbours }, present };
  return SurfaceOf(context, mesh, FlagExposed(context, mesh, shown, cells.Count(), options), cells,
    visibility, options);
}

WINNOW_NAMESPACE_END

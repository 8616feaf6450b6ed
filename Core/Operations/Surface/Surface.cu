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

/// CountEdges, with no loop for a triangle or a quad.
template <typename Face>
WINNOW_HD Id CountCorners(const Face& face)
{
  if (face.Size != 3 && face.Size != 4)
  {
    return CountEdges(face);
  }
  const Id ids[] = { face[0], face[1], face[2], face[face.Size - 1] };
  return Id{ ids[0] != ids[1] } + Id{ ids[1] != ids[2] } + Id{ ids[2] != ids[3] } +
    Id{ ids[3] != ids[0] };
}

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
      const bool stays = (dimension < 3 || CountCorners(names.FaceOf(mesh, index)) >= 3) &&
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
IdLists ListFaces(Context& context, ListedExposure mesh, const Boundary& boundary, Id pointCount,
  SurfaceOptions options)
{
  const FaceNames names(context, boundary);
  const Expansion corners = Expand(context, boundary.Cells.Count,
    [=] WINNOW_HD(Id index) -> Id
    {
      const auto face = names.FaceOf(mesh, index);
      const bool isSolid = FacesOf(mesh.TypeOf(names.Cells.Get(index))).Dimension == 3;
      return isSolid ? CountCorners(face) : face.Size;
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
      const bool isSolid = table.Dimension == 3;
      Id lowest = 0;
      Id least = isSolid ? face[0] : 0;
      for (Id step = 1; isSolid && step < face.Size; ++step)
      {
        const Id corner = backwards ? face.Size - step : step;
        const Id id = face[corner];
        lowest = id < least ? corner : lowest;
        least = Minimum{}(id, least);
      }
      if (entries.Size() < face.Size)
      {
        CornerWalk walk(face, lowest, backwards);
        for (Id entry = entries.Begin; entry < entries.End; ++entry)
        {
          output.Set(entry, walk.Next());
        }
        return;
      }
      // No point is repeated in a row, so each corner's place is known.
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        const Id place = isSolid && backwards ? lowest - corner : corner - lowest;
        output.Set(entries.Begin + place + (place < 0 ? face.Size : 0), face[corner]);
      }
    });
  return lists;
}

struct FacesOfBox
{
  LatticeFace Faces[6];
};

/// The faces of any cell of a lattice are those of its first cell, moved.
IdLists ListFaces(Context& context, const LatticeExposure& mesh, const Boundary& boundary,
  Id pointCount, const SurfaceOptions& /*options*/)
{
  const Lattice grid = mesh.Grid;
  const bool isSolid = grid.Corners == 8;
  FacesOfBox firstCell{};
  for (int number = 0; number < (isSolid ? 6 : 1); ++number)
  {
    Id* ids = (firstCell.Faces[number] = mesh.FaceOf(0, number)).Ids;
    std::rotate(ids, isSolid ? std::min_element(ids, ids + 4) : ids, ids + 4);
  }
  const Id count = boundary.Cells.Count;
  const Id size = firstCell.Faces[0].Size;
  IdLists lists{ count, size, pointCount,
    Array::Allocate(context, IdTypeFor(pointCount), count * size), {}, true };
  const FaceNames names(context, boundary);
  const IdPortal output(context, lists.Ids);
  Schedule(context, count,
    [=] WINNOW_HD(Id index)
    {
      const Id first = grid.Points.IndexOf(grid.Cells.PlaceOf(names.Cells.Get(index)));
      const LatticeFace& face = firstCell.Faces[names.Numbers.Get(index)];
      for (Id corner = 0; corner < size; ++corner)
      {
        output.Set(index * size + corner, first + face[corner]);
      }
    });
  return lists;
}

/// Renumbers the lists in place, and returns the points that they use.
GatherMap RemoveUnusedPoints(Context& context, IdLists& lists)
{
  const Array flags = CombineFlags(context, lists.Limit, Logic::None);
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
  if (cells.Lattice && visibility.Excluded.Count == 0)
  {
    boundary.KindCounts[static_cast<int>(KindOf(cells.OnlyType))] = boundary.Cells.Count;
  }
  else
  {
    boundary =
      SortByKind(context, boundary, FindKinds(context, mesh, boundary, visibility).Reader());
  }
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
      if (IsFlagged(shown, cell) && !mesh.Links.IsEnclosed(cell, mesh.Present))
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

#include "../Backends.h"
#include "Lattice.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN

IdLists Compiled::GatherLists(
  Context& context, const IdLists& lists, const GatherMap& map, const GatherMap& ids)
{
  detail::RequireSize(lists.Count, map.SourceCount, "the lists to gather");
  const IdListPortal input(context, lists);
  IdLists gathered{ map.Count, lists.Size, ids.Count, {}, {}, true };
  Id total = map.Count * lists.Size;
  if (lists.Size == 0)
  {
    gathered.Offsets = Array::Allocate(context, ValueType::Int64, map.Count + 1);
    const auto sizes = WriterOf<Id>(context, gathered.Offsets);
    Schedule(context, 1, [=] WINNOW_HD(Id) { sizes.Set(sizes.size() - 1, 0); });
    ForEachMapped(
      context, map, [=] WINNOW_HD(Id from, Id to) { sizes.Set(to, input.Entries(from).Size()); });
    total = ScanExclusive(context, sizes, sizes);
  }
  if (!lists.Ids)
  {
    return gathered;
  }
  gathered.Ids = AllocateIds(context, total, ids.Count);
  const IdListPortal output(context, gathered);
  const MapPortal renumbered(context, ids);
  ForEachMapped(context, map,
    [=] WINNOW_HD(Id from, Id to)
    {
      Id next = output.Entries(to).Begin;
      const Span entries = input.Entries(from);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        output.Ids.Set(next++, renumbered.NewId(input.Ids.Get(entry)));
      }
    });
  return gathered;
}

IdLists Compiled::GatherCorners(Context& context, const CellSet& cells, const GatherMap& map,
  const GatherMap& points, Id firstCell)
{
  return cells.Lattice ? ListCorners(context, *cells.Lattice, firstCell, map, points)
                       : GatherLists(context, cells.Corners, map, points);
}

Polyhedra Compiled::GatherFaces(
  Context& context, const Polyhedra& faces, const GatherMap& map, const Array& newPointIds)
{
  const Id faceCount = faces.PointsOfFaces.Count;
  const Id pointCount = newPointIds.Tuples;
  Polyhedra gathered;
  IdLists& ofCells = gathered.FacesOfCells =
    GatherLists(context, faces.FacesOfCells, map, GatherMap::Identity(faceCount));
  gathered.PointsOfFaces = GatherLists(context, faces.PointsOfFaces,
    GatherMap::Of(ofCells.Ids, faceCount), GatherMap::Identity(pointCount));

  // Each cell now has faces of its own, in order.
  ofCells.Limit = ofCells.Ids.Tuples;
  const IdPortal faceIds(context, ofCells.Ids);
  Schedule(context, ofCells.Limit, [=] WINNOW_HD(Id face) { faceIds.Set(face, face); });

  const Array& ids = gathered.PointsOfFaces.Ids;
  const IdPortal corners(context, ids);
  const IdPortal newIds(context, newPointIds);
  const Id count = ids.Tuples;
  const auto ifStray = [=] WINNOW_HD(Id entry) -> Id
  {
    const Id id = corners.Get(entry);
    return id < 0 || id >= pointCount || newIds.Get(id) < 0 ? entry : count;
  };
  if (const Id stray = Reduce(context, Generated(count, ifStray), count, Minimum{}); stray < count)
  {
    const Id id = DownloadIds(context, ids.Slice({ stray, stray + 1 })).IdAt(0);
    throw InvalidInput("point id " + std::to_string(id) +
      " in a face is out of range, or is not one of its polyhedron's points");
  }
  Schedule(context, count,
    [=] WINNOW_HD(Id entry) { corners.Set(entry, newIds.Get(corners.Get(entry))); });
  return gathered;
}

WINNOW_NAMESPACE_END

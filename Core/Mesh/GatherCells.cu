#include "Backends.h"
#include "Lattice.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Expand.h>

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
    const Expansion sizes =
      Expand(context, map, [=] WINNOW_HD(Id list) { return input.Entries(list).Size(); });
    gathered.Offsets = sizes.Offsets;
    total = sizes.Total;
  }
  if (!lists.Ids)
  {
    return gathered;
  }
  gathered.Ids = Array::Allocate(context, IdTypeFor(ids.Count), total);
  const IdListPortal output(context, gathered);
  if (lists.Size > 0 && map.IsIdentity() && ids.IsIdentity())
  {
    Schedule(
      context, total, [=] WINNOW_HD(Id entry) { output.Ids.Set(entry, input.Ids.Get(entry)); });
    return gathered;
  }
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
  detail::RequireSize(faces.FacesOfCells.Count, map.SourceCount, "the lists to gather");
  const IdListPortal cells(context, faces.FacesOfCells);
  const IdListPortal polygons(context, faces.PointsOfFaces);
  const Expansion faceCounts =
    Expand(context, map, [=] WINNOW_HD(Id cell) { return cells.Entries(cell).Size(); });
  const Expansion idCounts = Expand(context, map,
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = cells.Entries(cell);
      Id ids = entries.Size() * polygons.Size;
      for (Id entry = entries.Begin; polygons.Size == 0 && entry < entries.End; ++entry)
      {
        ids += polygons.Entries(cells.Ids.Get(entry)).Size();
      }
      return ids;
    });
  const Id faceCount = faceCounts.Total;
  const auto firstIds = ReaderOf<Id>(context, idCounts.Offsets);

  // Each cell gets faces of its own, in order.
  const Id pointCount = newPointIds.Tuples;
  Buffer<Id> offsetBuffer(context, polygons.Size > 0 ? 0 : faceCount + 1);
  const auto offsets = offsetBuffer.Writer();
  Fill(context, offsets.Slice({ 0, std::min<Id>(offsets.size(), 1) }), 0);
  const Polyhedra gathered{ faceCounts.NewLists(context, faceCount),
    { faceCount, polygons.Size, pointCount, AllocateIds(context, idCounts.Total, pointCount),
      polygons.Size > 0 ? Array{} : ArrayOf(context, offsetBuffer), true } };
  const IdPortal faceIds(context, gathered.FacesOfCells.Ids);
  const IdPortal corners(context, gathered.PointsOfFaces.Ids);
  const IdPortal newIds(context, newPointIds);
  const Id none = std::numeric_limits<Id>::max();
  const Buffer<Id> stray(context, 1);
  Fill(context, stray, none);
  Id* firstStray = stray.begin();
  faceCounts.Fill(context,
    [=] WINNOW_HD(Id from, Id to, Span own)
    {
      Id face = own.Begin;
      Id next = firstIds.Get(to);
      const Span entries = cells.Entries(from);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        const Span points = polygons.Entries(cells.Ids.Get(entry));
        for (Id point = points.Begin; point < points.End; ++point)
        {
          const Id id = polygons.Ids.Get(point);
          const Id newId = id < 0 || id >= pointCount ? -1 : newIds.Get(id);
          corners.Set(next++, newId);
          if (newId < 0)
          {
            AtomicMin(firstStray, point);
          }
        }
        faceIds.Set(face, face);
        if (++face; polygons.Size == 0)
        {
          offsets.Set(face, next);
        }
      }
    });
  if (const Id entry = stray.Read(context, 0); entry != none)
  {
    const Id id = DownloadIds(context, faces.PointsOfFaces.Ids.Slice({ entry, entry + 1 })).IdAt(0);
    throw InvalidInput("point id " + std::to_string(id) +
      " in a face is out of range, or is not one of its polyhedron's points");
  }
  return gathered;
}

WINNOW_NAMESPACE_END

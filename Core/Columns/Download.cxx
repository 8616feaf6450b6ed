#include "IdLoops.h"
#include "Runtime/DeviceMemory.h"
#include "Runtime/Link.h"

#include <winnow/Transfer.h>

namespace winnow
{
namespace
{

void LeaveOnDevice(Context& context, Array& host, const DeviceCopy& copy)
{
  host.Entry = std::make_shared<CacheEntry>(CacheEntry::BetweenRuns);
  StoreDeviceCopy(context, host, copy);
}

IdLists DownloadLists(Context& context, IdLists lists, bool keep, ValueType type)
{
  const DeviceCopy copy{ lists.Ids, lists.Offsets, lists.Size, lists.Limit };
  lists.Ids = DownloadIds(context, lists.Ids, type);
  lists.Offsets = DownloadIds(context, lists.Offsets, type);
  if (keep && copy.Values.Where != Location::Host && lists.Count > 0)
  {
    LeaveOnDevice(context, lists.Ids, copy);
  }
  return lists;
}

CellSet WithTypesAndFaces(Context& context, CellSet cells)
{
  cells.Types = Download(context, cells.Types);
  if (cells.Faces)
  {
    cells.Faces = { Download(context, cells.Faces->FacesOfCells),
      Download(context, cells.Faces->PointsOfFaces) };
  }
  return cells;
}

}

Array Download(Context& context, const Array& array, bool keep)
{
  if (array.Where == Location::Host)
  {
    // Whatever a functor raised is thrown, as by a real download.
    context.Synchronize();
    return array;
  }
  const Array packed = RequireOn(context, array).IsPacked()
    ? array
    : Gather(context, array, GatherMap::Identity(array.Tuples));
  Array host = Array::Allocate(array.Type, array.Tuples, array.Components);
  context.Download(host.Data<void>(), packed.First, host.Bytes());
  if (keep)
  {
    LeaveOnDevice(context, host, { packed, {} });
  }
  return host;
}

void DownloadIds(Context& context, const Array& ids, const Array& whole, Id first)
{
  Receive(context, RequireOn(context, ids).First, ids.Tuples, ids.TupleBytes(),
    [&](const void* slot, Span piece)
    {
      Array arrived = ids.Slice(piece);
      arrived.First = slot;
      CopyIds(arrived, whole, first + piece.Begin);
    });
}

Array DownloadIds(Context& context, const Array& ids, ValueType type)
{
  if (!ids || ids.Where == Location::Host)
  {
    Array host = !ids || ids.TupleBytes() == SizeOf(type) ? ids : Cast(ids, type);
    host.Type = type;
    return Download(context, host);
  }
  Array host = Array::Allocate(type, ids.Tuples);
  DownloadIds(context, ids, host, 0);
  return host;
}

GatherMap Download(Context& context, GatherMap map, bool keep)
{
  map.Flags = Download(context, map.Flags, keep);
  map.Starts = Download(context, map.Starts);
  map.Ids = DownloadIds(context, map.Ids);
  return map;
}

IdLists Download(Context& context, IdLists lists, bool keep)
{
  return DownloadLists(context, std::move(lists), keep, ValueType::Int64);
}

IdLists DownloadNarrow(Context& context, IdLists lists, bool keep)
{
  const ValueType type = IdTypeFor(std::max(lists.Limit, lists.Ids.Tuples + 1));
  return DownloadLists(context, std::move(lists), keep, type);
}

CellSet Download(Context& context, CellSet cells, bool keep)
{
  cells.Corners = Download(context, cells.Corners, keep);
  return WithTypesAndFaces(context, std::move(cells));
}

Extraction Download(Context& context, Extraction kept, bool keep)
{
  if (kept.Unchanged && !kept.NewCells.Corners.IsOnDevice())
  {
    return kept;
  }
  kept.Cells = Download(context, kept.Cells, keep);
  kept.Points = Download(context, kept.Points, keep);
  kept.NewCells.Corners = DownloadNarrow(context, kept.NewCells.Corners, keep);
  kept.NewCells = WithTypesAndFaces(context, kept.NewCells);
  return kept;
}

}

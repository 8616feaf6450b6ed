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

void DownloadIds(Context& context, const Array& ids, Id* destination)
{
  if (RequireOn(context, ids).TupleBytes() == sizeof(Id))
  {
    context.Download(destination, ids.First, ids.Bytes());
    return;
  }
  Receive(context, ids.First, ids.Tuples, sizeof(std::int32_t),
    [destination](const void* slot, Span piece)
    { WidenIds(static_cast<const std::int32_t*>(slot), piece.Size(), destination + piece.Begin); });
}

Array DownloadIds(Context& context, const Array& ids)
{
  const bool narrow = ids.TupleBytes() == sizeof(std::int32_t);
  Array host = narrow ? Array::Allocate(ValueType::Int64, ids.Tuples) : Download(context, ids);
  if (narrow)
  {
    DownloadIds(context, ids, host.Data<Id>());
  }
  host.Type = ValueType::Int64;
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
  const DeviceCopy copy{ lists.Ids, lists.Offsets, lists.Size, lists.Limit };
  lists.Ids = DownloadIds(context, lists.Ids);
  lists.Offsets = DownloadIds(context, lists.Offsets);
  if (keep && copy.Values.Where != Location::Host && lists.Count > 0)
  {
    LeaveOnDevice(context, lists.Ids, copy);
  }
  return lists;
}

CellSet Download(Context& context, CellSet cells, bool keep)
{
  cells.Corners = Download(context, cells.Corners, keep);
  cells.Types = Download(context, cells.Types);
  if (cells.Faces)
  {
    cells.Faces = { Download(context, cells.Faces->FacesOfCells),
      Download(context, cells.Faces->PointsOfFaces) };
  }
  return cells;
}

Extraction Download(Context& context, Extraction kept, bool keep)
{
  if (kept.Unchanged && !kept.NewCells.Corners.IsOnDevice())
  {
    return kept;
  }
  kept.Cells = Download(context, kept.Cells, keep);
  kept.Points = Download(context, kept.Points, keep);
  kept.NewCells = Download(context, kept.NewCells, keep);
  return kept;
}

IdLists DownloadNarrow(Context& context, IdLists lists)
{
  lists.Ids = Download(context, lists.Ids);
  lists.Offsets = Download(context, lists.Offsets);
  return lists;
}

}

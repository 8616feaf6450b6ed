#include "Checksum.h"
#include "IdLoops.h"
#include "Runtime/DeviceMemory.h"
#include "Runtime/Environment.h"
#include "Runtime/Link.h"
#include "SampleBatch.h"
#include "TupleCopy.h"

#include <winnow/Stopwatch.h>
#include <winnow/Transfer.h>

namespace winnow
{
namespace
{

Array SendTuples(Context& context, const Array& array)
{
  RequireOn(Context(Location::Host), array.Made ? Array{} : array);
  if (array.Stride == 0 && array.Tuples > 1)
  {
    Array repeated = SendTuples(context, array.Slice({ 0, 1 }));
    repeated.Tuples = array.Tuples;
    repeated.Stride = 0;
    return repeated;
  }
  Array copy = Array::Allocate(context, array.Type, array.Tuples, array.Components);
  Send(context, copy.Data<void>(), array.Tuples, array.TupleBytes(),
    [&](void* slot, Span piece) { PackTuples(array.Slice(piece), slot); });
  return copy;
}

/// A source goes up in place of what was taken from it if it is at most this many times as large,
/// since it then serves every later move of the slider.
constexpr Id WorthUploadingSource = 8;

/// The cached copy, or one taken from its source on the device. It uploads none above `mostBytes`.
Array FindOrTakeCopy(Context& context, const Array& host, Id mostBytes)
{
  if (Array found = FindCopy(context, host); found || !host.Entry || !host.Entry->Source)
  {
    return found;
  }
  const GatherMap& map = host.Entry->Map;
  const Id bytes = host.Bytes() + map.SourceCount * host.TupleBytes();
  const Array flags = FindCopy(context, map.Flags);
  const bool fits = flags && host.Tuples == map.Count && context.Affordable(bytes) == bytes;
  const Array source = fits ? host.Entry->Source() : Array{};
  Array copy = source ? FindOrTakeCopy(context, source, mostBytes) : Array{};
  if (!copy && source && source.Bytes() <= mostBytes)
  {
    copy = SendTuples(context, source);
    StoreCopy(context, source, copy);
  }
  if (!copy)
  {
    return {};
  }
  StoreCopy(context, host, Gather(context, copy, Compact(context, flags, map.SourceCount)));
  // Either array may have been written to since the one was taken from the other.
  host.Entry->TrustedAt = 0;
  return FindCopy(context, host);
}

Array UploadMagnitudes(Context& context, const SampleSet& samples, Span tuples)
{
  Array whole = Array::Of<double>(nullptr, samples.Count());
  whole.Entry = samples.MagnitudeEntry;
  if (const Array copy = FindCopy(context, whole))
  {
    return copy.Slice(tuples);
  }
  const ArrayPortal values(Context(Location::Host), samples.Values);
  Array copy = Array::Allocate(context, ValueType::Float64, tuples.Size());
  Send(context, copy.Data<void>(), copy.Tuples, sizeof(double),
    [&](void* slot, Span piece)
    {
      for (Id done = 0; done < piece.Size(); done += BatchSize)
      {
        const Id first = tuples.Begin + piece.Begin + done;
        ReadMagnitudes(values, { first, first + std::min(BatchSize, piece.Size() - done) },
          static_cast<double*>(slot) + done);
      }
    });
  if (copy.Tuples == whole.Tuples)
  {
    StoreCopy(context, whole, copy);
  }
  return copy;
}

Array SendIds(Context& context, const Array& ids, Id limit)
{
  if (!ids || ids.Made || context.SharesHostMemory())
  {
    return Upload(context, ids);
  }
  Array copy = AllocateIds(context, ids.Tuples, limit);
  Send(context, copy.Data<void>(), ids.Tuples, copy.TupleBytes(),
    [&](void* slot, Span piece) { PackIds(ids.Slice(piece), limit, copy.Type, slot); });
  return copy;
}

IdLists SendLists(Context& context, IdLists lists)
{
  lists.Offsets = SendIds(context, lists.Offsets, lists.Ids.Tuples + 1);
  lists.Ids = SendIds(context, lists.Ids, lists.Limit);
  return lists;
}

std::optional<IdLists> FindLists(Context& context, const IdLists& lists)
{
  const DeviceCopy copy = FindDeviceCopy(context, lists.Ids);
  const Id count = copy.ListSize > 0 ? copy.Values.Tuples / copy.ListSize : copy.Offsets.Tuples - 1;
  if (!copy.Values || count != lists.Count || copy.IdLimit > lists.Limit)
  {
    return std::nullopt;
  }
  const IdLists found{ count, copy.ListSize, lists.Limit, copy.Values, copy.Offsets, true };
  return Confirm(context, lists, found) ? std::optional(found) : std::nullopt;
}

/// Unlike IdLists::Slice it reads no offsets, so they do not start from 0.
IdLists SliceOnDevice(IdLists lists, Span span)
{
  lists.Count = span.Size();
  lists.Offsets = lists.Offsets.Slice({ span.Begin, span.End + 1 });
  if (lists.Size > 0)
  {
    lists.Ids = lists.Ids.Slice({ span.Begin * lists.Size, span.End * lists.Size });
  }
  return lists;
}

}

Array Upload(Context& context, const Array& array)
{
  return Upload(context, array, { 0, array.Tuples });
}

Array Upload(Context& context, const Array& array, Span tuples)
{
  if (!array || array.Where == context.GetLocation())
  {
    return array.Slice(tuples);
  }
  if (const Array copy = FindOrTakeCopy(context, array, WorthUploadingSource * array.Bytes()))
  {
    return copy.Slice(tuples);
  }
  Array copy = SendTuples(context, array.Slice(tuples));
  if (copy.Tuples == array.Tuples)
  {
    StoreCopy(context, array, copy);
  }
  return copy;
}

SampleSet Upload(Context& context, SampleSet samples, Span tuples)
{
  const bool sendsMagnitudes =
    samples.Magnitude && samples.MagnitudeEntry && samples.Values.Where != context.GetLocation();
  samples.Values = sendsMagnitudes ? UploadMagnitudes(context, samples, tuples)
                                   : Upload(context, samples.Values, tuples);
  samples.Magnitude = samples.Magnitude && !sendsMagnitudes;
  for (Array* array : { &samples.Ghosts, &samples.Labels, &samples.Weights, &samples.Sizes.Stored })
  {
    *array = Upload(context, *array, tuples);
  }
  for (Array& widths : samples.Sizes.Widths)
  {
    widths = Upload(context, widths);
  }
  samples.Sizes.First += tuples.Begin;
  for (Array& array : samples.Summed)
  {
    array = Upload(context, array, tuples);
  }
  return samples;
}

bool IsCached(Context& context, const IdLists& lists)
{
  return lists.IsOnDevice() || FindLists(context, lists).has_value();
}

IdLists CheckOffsetsOnce(Context& context, IdLists lists)
{
  if (const auto copy = lists.HasCheckedOffsets ? std::nullopt : FindLists(context, lists))
  {
    lists.Size = copy->Size;
    lists.Ids.Tuples = copy->Ids.Tuples;
    lists.Offsets = copy->Size > 0 ? Array{} : lists.Offsets;
    lists.HasCheckedOffsets = true;
  }
  const Stopwatch stopwatch(context.GetTransferTimes().Upload);
  return CheckOffsets(std::move(lists));
}

IdLists Upload(Context& context, const IdLists& lists, Span span)
{
  if (const auto copy = lists.IsOnDevice() ? lists : FindLists(context, lists))
  {
    return SliceOnDevice(*copy, span);
  }
  IdLists part = CheckOffsetsOnce(context, lists).Slice(span);
  // Sending or making them checks them on the way.
  if (context.SharesHostMemory() && !lists.HasCheckedIds && !lists.Ids.Made)
  {
    const Stopwatch stopwatch(context.GetTransferTimes().Upload);
    CheckIds(part);
  }
  part.HasCheckedIds = true;
  part = SendLists(context, part);
  if (part.Count == lists.Count && part.Count > 0)
  {
    StoreDeviceCopy(context, lists.Ids, { part.Ids, part.Offsets, part.Size, part.Limit });
  }
  return part;
}

IdLists Upload(Context& context, const IdLists& lists)
{
  return Upload(context, lists, { 0, lists.Count });
}

CellSet Upload(Context& context, CellSet cells)
{
  const auto upload = [&](IdLists& lists) { lists = Upload(context, lists); };
  if (!cells.Lattice)
  {
    upload(cells.Corners);
  }
  if (cells.Faces)
  {
    upload(cells.Faces->FacesOfCells);
    upload(cells.Faces->PointsOfFaces);
  }
  cells.Types = Upload(context, cells.Types);
  return cells;
}

}

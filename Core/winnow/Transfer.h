// From the host to where a context works, and back. Data that is there already is not copied, so
// on the CPU backend these only check it.
#pragma once

#include <winnow/CellSet.h>
#include <winnow/SampleSet.h>

#include <functional>

namespace winnow
{

/// All of it or a span, from the cache if its entry has a copy. A whole upload is left there.
WINNOW_CORE_EXPORT Array Upload(Context& context, const Array& array);
WINNOW_CORE_EXPORT Array Upload(Context& context, const Array& array, Span tuples);
WINNOW_CORE_EXPORT SampleSet Upload(Context& context, SampleSet samples, Span tuples);

/// These check the offsets and the ids, which operations trust. Ids cross the link in 32 bits
/// where they fit, and the offsets of lists of one size do not cross at all.
WINNOW_CORE_EXPORT IdLists Upload(Context& context, const IdLists& lists, Span span);
WINNOW_CORE_EXPORT IdLists Upload(Context& context, const IdLists& lists);
WINNOW_CORE_EXPORT CellSet Upload(Context& context, CellSet cells);
/// CheckOffsets, unless a cached copy has the answer.
WINNOW_CORE_EXPORT IdLists CheckOffsetsOnce(Context& context, IdLists lists);
WINNOW_CORE_EXPORT bool IsCached(Context& context, const IdLists& lists);

/// With `keep`, the host array gets a new entry that holds the device one.
WINNOW_CORE_EXPORT Array Download(Context& context, const Array& array, bool keep = false);
/// Ids arrive in 64 bits, unless a `type` is given. A map's flags, and cells' corners, are what is
/// cached.
WINNOW_CORE_EXPORT Array DownloadIds(
  Context& context, const Array& ids, ValueType type = ValueType::Int64);
/// Into the host ids `whole`, from `first` on.
WINNOW_CORE_EXPORT void DownloadIds(
  Context& context, const Array& ids, const Array& whole, Id first);
WINNOW_CORE_EXPORT GatherMap Download(Context& context, GatherMap map, bool keep = false);
WINNOW_CORE_EXPORT IdLists Download(Context& context, IdLists lists, bool keep = false);
WINNOW_CORE_EXPORT CellSet Download(Context& context, CellSet cells, bool keep = false);
/// These two give ids and offsets in 32 bits where both fit, which halves what the host writes.
WINNOW_CORE_EXPORT IdLists DownloadNarrow(Context& context, IdLists lists, bool keep = false);
WINNOW_CORE_EXPORT Extraction Download(Context& context, Extraction kept, bool keep = false);

/// For streaming: cuts the items into chunks that fit on the device, at multiples of 64.
/// bytesUpTo(n) is what the first n items take there. There is always one chunk, if an empty one.
WINNOW_CORE_EXPORT std::vector<Span> PlanChunks(
  Context& context, Id count, const std::function<Id(Id)>& bytesUpTo);
WINNOW_CORE_EXPORT std::vector<Span> PlanChunks(Context& context, Id count, Id itemBytes);

/// For a job that cannot stream: throws OutOfMemory, with the number, unless it fits.
WINNOW_CORE_EXPORT void RequireDeviceBytes(Context& context, Id bytes, const char* job);

}

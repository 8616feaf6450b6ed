// Making host arrays readable by functors: in place on the CPU; on the GPU from the cache, from
// their origin, or by an upload.
#pragma once

#include "../Runtime/DeviceLedger.h"
#include "ValuePortal.h"

#include <winnow/Samples.h>
#include <winnow/Selection.h>
#include <winnow/primitives/Flags.h>

#include <optional>
#include <vector>

WINNOW_NAMESPACE_BEGIN

struct StagedArray
{
  /// Its tuple 0 is the first of the span that was staged.
  ValuePortal Portal;
  Memory Hold;
};

/// The view must outlive the result. Only a whole array is left in its Home.
StagedArray StageArray(Context& context, const ArrayView& view, Span tuples);
StagedArray StageArray(Context& context, const std::optional<ArrayView>& view, Span tuples);

struct StagedSamples
{
  StagedSamples(Context& context, const Samples& samples, Span tuples);

  StagedArray Values;
  StagedArray Ghosts;
  SamplePortal Portal;
};

/// Queues a copy of the kept tuples, interleaved, to backend memory.
void GatherKept(Context& context, ValuePortal from, RankPortal kept, void* to);

/// Throws InvalidInput unless the array has this shape.
void RequireShape(const ArrayView& view, Id tuples, int components, const char* what);
void RequireShape(const Scalars& scalars, Id tuples);
void RequireShape(const Samples& samples);

/// Throws OutOfMemory, with the number, unless a job of this size fits.
void RequireDeviceBytes(Context& context, Id bytes, const char* job);

/// The bytes that a chunk may take: all that are wanted if they fit, else part of what is left.
Id ChunkBudget(Context& context, Id wanted);

/// Cuts the items into spans that fit on the device, at multiples of 64 from the first.
std::vector<Span> PlanChunks(Context& context, Span items, Id itemBytes);

/// Keeps a cached copy from being freed until the context's queued work has read it.
Memory Pin(Context& context, std::shared_ptr<const DeviceCopy> copy);

/// Leaves a finished result on the device. Null if the backend shares host memory.
std::shared_ptr<Residence> KeepOnDevice(Context& context, DeviceCopy copy);

Selection DownloadSelection(Context& context, const RankedFlags& flags, Id items, bool keep);

WINNOW_NAMESPACE_END

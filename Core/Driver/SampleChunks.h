// Bringing the samples of any number of pieces to where a context works.
#pragma once

#include <winnow/Interval.h>
#include <winnow/SampleSet.h>

#include <functional>

namespace winnow
{

struct ChunkPlan
{
  /// What the run's progress covers meanwhile.
  Interval Progress;
  /// For each sample, on a device.
  Id ScratchBytes = 0;
  /// Whether the host may visit small pieces from several threads at once.
  bool SideBySide = false;
};

/// Calls visit(context, uploaded samples) until it has seen all. Large pieces go in chunks, and
/// small ones together.
void ForEachChunk(Context& context, const SamplePieces& pieces, const ChunkPlan& plan,
  const std::function<void(Context&, const SampleSet&)>& visit);

}

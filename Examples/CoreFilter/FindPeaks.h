// A filter on Winnow's primitives: the peaks of a signal.
#pragma once

#include <winnow/Context.h>
#include <winnow/HostBuffer.h>

#include <vector>

/// The places of the samples that are above both neighbours, lowest peak first. Throws
/// InvalidInput for a NaN. FindPeaks.cu defines it once for each backend.
template <winnow::Backend>
winnow::HostBuffer<winnow::Id> FindPeaks(
  winnow::Context& context, const std::vector<float>& signal);

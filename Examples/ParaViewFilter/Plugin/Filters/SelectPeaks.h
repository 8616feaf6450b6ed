// An operation on Winnow's arrays: the peaks of a field on a mesh.
#pragma once

#include <winnow/CellSet.h>

/// The points that share no cell with a higher one. A NaN is no peak. The arguments and the result
/// live where the context works. SelectPeaks.cu defines it once for each backend.
template <winnow::Backend>
winnow::GatherMap SelectPeaks(
  winnow::Context& context, const winnow::CellSet& cells, const winnow::Array& values);

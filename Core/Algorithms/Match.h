// Finding each point's survivor: the lowest id of its group. Index is std::uint32_t or Word.
#pragma once

#include "ValuePortal.h"

#include <winnow/Buffer.h>

WINNOW_NAMESPACE_BEGIN

/// Groups points with equal coordinates and, if it exists, equal tuples in `mustMatch`.
template <typename Index>
Buffer<Index> MatchEqual(Context& context, ValuePortal points, ValuePortal mustMatch, Id count);

/// Gives the result of the greedy loop in id order. `hostPoints` are the same points.
template <typename Index>
Buffer<Index> MatchNear(
  Context& context, ValuePortal points, const ArrayView& hostPoints, double tolerance);

WINNOW_NAMESPACE_END

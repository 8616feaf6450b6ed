// Binary search for many values at once. The output may be the values themselves.
#pragma once

#include <winnow/Operators.h>
#include <winnow/primitives/Launch.h>

#include <thrust/binary_search.h>

WINNOW_NAMESPACE_BEGIN

/// Queues output[i] = the number of sorted items that are less than values[i].
template <typename Sorted, typename Values, typename Output, typename Compare = Less>
void LowerBounds(Context& context, const Sorted& sorted, const Values& values, const Output& output,
  Compare less = {})
{
  detail::RequireSize(output.size(), values.size(), "the output of LowerBounds");
  detail::WithThrust(context,
    [&](auto policy)
    {
      thrust::lower_bound(policy, sorted.begin(), sorted.begin() + sorted.size(), values.begin(),
        values.begin() + values.size(), output.begin(), less);
    });
}

/// Queues output[i] = the number of sorted items that are not greater than values[i].
template <typename Sorted, typename Values, typename Output, typename Compare = Less>
void UpperBounds(Context& context, const Sorted& sorted, const Values& values, const Output& output,
  Compare less = {})
{
  detail::RequireSize(output.size(), values.size(), "the output of UpperBounds");
  detail::WithThrust(context,
    [&](auto policy)
    {
      thrust::upper_bound(policy, sorted.begin(), sorted.begin() + sorted.size(), values.begin(),
        values.begin() + values.size(), output.begin(), less);
    });
}

WINNOW_NAMESPACE_END

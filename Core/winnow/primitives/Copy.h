// Copying and stable stream compaction.
#pragma once

#include <winnow/Buffer.h>
#include <winnow/Operators.h>
#include <winnow/Ranges.h>
#include <winnow/primitives/Launch.h>

#include <thrust/copy.h>
#include <thrust/unique.h>

WINNOW_NAMESPACE_BEGIN

namespace detail
{

template <typename Policy>
auto ForCompaction(const Policy& policy)
{
#ifndef __CUDACC__
  // Thrust compacts on one thread under any TBB policy but the bare tag. It needs no scratch.
  if constexpr (!std::is_same_v<const Policy, decltype(thrust::seq)>)
  {
    return thrust::tbb::tag{};
  }
  else
#endif
  {
    return policy;
  }
}

}

/// Queues output[i] = input[i], converting the values.
template <typename Input, typename Output>
void Copy(Context& context, const Input& input, const Output& output)
{
  detail::RequireSize(output.size(), input.size(), "the output of Copy");
  detail::WithThrust(context, [&](auto policy)
    { thrust::copy(policy, input.begin(), input.begin() + input.size(), output.begin()); });
}

template <typename Output>
void Fill(Context& context, const Output& output, ValueOf<Output> value)
{
  Copy(context, Constant(value, output.size()), output);
}

/// Copies the values that satisfy `keep`, in order, and returns their number.
template <typename Input, typename Output, typename Predicate>
Id CopyIf(Context& context, const Input& input, const Output& output, Predicate keep)
{
  detail::RequireRoom(output.size(), input.size(), "the output of CopyIf");
  return detail::CountWithThrust(context,
    [&](auto policy) -> Id
    {
      return thrust::copy_if(detail::ForCompaction(policy), input.begin(),
               input.begin() + input.size(), output.begin(), keep) -
        output.begin();
    });
}

/// Copies the values whose stencil satisfies `keep`, in order, and returns their number.
/// With Counting(n) as the input, it gives their indices.
template <typename Input, typename Stencil, typename Output, typename Predicate = NonZero>
Id CopyFlagged(Context& context, const Input& input, const Stencil& stencil, const Output& output,
  Predicate keep = {})
{
  detail::RequireSize(stencil.size(), input.size(), "the stencil of CopyFlagged");
  detail::RequireRoom(output.size(), input.size(), "the output of CopyFlagged");
  return detail::CountWithThrust(context,
    [&](auto policy) -> Id
    {
      return thrust::copy_if(detail::ForCompaction(policy), input.begin(),
               input.begin() + input.size(), stencil.begin(), output.begin(), keep) -
        output.begin();
    });
}

/// Moves the first value of each run of equal neighbours to the front, and returns their number.
template <typename Values, typename Predicate = Equal>
Id Unique(Context& context, const Values& values, Predicate equal = {})
{
#ifdef __CUDACC__
  return detail::CountWithThrust(context,
    [&](auto policy) -> Id
    {
      return thrust::unique(policy, values.begin(), values.begin() + values.size(), equal) -
        values.begin();
    });
#else
  // Thrust's TBB version reads the value before the first.
  const Buffer<ValueOf<Values>> original(context, values.size());
  Copy(context, values, original);
  return CopyFlagged(context, original, Counting(values.size()), values,
    [first = original.begin(), equal](Id index)
    { return index == 0 || !equal(first[index - 1], first[index]); });
#endif
}

WINNOW_NAMESPACE_END

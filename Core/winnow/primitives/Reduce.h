// Reductions. Operators must be associative; values are combined in their order.
#pragma once

#include <winnow/Buffer.h>
#include <winnow/Operators.h>
#include <winnow/Ranges.h>
#include <winnow/primitives/Schedule.h>

#ifdef __CUDACC__
#include <cub/device/device_run_length_encode.cuh>
#include <thrust/reduce.h>
#endif

#include <numeric>
#include <optional>

WINNOW_NAMESPACE_BEGIN

#ifndef __CUDACC__
namespace detail
{

/// Thrust's promises no order. The blocks depend on the count alone, so a sum rounds alike on any
/// number of threads.
template <typename T, typename In, typename Operator>
T CpuReduce(Id count, In input, T total, Operator combine)
{
  const Id blockSize = std::max(CpuGrain, DivideUp(count, 4096));
  std::vector<std::optional<T>> parts(DivideUp(count, blockSize));
  ForEachSpan(count, blockSize,
    [&](Span items)
    {
      const In local = input;
      T part = static_cast<T>(local[items.Begin]);
      for (Id index = items.Begin + 1; index < items.End; ++index)
      {
        part = combine(part, static_cast<T>(local[index]));
      }
      parts[items.Begin / blockSize] = part;
    });
  for (const std::optional<T>& part : parts)
  {
    total = combine(total, *part);
  }
  return total;
}

/// Thrust's TBB version combines the parts of a run out of order, which is wrong for an operator
/// that does not commute.
template <typename T, typename KeyIn, typename ValueIn, typename KeyOut, typename ValueOut,
  typename Operator>
Id CpuReduceByKey(
  Id count, KeyIn keys, ValueIn values, KeyOut outKeys, ValueOut outValues, Operator combine)
{
  constexpr Id blockSize = 4 * CpuGrain;
  const Id blocks = DivideUp(count, blockSize);
  const auto isHead = [&](Id index) { return index == 0 || !(keys[index - 1] == keys[index]); };
  const auto forEachBlock = [&](const auto& body)
  { ForEachSpan(count, blockSize, [&](Span items) { body(items.Begin / blockSize, items); }); };

  std::vector<Id> firstRun(blocks + 1, 0);
  forEachBlock(
    [&](Id block, Span items)
    {
      Id heads = 0;
      for (Id index = items.Begin; index < items.End; ++index)
      {
        heads += isHead(index) ? 1 : 0;
      }
      firstRun[block + 1] = heads;
    });
  std::partial_sum(firstRun.begin(), firstRun.end(), firstRun.begin());

  // What comes before a block's first head, and its last run, may belong with a neighbour's.
  std::vector<std::optional<T>> leading(blocks);
  std::vector<std::optional<T>> trailing(blocks);
  forEachBlock(
    [&](Id block, Span items)
    {
      Id run = firstRun[block];
      for (Id index = items.Begin; index < items.End;)
      {
        const Id first = index;
        T total = values[index];
        for (++index; index < items.End && keys[index - 1] == keys[index]; ++index)
        {
          total = combine(total, static_cast<T>(values[index]));
        }
        if (!isHead(first))
        {
          leading[block] = total;
          continue;
        }
        outKeys[run] = keys[first];
        outValues[run++] = total;
        trailing[block] = total;
      }
    });

  T open{};
  for (Id block = 0; block < blocks; ++block)
  {
    if (const std::optional<T>& part = leading[block])
    {
      open = combine(open, *part);
      outValues[firstRun[block] - 1] = open;
    }
    open = trailing[block].value_or(open);
  }
  return firstRun.back();
}

}
#endif

/// Combines the values of each run of equal keys, and returns the number of runs. The two outputs
/// have one size, with room for every run.
template <typename Keys, typename Values, typename OutKeys, typename OutValues,
  typename Operator = Plus>
Id ReduceByKey(Context& context, const Keys& keys, const Values& values, const OutKeys& outKeys,
  const OutValues& outValues, Operator combine = {});

/// initial, combined with every value.
template <typename Input, typename T, typename Operator = Plus>
T Reduce(Context& context, const Input& input, T initial, Operator combine = {})
{
#ifdef __CUDACC__
  if constexpr (!std::is_base_of_v<Commutative, Operator>)
  {
    // CUB's plain reduction reorders the values; its keyed one does not.
    Buffer<T> total(context, 1);
    const Id runs = ReduceByKey(context, Constant(0, input.size()),
      Transformed(input, ConvertTo<T>{}), Discarded(1), total, combine);
    return runs == 0 ? initial : static_cast<T>(combine(initial, total.Read(context, 0)));
  }
  else
  {
    T total = initial;
    detail::WithThrust(context,
      [&](auto policy)
      {
        total =
          thrust::reduce(policy, input.begin(), input.begin() + input.size(), initial, combine);
      });
    return total;
  }
#else
  const DeviceScope scope = detail::EnterBackend(context);
  return detail::CpuReduce(input.size(), input.begin(), initial, combine);
#endif
}

namespace detail
{

template <typename Iterator>
struct StartsRun
{
  Iterator Keys;
  WINNOW_HD Id operator()(Id index) const
  {
    return index == 0 || !(this->Keys[index - 1] == this->Keys[index]) ? 1 : 0;
  }
};

template <typename Keys>
Id CountRuns(Context& context, const Keys& keys)
{
  using Iterator = decltype(keys.begin());
  return Reduce(context, Generated(keys.size(), StartsRun<Iterator>{ keys.begin() }), Id{ 0 });
}

}

template <typename Keys, typename Values, typename OutKeys, typename OutValues, typename Operator>
Id ReduceByKey(Context& context, const Keys& keys, const Values& values, const OutKeys& outKeys,
  const OutValues& outValues, Operator combine)
{
  const DeviceScope scope = detail::EnterBackend(context);
  detail::RequireSize(values.size(), keys.size(), "the values of ReduceByKey");
  detail::RequireSize(outValues.size(), outKeys.size(), "the value output of ReduceByKey");
  if (outKeys.size() < keys.size())
  {
    detail::RequireRoom(
      outKeys.size(), detail::CountRuns(context, keys), "the output of ReduceByKey");
  }
#ifdef __CUDACC__
  return detail::CountWithThrust(context,
    [&](auto policy) -> Id
    {
      return thrust::reduce_by_key(policy, keys.begin(), keys.begin() + keys.size(), values.begin(),
               outKeys.begin(), outValues.begin(), Equal{}, combine)
               .first -
        outKeys.begin();
    });
#else
  return detail::CpuReduceByKey<ValueOf<Values>>(
    keys.size(), keys.begin(), values.begin(), outKeys.begin(), outValues.begin(), combine);
#endif
}

/// Writes the value and the length of each run of equal values, and returns the number of runs.
template <typename Input, typename OutValues, typename OutLengths>
Id RunLengthEncode(
  Context& context, const Input& input, const OutValues& outValues, const OutLengths& outLengths)
{
#ifdef __CUDACC__
  // CUB's is the faster, but counts in an int and checks no sizes.
  if (input.size() > 0 && input.size() <= INT32_MAX && outValues.size() >= input.size() &&
    outLengths.size() == outValues.size())
  {
    const Buffer<int> runs(context, 1);
    detail::WithCub(context, "RunLengthEncode",
      [&](void* scratch, std::size_t& bytes)
      {
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, input.begin(), outValues.begin(),
          outLengths.begin(), runs.begin(), static_cast<int>(input.size()), context.GetStream());
      });
    return runs.Read(context, 0);
  }
#endif
  return ReduceByKey(
    context, input, Constant(ValueOf<OutLengths>{ 1 }, input.size()), outValues, outLengths);
}

WINNOW_NAMESPACE_END

// Prefix scans with any associative operator. The output may be the input. Each returns the total:
// the initial value combined with every input, in the initial value's type.
#pragma once

#include <winnow/Buffer.h>
#include <winnow/Operators.h>
#include <winnow/Ranges.h>
#include <winnow/primitives/Schedule.h>

#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#else
#include <tbb/parallel_scan.h>

#include <optional>
#endif

WINNOW_NAMESPACE_BEGIN

namespace detail
{
#ifdef __CUDACC__

template <typename T, typename Iterator>
struct SaveValue
{
  T* Saved;
  Iterator Value;
  WINNOW_HD void operator()(Id /*index*/) const { *this->Saved = *this->Value; }
};

template <typename T, typename Iterator, typename Operator>
struct PrependValue
{
  T* Saved;
  Iterator Value;
  Operator Combine;
  WINNOW_HD void operator()(Id /*index*/) const
  {
    *this->Saved = this->Combine(static_cast<T>(*this->Value), *this->Saved);
  }
};

/// CUB has tunings for its own sum alone.
template <typename Operator>
auto ForCub(Operator combine)
{
  return combine;
}
inline auto ForCub(Plus /*combine*/)
{
  return ::cuda::std::plus<>{};
}

template <bool Inclusive, typename In, typename Out, typename T, typename Operator>
T Scan(Context& context, Id count, In input, Out output, T initial, Operator combine)
{
  const auto items = static_cast<std::uint64_t>(count);
  const auto scan = [&]
  {
    WithCub(context, "Scan",
      [&](void* scratch, std::size_t& bytes)
      {
        using Value = typename std::iterator_traits<In>::value_type;
        if constexpr (Inclusive && std::is_same_v<Operator, Plus> && std::is_integral_v<T> &&
          std::is_same_v<Value, T>)
        {
          // The kernel with no initial value is a tenth faster.
          if (initial == 0)
          {
            return cub::DeviceScan::InclusiveSum(
              scratch, bytes, input, output, items, context.GetStream());
          }
        }
        if constexpr (Inclusive)
        {
          return cub::DeviceScan::InclusiveScanInit(
            scratch, bytes, input, output, ForCub(combine), initial, items, context.GetStream());
        }
        else
        {
          return cub::DeviceScan::ExclusiveScan(
            scratch, bytes, input, output, ForCub(combine), initial, items, context.GetStream());
        }
      });
  };
  Buffer<T> total(context, 1);
  if constexpr (Inclusive)
  {
    scan();
    Schedule(context, 1, SaveValue<T, Out>{ total.begin(), output + (count - 1) });
  }
  else
  {
    // In place, the scan overwrites the last input, which the total needs.
    Schedule(context, 1, SaveValue<T, In>{ total.begin(), input + (count - 1) });
    scan();
    Schedule(
      context, 1, PrependValue<T, Out, Operator>{ total.begin(), output + (count - 1), combine });
  }
  return total.Read(context, 0);
}

#else

template <bool Inclusive, typename In, typename Out, typename T, typename Operator>
T Scan(Context& /*context*/, Id count, In input, Out output, T initial, Operator combine)
{
  // An operator need not have an identity, so an empty optional stands in for one.
  using Prefix = std::optional<T>;
  const auto join = [&](const Prefix& left, const Prefix& right) -> Prefix
  { return left && right ? Prefix(combine(*left, *right)) : (left ? left : right); };
  const auto scanPart = [&](const tbb::blocked_range<Id>& part, const Prefix& before, bool isFinal)
  {
    Id index = part.begin();
    T running = index == 0 ? initial : before.value_or(static_cast<T>(input[index]));
    index += index != 0 && !before ? 1 : 0;
    for (; index < part.end(); ++index)
    {
      const T next = combine(running, static_cast<T>(input[index]));
      if (isFinal)
      {
        output[index] = Inclusive ? next : running;
      }
      running = next;
    }
    return Prefix(running);
  };
  const tbb::blocked_range<Id> all(0, count, CpuGrain);
  Prefix total;
  WithTbb([&] { total = tbb::parallel_scan(all, Prefix(), scanPart, join); },
    [&] { total = scanPart(all, Prefix(), true); });
  return total.value_or(initial);
}

#endif
}

/// output[i] = initial, combined with input[0] to input[i].
template <typename Input, typename Output, typename T = ValueOf<Output>, typename Operator = Plus>
T ScanInclusive(
  Context& context, const Input& input, const Output& output, T initial = {}, Operator combine = {})
{
  const DeviceScope scope = detail::EnterBackend(context);
  detail::RequireSize(output.size(), input.size(), "the output of ScanInclusive");
  return input.size() == 0
    ? initial
    : detail::Scan<true>(context, input.size(), input.begin(), output.begin(), initial, combine);
}

/// output[i] = initial, combined with input[0] to input[i - 1].
template <typename Input, typename Output, typename T = ValueOf<Output>, typename Operator = Plus>
T ScanExclusive(
  Context& context, const Input& input, const Output& output, T initial = {}, Operator combine = {})
{
  const DeviceScope scope = detail::EnterBackend(context);
  detail::RequireSize(output.size(), input.size(), "the output of ScanExclusive");
  return input.size() == 0
    ? initial
    : detail::Scan<false>(context, input.size(), input.begin(), output.begin(), initial, combine);
}

WINNOW_NAMESPACE_END

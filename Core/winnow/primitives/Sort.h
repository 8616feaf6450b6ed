// Stable sorts, in place. Contiguous numbers in their natural order get a radix sort; anything
// else gets a merge sort.
#pragma once

#include <winnow/Buffer.h>
#include <winnow/Operators.h>
#include <winnow/Ranges.h>
#include <winnow/primitives/Copy.h>

#include <thrust/sort.h>
#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#else
#include <winnow/primitives/CpuRadixSort.h>
#endif

WINNOW_NAMESPACE_BEGIN

/// The bits of an unsigned key that decide the order: from Low up to, but not including, High.
struct KeyBits
{
  int Low;
  int High;
};

namespace detail
{

template <typename AnyRange>
constexpr bool IsContiguous = std::is_pointer_v<decltype(std::declval<const AnyRange&>().begin())>;

template <typename Keys, typename Compare>
constexpr bool HasRadixOrder =
  IsContiguous<Keys> && std::is_arithmetic_v<ValueOf<Keys>> && std::is_same_v<Compare, Less>;

template <typename Key>
constexpr KeyBits AllBits{ 0, 8 * sizeof(Key) };

template <typename Key, typename Value>
void RadixSort(Context& context, Key* keys, Value* values, Id count, KeyBits bits)
{
  const DeviceScope scope = EnterBackend(context);
  if (count < 2 || bits.High <= bits.Low)
  {
    return;
  }
  constexpr bool hasValues = !std::is_void_v<Value>;
  using Stored = std::conditional_t<hasValues, Value, char>;
  const Buffer<Key> spareKeys(context, count);
  const Buffer<Stored> spareValues(context, hasValues ? count : 0);
#ifdef __CUDACC__
  cub::DoubleBuffer<Key> keyPair(keys, spareKeys.begin());
  cub::DoubleBuffer<Stored> valuePair(static_cast<Stored*>(values), spareValues.begin());
  WithCub(context, "Sort",
    [&](void* scratch, std::size_t& bytes)
    {
      if constexpr (hasValues)
      {
        // Pairs sort faster with 32-bit offsets; keys alone do not.
        const auto sort = [&](auto items)
        {
          return cub::DeviceRadixSort::SortPairs(
            scratch, bytes, keyPair, valuePair, items, bits.Low, bits.High, context.GetStream());
        };
        return count <= INT32_MAX ? sort(static_cast<int>(count)) : sort(count);
      }
      else
      {
        return cub::DeviceRadixSort::SortKeys(
          scratch, bytes, keyPair, count, bits.Low, bits.High, context.GetStream());
      }
    });
  if (keyPair.Current() != keys)
  {
    Copy(context, spareKeys, WritePortal<Key>(keys, count));
    Copy(
      context, spareValues, WritePortal<Stored>(static_cast<Stored*>(values), spareValues.size()));
  }
#else
  using Items = SortItems<Key, Value>;
  CpuRadixSort(Items{ keys, values }, Items{ spareKeys.begin(), spareValues.begin() }, count,
    bits.Low, bits.High, false);
#endif
}

}

template <typename Keys, typename Compare = Less>
void Sort(Context& context, const Keys& keys, Compare less = {})
{
  if constexpr (detail::HasRadixOrder<Keys, Compare>)
  {
    detail::RadixSort(context, keys.begin(), static_cast<void*>(nullptr), keys.size(),
      detail::AllBits<ValueOf<Keys>>);
  }
  else
  {
    detail::WithThrust(context, [&](auto policy)
      { thrust::stable_sort(policy, keys.begin(), keys.begin() + keys.size(), less); });
  }
}

/// Sorts the keys and moves the values with them.
template <typename Keys, typename Values, typename Compare = Less>
void SortByKey(Context& context, const Keys& keys, const Values& values, Compare less = {})
{
  detail::RequireSize(values.size(), keys.size(), "the values of SortByKey");
  if constexpr (detail::HasRadixOrder<Keys, Compare> && detail::IsContiguous<Values>)
  {
    detail::RadixSort(
      context, keys.begin(), values.begin(), keys.size(), detail::AllBits<ValueOf<Keys>>);
  }
  else
  {
    detail::WithThrust(context,
      [&](auto policy)
      {
        thrust::stable_sort_by_key(
          policy, keys.begin(), keys.begin() + keys.size(), values.begin(), less);
      });
  }
}

/// Sorts by some bits of unsigned keys. The time is in proportion to their number.
template <typename Keys, typename Values>
void SortByKey(Context& context, const Keys& keys, const Values& values, KeyBits bits)
{
  static_assert(std::is_unsigned_v<ValueOf<Keys>>);
  detail::RequireSize(values.size(), keys.size(), "the values of SortByKey");
  if (bits.Low < 0 || bits.High > detail::AllBits<ValueOf<Keys>>.High)
  {
    throw InvalidInput("SortByKey was given bits that the keys do not have");
  }
  detail::RadixSort(context, keys.begin(), values.begin(), keys.size(), bits);
}

WINNOW_NAMESPACE_END

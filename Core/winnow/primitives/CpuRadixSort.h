// A stable parallel radix sort for the CPU backend, where Thrust has only a merge sort. It splits
// by the top digit until a bucket fits the cache, then finishes each from the lowest digit up.
#pragma once

#include <winnow/Bits.h>
#include <winnow/Runtime.h>
#include <winnow/primitives/Schedule.h>

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

WINNOW_NAMESPACE_BEGIN
namespace detail
{

/// Bits that order as the key does. As in CUB, -0.0 and 0.0 are equal.
template <typename Key>
Word RadixBits(Key key)
{
  constexpr Word sign = Word{ 1 } << (8 * sizeof(Key) - 1);
  if constexpr (std::is_floating_point_v<Key>)
  {
    const Word bits = BitCast<std::conditional_t<sizeof(Key) == 4, std::uint32_t, Word>>(key);
    return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
  }
  else
  {
    return static_cast<Word>(key) ^ (std::is_signed_v<Key> ? sign : 0);
  }
}

/// Keys with their values; Value is void where there are none.
template <typename Key, typename Value>
struct SortItems
{
  Key* Keys;
  Value* Values;

  SortItems From(Id first) const
  {
    if constexpr (std::is_void_v<Value>)
    {
      return { this->Keys + first, nullptr };
    }
    else
    {
      return { this->Keys + first, this->Values + first };
    }
  }
  void Put(Id to, const SortItems& source, Id from) const
  {
    this->Keys[to] = source.Keys[from];
    if constexpr (!std::is_void_v<Value>)
    {
      this->Values[to] = source.Values[from];
    }
  }
};

struct Digit
{
  int Shift;
  int Width;

  Id Buckets() const { return Id{ 1 } << this->Width; }
  template <typename Key>
  Id Of(Key key) const
  {
    return static_cast<Id>(RadixBits(key) >> this->Shift) & (this->Buckets() - 1);
  }
};

constexpr int WidestDigit = 11;
constexpr Id CachedSortSize = Id{ 1 } << 16;

template <typename Items>
void CountDigits(Items items, Span part, Digit digit, Id* counts)
{
  for (Id index = part.Begin; index < part.End; ++index)
  {
    ++counts[digit.Of(items.Keys[index])];
  }
}

template <typename Items>
void ScatterByDigit(Items items, Span part, Digit digit, Id* next, Items output)
{
  for (Id index = part.Begin; index < part.End; ++index)
  {
    output.Put(next[digit.Of(items.Keys[index])]++, items, index);
  }
}

template <typename Items>
void CopyItems(Items items, Id count, Items output)
{
  ForEachLongSpan(count, CachedSortSize,
    [&](Span part)
    {
      for (Id index = part.Begin; index < part.End; ++index)
      {
        output.Put(index, items, index);
      }
    });
}

/// Returns which of the two holds the result.
template <typename Items>
Items SortInCache(Items items, Items spare, Id count, int lowBit, int highBit)
{
  // A few items do not pay for many buckets.
  const int widest = std::clamp(BitWidth(static_cast<Word>(count)) - 1, 4, WidestDigit);
  std::array<Id, std::size_t{ 1 } << WidestDigit> next;
  for (int bit = lowBit; bit < highBit && count > 1;)
  {
    const Id passes = DivideUp(highBit - bit, widest);
    const Digit digit{ bit, static_cast<int>(DivideUp(highBit - bit, passes)) };
    bit += digit.Width;
    std::fill_n(next.begin(), digit.Buckets(), 0);
    CountDigits(items, Span{ 0, count }, digit, next.data());
    if (next[digit.Of(items.Keys[0])] == count)
    {
      continue;
    }
    Id start = 0;
    for (Id bucket = 0; bucket < digit.Buckets(); ++bucket)
    {
      start += std::exchange(next[bucket], start);
    }
    ScatterByDigit(items, Span{ 0, count }, digit, next.data(), spare);
    std::swap(items, spare);
  }
  return items;
}

template <typename Task>
void ForEachTask(Id count, const Task& task)
{
  ForEachSpan(count, 1, [&task](Span one) { task(one.Begin); });
}

/// Leaves the result in `spare` if `intoSpare`, else in `items`.
template <typename Items>
void CpuRadixSort(Items items, Items spare, Id count, int lowBit, int highBit, bool intoSpare)
{
  if (count <= CachedSortSize || highBit <= lowBit)
  {
    const Items sorted = SortInCache(items, spare, count, lowBit, highBit);
    const Items wanted = intoSpare ? spare : items;
    if (sorted.Keys != wanted.Keys)
    {
      CopyItems(sorted, count, wanted);
    }
    return;
  }

  const int toFitCache = BitWidth(static_cast<Word>(count / CachedSortSize)) + 1;
  const int width = std::min(std::clamp(toFitCache, 6, WidestDigit), highBit - lowBit);
  const Digit digit{ highBit - width, width };
  const Id buckets = digit.Buckets();
  const Id parts = std::min<Id>(count / CachedSortSize, Id{ 4 } * GetThreadCount());
  const auto partOf = [&](Id part)
  { return Span{ count * part / parts, count * (part + 1) / parts }; };

  std::vector<Id> next(parts * buckets, 0);
  ForEachTask(
    parts, [&](Id part) { CountDigits(items, partOf(part), digit, &next[part * buckets]); });
  std::vector<Id> starts(buckets + 1, 0);
  for (Id bucket = 0; bucket < buckets; ++bucket)
  {
    Id start = starts[bucket];
    for (Id part = 0; part < parts; ++part)
    {
      start += std::exchange(next[part * buckets + bucket], start);
    }
    starts[bucket + 1] = start;
    if (start - starts[bucket] == count)
    {
      CpuRadixSort(items, spare, count, lowBit, digit.Shift, intoSpare);
      return;
    }
  }
  ForEachTask(parts,
    [&](Id part) { ScatterByDigit(items, partOf(part), digit, &next[part * buckets], spare); });
  ForEachTask(buckets,
    [&](Id bucket)
    {
      const Id first = starts[bucket];
      CpuRadixSort(spare.From(first), items.From(first), starts[bucket + 1] - first, lowBit,
        digit.Shift, !intoSpare);
    });
}

}
WINNOW_NAMESPACE_END

// A first step of matching, for the CPU. In most meshes, the items that match are close in id too,
// so a table that fits in the cache finds most of them, and leaves a quarter of the items to be
// sorted.
#pragma once

#include "Runtime/Hash.h"

#include <winnow/HostParallel.h>
#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN

constexpr Id LeaderStretch = Id{ 1 } << 16;

/// Returns how many of the items lead.
template <typename Index, typename Hash, typename Match>
Id FindLeadersIn(Span items, const Hash hash, const Match match, Index* leaders)
{
  const int bits = std::clamp(BitWidth(items.Size()), 1, 16);
  // The last leader with each hash. One that is lost only makes one more leader.
  std::vector<std::uint16_t> latest(std::size_t{ 1 } << bits);
  Id count = 0;
  // In a loop of their own, the hashes do not wait for the comparisons.
  std::vector<std::uint16_t> slots(items.Size());
#ifndef __CUDACC__
  // SSE has no 64-bit product, so vectors would be slower.
#pragma omp simd simdlen(1)
#endif
  for (Id id = items.Begin; id < items.End; ++id)
  {
    slots[id - items.Begin] = static_cast<std::uint16_t>(TopBits(hash(id), bits));
  }
  for (Id id = items.Begin; id < items.End; ++id)
  {
    std::uint16_t& slot = latest[slots[id - items.Begin]];
    const Id candidate = items.Begin + slot;
    const Id leader = id + ((candidate - id) & -static_cast<Id>(match(id, candidate)));
    slot = static_cast<std::uint16_t>(leader - items.Begin);
    leaders[id - items.Begin] = static_cast<Index>(leader);
    count += leader == id ? 1 : 0;
  }
  return count;
}

/// The middle of 0..count, on which to try a shortcut first.
inline Span SampleOf(Id count)
{
  const Id size = std::min(count, std::clamp<Id>(count / 8, 1024, LeaderStretch));
  return { (count - size) / 2, (count - size) / 2 + size };
}

/// For each item, itself, or a lower one that it matches and that has itself. Empty if a sample
/// shows that most would lead. hash(id) is mostly equal for items that match.
template <typename Index, typename Hash, typename Match>
Buffer<Index> FindLeaders(Context& context, Id count, const Hash& hash, const Match& match)
{
  const Span sample = SampleOf(count);
  std::vector<Index> ofSample(sample.Size());
  if (3 * FindLeadersIn(sample, hash, match, ofSample.data()) >= 2 * sample.Size())
  {
    return {};
  }
  Buffer<Index> leaders(context, count);
  ForEachSpan(count, LeaderStretch,
    [&](Span items) { FindLeadersIn(items, hash, match, leaders.begin() + items.Begin); });
  return leaders;
}

template <typename Index>
GatherMap MapOfLeaders(Context& context, ReadPortal<Index> leaders)
{
  return CompactIf(
    context, leaders.size(), [=](Id id) { return static_cast<Id>(leaders.Get(id)) == id; });
}

WINNOW_NAMESPACE_END

// Counting by key with no sort: each block of threads fills private bins, which are then summed.
#pragma once

#include <winnow/primitives/Atomic.h>
#include <winnow/primitives/KeyedRows.h>

#include <vector>

WINNOW_NAMESPACE_BEGIN

namespace detail
{

#ifdef __CUDACC__
constexpr Id LeastItemsForABin = 1;
/// What fits in the 48 KiB of shared memory that every GPU grants.
constexpr Id MaxPrivateBins = 12288;

template <typename KeyFunction>
__global__ void CountInPrivateBinsKernel(Id count, KeyFunction keyOf, int bins, Id* counts)
{
  extern __shared__ unsigned privateBins[];
  for (int bin = threadIdx.x; bin < bins; bin += BlockThreads)
  {
    privateBins[bin] = 0;
  }
  __syncthreads();
  for (Id item = Id{ blockIdx.x } * BlockThreads + threadIdx.x; item < count;
    item += Id{ gridDim.x } * BlockThreads)
  {
    atomicAdd(privateBins + keyOf(item), 1U);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += BlockThreads)
  {
    if (privateBins[bin] != 0)
    {
      AtomicAdd(counts + bin, privateBins[bin]);
    }
  }
}

template <typename KeyFunction>
struct CountInSharedBin
{
  KeyFunction KeyOf;
  Id* Counts;
  WINNOW_HD void operator()(Id item) const { AtomicAdd(this->Counts + this->KeyOf(item), 1); }
};

template <typename KeyFunction>
void CountInSharedBins(Context& context, Id count, KeyFunction keyOf, WritePortal<Id> counts)
{
  Schedule(context, count, CountInSharedBin<KeyFunction>{ keyOf, counts.begin() });
}

template <typename KeyFunction>
void CountInPrivateBins(Context& context, Id count, KeyFunction keyOf, WritePortal<Id> counts)
{
  constexpr Id itemsPerBlock = Id{ 128 } * BlockThreads;
  const auto blocks = static_cast<unsigned>(DivideUp(count, itemsPerBlock));
  CountInPrivateBinsKernel<<<blocks, BlockThreads, counts.size() * sizeof(unsigned),
    context.GetStream()>>>(count, keyOf, static_cast<int>(counts.size()), counts.begin());
  CheckCuda(cudaGetLastError(), "CountByKey");
}
#else
constexpr Id LeastItemsForABin = 8;
constexpr Id MaxPrivateBins = Id{ 1 } << 18;

template <typename KeyFunction>
void CountInSharedBins(Context& /*context*/, Id count, KeyFunction keyOf, WritePortal<Id> counts)
{
  const bool isAlone = GetThreadCount() == 1;
  ForEachLongSpan(count, CpuGrain,
    [&](Span part)
    {
      for (Id first = part.Begin; first < part.End; first += KeyBatch)
      {
        int keys[KeyBatch];
        const Id items = std::min(KeyBatch, part.End - first);
        ReadKeys(keyOf, { first, first + items }, keys);
        Id* const bins = counts.begin();
        if (isAlone)
        {
          std::for_each(keys, keys + items, [bins](int key) { ++bins[key]; });
          continue;
        }
        // An atomic waits for its line, while prefetches overlap.
        for (Id item = 0; item < items; ++item)
        {
          __builtin_prefetch(bins + keys[item], 1);
        }
        std::for_each(keys, keys + items, [bins](int key) { AtomicAdd(bins + key, 1); });
      }
    });
}

template <typename KeyFunction>
void CountInPrivateBins(Context& /*context*/, Id count, KeyFunction keyOf, WritePortal<Id> counts)
{
  // Equal neighbours go to different copies of a bin, so that they do not wait for each other.
  constexpr Id copies = 4;
  ForEachLongSpan(count, std::max(16 * CpuGrain, 16 * counts.size()),
    [&](Span part)
    {
      const KeyFunction local = keyOf;
      std::vector<Id> bins(copies * counts.size(), 0);
      for (Id first = part.Begin; first < part.End; first += KeyBatch)
      {
        int keys[KeyBatch];
        const Id items = std::min(KeyBatch, part.End - first);
        ReadKeys(local, { first, first + items }, keys);
        Id item = 0;
        for (; item + copies <= items; item += copies)
        {
          for (Id copy = 0; copy < copies; ++copy)
          {
            ++bins[copies * keys[item + copy] + copy];
          }
        }
        for (; item < items; ++item)
        {
          ++bins[copies * keys[item]];
        }
      }
      for (Id bin = 0; bin < counts.size(); ++bin)
      {
        const Id* copy = &bins[copies * bin];
        AtomicAdd(counts.begin() + bin, copy[0] + copy[1] + copy[2] + copy[3]);
      }
    });
}
#endif

}

/// Queues counts[keyOf(i)] += 1 for 0 <= i < count. A key is an int below counts.size(). The
/// CPU prefers a call keyOf(span, keys), for up to 256 items at once, if there is one.
template <typename KeyFunction>
void CountByKey(Context& context, Id count, KeyFunction keyOf, WritePortal<Id> counts)
{
  const DeviceScope scope = detail::EnterBackend(context);
  if (counts.size() <= detail::MaxPrivateBins && counts.size() * detail::LeastItemsForABin < count)
  {
    detail::CountInPrivateBins(context, count, keyOf, counts);
  }
  else
  {
    detail::CountInSharedBins(context, count, keyOf, counts);
  }
}

WINNOW_NAMESPACE_END

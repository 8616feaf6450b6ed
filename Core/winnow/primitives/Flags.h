// Flags at one bit an item: setting them and visiting them.
#pragma once

#include <winnow/Bits.h>
#include <winnow/Buffer.h>
#include <winnow/primitives/Atomic.h>
#include <winnow/primitives/Schedule.h>

WINNOW_NAMESPACE_BEGIN

// Unsigned, so that these are a shift and a mask.
WINNOW_HD inline Id WordOf(Id item)
{
  return static_cast<Id>(static_cast<Word>(item) / WordBits);
}
WINNOW_HD inline Word FlagOf(Id item)
{
  return Word{ 1 } << (static_cast<Word>(item) % WordBits);
}

WINNOW_HD inline bool IsFlagged(ReadPortal<Word> flags, Id item)
{
  return (flags.Get(WordOf(item)) & FlagOf(item)) != 0;
}

/// Safe from many functors at once.
WINNOW_HD inline void SetFlag(WritePortal<Word> flags, Id item)
{
  AtomicOr(flags.begin() + WordOf(item), FlagOf(item));
}

namespace detail
{

struct CountFlags
{
  WINNOW_HD Id operator()(Word word) const { return PopCount(word); }
};

#ifdef __CUDACC__
constexpr int WarpThreads = 32;
constexpr int WordsPerWarp = 4;

template <typename Predicate>
__global__ void FlagIfKernel(Id count, Predicate test, Word* flags)
{
  const int lane = threadIdx.x % WarpThreads;
  const Id firstWord = (Id{ blockIdx.x } * BlockThreads + threadIdx.x) / WarpThreads * WordsPerWarp;
  // Testing before voting keeps several loads in flight.
  unsigned verdicts = 0;
  for (int half = 0; half < 2 * WordsPerWarp; ++half)
  {
    const Id item = firstWord * WordBits + half * WarpThreads + lane;
    verdicts |= item < count && test(item) ? 1U << half : 0U;
  }
  for (int word = 0; word < WordsPerWarp; ++word)
  {
    const Word low = __ballot_sync(~0U, (verdicts >> (2 * word)) & 1);
    const Word high = __ballot_sync(~0U, (verdicts >> (2 * word + 1)) & 1);
    if (lane == 0 && (firstWord + word) * WordBits < count)
    {
      flags[firstWord + word] = low | (high << WarpThreads);
    }
  }
}

template <typename Functor>
struct VisitIfFlagged
{
  ReadPortal<Word> Flags;
  Functor Visit;
  WINNOW_HD void operator()(Id item) const
  {
    if (IsFlagged(this->Flags, item))
    {
      this->Visit(item);
    }
  }
};
#endif

}

/// Queues flag i = test(i) for 0 <= i < count. The test runs once an item.
template <typename Predicate>
void FlagIf(Context& context, Id count, Predicate test, WritePortal<Word> flags)
{
  const DeviceScope scope = detail::EnterBackend(context);
  detail::RequireSize(flags.size(), WordCount(count), "the output of FlagIf");
  if (count == 0)
  {
    return;
  }
#ifdef __CUDACC__
  constexpr Id wordsPerBlock = detail::BlockThreads / detail::WarpThreads * detail::WordsPerWarp;
  const auto blocks = static_cast<unsigned>(DivideUp(flags.size(), wordsPerBlock));
  detail::FlagIfKernel<<<blocks, detail::BlockThreads, 0, context.GetStream()>>>(
    count, test, flags.begin());
  CheckCuda(cudaGetLastError(), "FlagIf");
#else
  ForEachLongSpan(flags.size(), detail::CpuGrain / WordBits,
    [&](Span words)
    {
      const Predicate local = test;
      for (Id word = words.Begin; word < words.End; ++word)
      {
        // A byte for each verdict lets the compiler vectorise the test; one product then packs
        // eight bytes into eight bits.
        constexpr Word packBytes = 0x0102040810204080;
        std::uint8_t verdicts[WordBits] = {};
        const Id first = word * WordBits;
        const Id items = std::min(WordBits, count - first);
        for (Id item = 0; item < items; ++item)
        {
          verdicts[item] = local(first + item) ? 1 : 0;
        }
        Word bits = 0;
        for (int bit = 0; bit < WordBits; bit += 8)
        {
          Word eight = 0;
          memcpy(&eight, verdicts + bit, sizeof(eight));
          bits |= (eight * packBytes) >> 56 << bit;
        }
        flags.Set(word, bits);
      }
    });
#endif
}

/// Queues functor(i) for each flagged item.
template <typename Functor>
void ForEachFlagged(Context& context, ReadPortal<Word> flags, Functor functor)
{
#ifdef __CUDACC__
  Schedule(context, flags.size() * WordBits, detail::VisitIfFlagged<Functor>{ flags, functor });
#else
  const DeviceScope scope = detail::EnterBackend(context);
  ForEachLongSpan(flags.size(), detail::CpuGrain / WordBits,
    [&](Span words)
    {
      const Functor local = functor;
      for (Id word = words.Begin; word < words.End; ++word)
      {
        for (Word bits = flags.Get(word); bits != 0; bits &= bits - 1)
        {
          local(word * WordBits + LowestBit(bits));
        }
      }
    });
#endif
}

WINNOW_NAMESPACE_END

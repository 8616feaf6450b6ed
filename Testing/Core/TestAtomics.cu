// AtomicMin and AtomicCompareAndSwap, with many items on each target.
#include <winnow/primitives/Atomic.h>
#include <winnow/primitives/Schedule.h>

#include "PrimitiveHarness.h"

#include <cstdint>
#include <limits>

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

template <typename T>
void ExpectLeastStays(Context& context, const std::vector<T>& values, Id targetCount)
{
  const auto count = static_cast<Id>(values.size());
  const std::vector<T> initial(targetCount, std::numeric_limits<T>::max());
  const Buffer<T> input(context, values);
  const Buffer<T> targets(context, initial);
  Buffer<T> returned(context, count);
  const auto from = input.Reader();
  const auto to = returned.Writer();
  T* const first = targets.begin();
  Schedule(context, count, [=] WINNOW_HD(Id item)
    { to.Set(item, AtomicMin(first + item % targetCount, from.Get(item))); });

  // Whatever the order, the steps down that the calls report add up to the whole way down.
  const HostBuffer<T> held = returned.ToHost(context);
  std::vector<T> least = initial;
  std::vector<T> stepped = initial;
  for (Id item = 0; item < count; ++item)
  {
    const Id target = item % targetCount;
    least[target] = std::min(least[target], values[item]);
    const Word step =
      static_cast<Word>(held[item]) - static_cast<Word>(std::min(held[item], values[item]));
    stepped[target] = static_cast<T>(static_cast<Word>(stepped[target]) - step);
  }
  EXPECT_TRUE(Holds(context, targets, least));
  EXPECT_TRUE(Same(stepped, least));
}

template <typename T>
void CheckAtomicMin(Context& context)
{
  // Half have the top bit set, which orders differently with a sign.
  Random random(sizeof(T));
  const auto values = Tabulate(Large, [&](Id) { return static_cast<T>(random.Bits()); });
  ExpectLeastStays(context, values, 1);
  ExpectLeastStays(context, values, 1000);
}

PRIMITIVE_TEST(AtomicMin, KeepsTheLeastAndReturnsWhatWasHeld)
{
  CheckAtomicMin<std::int32_t>(context);
  CheckAtomicMin<std::uint32_t>(context);
  CheckAtomicMin<std::int64_t>(context);
  CheckAtomicMin<std::uint64_t>(context);
}

/// Each item lowers a counter by one, and tries again if another got there first. So every call
/// that succeeds is a write, and a lost one shows as a ticket that is drawn twice.
template <typename T>
void ExpectEachTicketDrawnOnce(Context& context, bool byMin)
{
  // Retries grow with the square of the threads on a counter, and a GPU runs them all at once.
  constexpr Id counterCount = CompiledBackend == Backend::CUDA ? 512 : 1;
  constexpr Id draws = (Id{ 1 } << 18) / counterCount;
  // Half way down, the top bit changes.
  constexpr T start = (std::is_signed_v<T> ? 0 : std::numeric_limits<T>::max() / 2) + draws / 2;
  const Buffer<T> counters(context, std::vector<T>(counterCount, start));
  Buffer<T> tickets(context, counterCount * draws);
  const auto drawn = tickets.Writer();
  T* const first = counters.begin();
  Schedule(context, drawn.size(),
    [=] WINNOW_HD(Id item)
    {
      T* const counter = first + item / draws;
      T held = start;
      T guess = start;
      do
      {
        guess = held;
        held =
          byMin ? AtomicMin(counter, guess - 1) : AtomicCompareAndSwap(counter, guess, guess - 1);
      } while (held != guess);
      drawn.Set(item, held);
    });

  EXPECT_TRUE(
    Holds(context, counters, std::vector<T>(counterCount, static_cast<T>(start - draws))));
  const HostBuffer<T> host = tickets.ToHost(context);
  std::vector<int> times(host.size(), 0);
  for (Id item = 0; item < host.size(); ++item)
  {
    const Word turn = static_cast<Word>(start) - static_cast<Word>(host[item]);
    ASSERT_LT(turn, Word{ draws });
    ++times[item / draws * draws + turn];
  }
  EXPECT_TRUE(Same(times, std::vector<int>(host.size(), 1)));
}

void ExpectTicketsOfEachType(Context& context, bool byMin)
{
  ExpectEachTicketDrawnOnce<std::int32_t>(context, byMin);
  ExpectEachTicketDrawnOnce<std::uint32_t>(context, byMin);
  ExpectEachTicketDrawnOnce<std::int64_t>(context, byMin);
  ExpectEachTicketDrawnOnce<std::uint64_t>(context, byMin);
}

PRIMITIVE_TEST(AtomicMin, HandsOutEachTicketOnce)
{
  ExpectTicketsOfEachType(context, true);
}

PRIMITIVE_TEST(AtomicCompareAndSwap, HandsOutEachTicketOnce)
{
  ExpectTicketsOfEachType(context, false);
}

template <typename T>
void ExpectEveryBitCompared(Context& context)
{
  // Target i differs from the expected value in bit i, and the last in none.
  constexpr Id bits = 8 * sizeof(T);
  constexpr Word expected = 0xA5A5A5A5A5A5A5A5;
  constexpr Word desired = 0x0123456789ABCDEF;
  std::vector<T> values = Tabulate(bits + 1,
    [](Id bit) { return static_cast<T>(expected ^ (bit < bits ? Word{ 1 } << bit : 0)); });
  const Buffer<T> targets(context, values);
  Buffer<T> returned(context, bits + 1);
  const auto held = returned.Writer();
  T* const first = targets.begin();
  Schedule(context, bits + 1,
    [=] WINNOW_HD(Id bit)
    {
      held.Set(
        bit, AtomicCompareAndSwap(first + bit, static_cast<T>(expected), static_cast<T>(desired)));
    });
  EXPECT_TRUE(Holds(context, returned, values));
  values.back() = static_cast<T>(desired);
  EXPECT_TRUE(Holds(context, targets, values));
}

PRIMITIVE_TEST(AtomicCompareAndSwap, SwapsOnlyIfEveryBitIsAsExpected)
{
  ExpectEveryBitCompared<std::int32_t>(context);
  ExpectEveryBitCompared<std::uint32_t>(context);
  ExpectEveryBitCompared<std::int64_t>(context);
  ExpectEveryBitCompared<std::uint64_t>(context);
}

}
WINNOW_NAMESPACE_END

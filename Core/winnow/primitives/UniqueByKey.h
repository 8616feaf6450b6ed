// The head of each run of equal keys.
#pragma once

#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN

/// For a loop over places that is about to touch values[stride * ids[place]]: asks for a later one
/// now. A CPU would otherwise wait for each in turn; a GPU has other threads to run.
template <typename T, typename Index>
WINNOW_HD void PrefetchPermuted([[maybe_unused]] const T* values,
  [[maybe_unused]] ReadPortal<Index> ids, [[maybe_unused]] Id place, [[maybe_unused]] Id stride = 1)
{
#ifndef __CUDA_ARCH__
  constexpr Id ahead = 24;
  if (place + ahead < ids.size())
  {
    __builtin_prefetch(values + stride * static_cast<Id>(ids.Get(place + ahead)));
  }
#endif
}

/// The runs of equal neighbours in some keys, for functors.
template <typename Key>
struct Runs
{
  ReadPortal<Key> Keys;

  WINNOW_HD bool IsHead(Id place) const
  {
    return place == 0 || this->Keys.Get(place - 1) != this->Keys.Get(place);
  }

  /// For sorted keys: these gallop, so they take time by the logarithm of the run's length. A map
  /// of the heads in their place makes a merge 7% slower on a GPU, and 75% on 16 cores.
  WINNOW_HD Id HeadOf(Id place) const { return this->Gallop(place, -1, place); }
  WINNOW_HD Id EndOf(Id place) const
  {
    return this->Gallop(place, 1, this->Keys.size() - 1 - place) + 1;
  }

private:
  WINNOW_HD Id Gallop(Id place, Id direction, Id room) const
  {
    const Key key = this->Keys.Get(place);
    const auto reaches = [&](Id distance)
    { return distance <= room && this->Keys.Get(place + direction * distance) == key; };
    Id gone = 0;
    Id step = 1;
    for (; reaches(gone + step); step *= 2)
    {
      gone += step;
    }
    for (step /= 2; step > 0; step /= 2)
    {
      gone += reaches(gone + step) ? step : 0;
    }
    return place + direction * gone;
  }
};

/// The map of the first of each run of equal keys.
template <typename Key>
GatherMap UniqueByKey(Context& context, ReadPortal<Key> keys)
{
  const Runs<Key> runs{ keys };
  return CompactIf(context, keys.size(), [=] WINNOW_HD(Id place) { return runs.IsHead(place); });
}

/// For sorted keys, whose values are indices: queues firsts[value] = the first value of its run.
template <typename Key, typename Index>
void UniqueByKey(
  Context& context, ReadPortal<Key> keys, ReadPortal<Index> values, WritePortal<Index> firsts)
{
  detail::RequireSize(values.size(), keys.size(), "the values of UniqueByKey");
  const Runs<Key> runs{ keys };
  Schedule(context, keys.size(),
    [=] WINNOW_HD(Id place)
    {
      PrefetchPermuted(firsts.begin(), values, place);
      firsts.Set(values.Get(place), values.Get(runs.HeadOf(place)));
    });
}

/// For sorted keys: queues visit(span) for each run, in any order.
template <typename Key, typename Functor>
void ForEachRun(Context& context, ReadPortal<Key> keys, Functor visit)
{
  const Runs<Key> runs{ keys };
  Schedule(context, keys.size(),
    [=] WINNOW_HD(Id place)
    {
      if (runs.IsHead(place))
      {
        visit(Span{ place, runs.EndOf(place) });
      }
    });
}

WINNOW_NAMESPACE_END

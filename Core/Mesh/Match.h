// Finds the equal ones among any items. It sorts by a short hash, and compares each item with the
// first of its run. The few that differ from it have collided, and go round again with another
// hash. An Identity has Hash(id, seed) and AreEqual(first, second).
#pragma once

#include "Leaders.h"
#include "Runtime/Hash.h"
#include "Runtime/SortPairs.h"

#include <winnow/Ranges.h>
#include <winnow/primitives/UniqueByKey.h>

WINNOW_NAMESPACE_BEGIN

/// The items that a round works on, in id order.
template <typename Index>
struct Pending
{
  /// Empty in the first round, which has every item.
  ReadPortal<Index> Ids;
  Id Count;

  WINNOW_HD Id operator()(Id index) const
  {
    return this->Ids.size() == 0 ? index : static_cast<Id>(this->Ids.Get(index));
  }
};

/// Gives each pending item the first of its run, which the stable sort makes the lowest id.
template <typename Index, typename Identity>
void ProposeSurvivors(
  Context& context, Identity identity, Pending<Index> pending, Word seed, Buffer<Index>& survivors)
{
  constexpr int spareBits = 6;
  const int bits = std::min<int>(BitWidth(pending.Count) + spareBits, 8 * sizeof(Index));
  Buffer<Index> keyBuffer(context, pending.Count);
  Buffer<Index> idBuffer(context, pending.Count);
  const auto newKeys = keyBuffer.Writer();
  const auto newIds = idBuffer.Writer();
  Schedule(context, pending.Count,
    [=] WINNOW_HD(Id index)
    {
      const Id id = pending(index);
      newIds.Set(index, static_cast<Index>(id));
      newKeys.Set(index, static_cast<Index>(TopBits(identity.Hash(id, seed), bits)));
    });
  SortPairs(context, newKeys, newIds, 0, bits);
  context.Progress(0.4);

  // Only now, so that it can have the sort's scratch.
  if (survivors.size() == 0)
  {
    survivors = Buffer<Index>(context, pending.Count);
  }
  UniqueByKey(context, keyBuffer.Reader(), idBuffer.Reader(), survivors.Writer());
}

/// The pending items that differ from the survivor proposed for them. In id order, a mesh's
/// items and their survivors are close together in memory; in sorted order they are not.
template <typename Index, typename Identity>
Buffer<Index> FindCollided(
  Context& context, Identity identity, Pending<Index> pending, ReadPortal<Index> survivors)
{
  const GatherMap collided = CompactIf(context, pending.Count,
    [=] WINNOW_HD(Id index)
    {
      const Id id = pending(index);
      const auto survivor = static_cast<Id>(survivors.Get(id));
      return id != survivor && !identity.AreEqual(id, survivor);
    });
  Buffer<Index> ids(context, collided.Count);
  CopyMapped(context, Generated(pending.Count, pending), collided, ids);
  return ids;
}

/// Fills in the survivors of these items, or of the first `count` if none are listed.
template <typename Index, typename Identity>
void MatchInRounds(
  Context& context, Identity identity, Buffer<Index> ids, Id count, Buffer<Index>& survivors)
{
  for (Word seed = Mix(0, 1); count > 0; seed = Mix(seed, 1))
  {
    const Pending<Index> pending{ ids.Reader(), count };
    ProposeSurvivors(context, identity, pending, seed, survivors);
    ids = FindCollided(context, identity, pending, survivors.Reader());
    count = ids.size();
  }
}

#ifndef __CUDACC__
/// Empty if that would not pay.
template <typename Index, typename Identity>
Buffer<Index> MatchThroughLeaders(Context& context, Identity identity, Id count)
{
  Buffer<Index> survivors = FindLeaders<Index>(
    context, count, [=](Id id) { return identity.Hash(id, Mix(0, 1)); },
    [=](Id id, Id other) { return identity.AreEqual(id, other); });
  const GatherMap leading = MapOfLeaders(context, survivors.Reader());
  Buffer<Index> ids(context, leading.Count);
  CopyMapped(context, Counting<Index>(survivors.size()), leading, ids);
  MatchInRounds(context, identity, std::move(ids), leading.Count, survivors);
  const MapPortal leads(context, leading);
  Schedule(context, survivors.size(),
    [leads, output = survivors.Writer()](Id id)
    {
      if (!leads.Has(id))
      {
        output.Set(id, output.Get(output.Get(id)));
      }
    });
  return survivors;
}
#endif

/// For each item, the lowest id that is equal.
template <typename Index, typename Identity>
Buffer<Index> MatchBy(Context& context, Identity identity, Id count)
{
  Buffer<Index> survivors;
#ifndef __CUDACC__
  if (context.SharesHostMemory())
  {
    survivors = MatchThroughLeaders<Index>(context, identity, count);
  }
#endif
  MatchInRounds(context, identity, {}, survivors.size() > 0 ? 0 : count, survivors);
  return survivors;
}

WINNOW_NAMESPACE_END

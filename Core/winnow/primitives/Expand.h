// Count, scan, fill: the opposite of a compaction, in which each item makes any number of others.
#pragma once

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN

/// Where the outputs of each mapped item go. Items are known by their input id, and by their index
/// in the map's result.
class Expansion
{
public:
  Expansion(GatherMap items, Array offsets, Id total)
    : Items(std::move(items))
    , Offsets(std::move(offsets))
    , Total(total)
  {
  }

  /// Queues fill(input id, index, span of its outputs) for each item, in any order.
  template <typename Functor>
  void Fill(Context& context, Functor fill) const
  {
    ForEachMapped(
      context, this->Items, Filler<Functor>{ ReaderOf<Id>(context, this->Offsets), fill });
  }

  /// A list for each item, with room for its outputs as ids below `limit`.
  IdLists NewLists(Context& context, Id limit) const
  {
    return { this->Items.Count, 0, limit, Array::Allocate(context, IdTypeFor(limit), this->Total),
      this->Offsets, true };
  }

  GatherMap Items;
  /// An Id for each item, and then the total.
  Array Offsets;
  Id Total;

  template <typename Functor>
  struct Filler
  {
    ReadPortal<Id> Offsets;
    Functor Visit;
    WINNOW_HD void operator()(Id from, Id to) const
    {
      this->Visit(from, to, Span{ this->Offsets.Get(to), this->Offsets.Get(to + 1) });
    }
  };
};

/// countOf(input id) says how many outputs a mapped item has.
template <typename CountOf>
Expansion Expand(Context& context, const GatherMap& items, CountOf countOf)
{
  const Array offsets = Array::Allocate(context, ValueType::Int64, items.Count + 1);
  const auto counts = WriterOf<Id>(context, offsets);
  Schedule(context, 1, [=] WINNOW_HD(Id) { counts.Set(counts.size() - 1, 0); });
  ForEachMapped(context, items, [=] WINNOW_HD(Id from, Id to) { counts.Set(to, countOf(from)); });
  return { items, offsets, ScanExclusive(context, counts, counts) };
}

template <typename CountOf>
Expansion Expand(Context& context, Id count, CountOf countOf)
{
  return Expand(context, GatherMap::Identity(count), countOf);
}

WINNOW_NAMESPACE_END

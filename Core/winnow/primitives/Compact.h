// Stream compaction at one bit an item: flag, scan the counts of the words, then visit. Unlike
// CopyIf it allocates exactly, and answers "where does item i go?" with no id for each item.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Flags.h>

WINNOW_NAMESPACE_BEGIN

/// For a GatherMap that has flags, or is the identity.
class MapPortal
{
public:
  MapPortal(const Context& context, const GatherMap& map)
    : Flags(ReaderOf<Word>(context, map.Flags))
    , Starts(ReaderOf<Id>(context, map.Starts))
  {
    detail::RequireSize(map.Ids.Tuples, 0, "the list of ids of a map that must be in order");
  }

  WINNOW_HD bool Has(Id item) const
  {
    return this->Flags.size() == 0 || IsFlagged(this->Flags, item);
  }
  /// How many mapped items come before this one.
  WINNOW_HD Id NewId(Id item) const
  {
    if (this->Flags.size() == 0)
    {
      return item;
    }
    const Id word = WordOf(item);
    return this->Starts.Get(word) + PopCount(this->Flags.Get(word) & (FlagOf(item) - 1));
  }

private:
  ReadPortal<Word> Flags;
  ReadPortal<Id> Starts;
};

namespace detail
{

template <typename Functor>
struct VisitInOrder
{
  MapPortal Map;
  Functor Visit;
  WINNOW_HD void operator()(Id from) const { this->Visit(from, this->Map.NewId(from)); }
};

template <typename Functor>
struct VisitListed
{
  IdPortal Ids;
  bool IsIdentity;
  Functor Visit;
  WINNOW_HD void operator()(Id to) const
  {
    this->Visit(this->IsIdentity ? to : this->Ids.Get(to), to);
  }
};

template <typename In, typename Out>
struct CopyMapped
{
  In Input;
  Out Output;
  WINNOW_HD void operator()(Id from, Id to) const { this->Output[to] = this->Input[from]; }
};

}

/// New flags, with flag i = test(i).
template <typename Predicate>
Array FlagsWhere(Context& context, Id count, Predicate test)
{
  Buffer<Word> flags(context, WordCount(count));
  FlagIf(context, count, test, flags.Writer());
  return ArrayOf(context, flags);
}

/// New flags for `count` items, 64 at a time: word w = wordAt(w).
template <typename WordAt>
Array FlagWords(Context& context, Id count, WordAt wordAt)
{
  Buffer<Word> flags(context, WordCount(count));
  const auto output = flags.Writer();
  Schedule(context, flags.size(),
    [=] WINNOW_HD(Id word) { output.Set(word, wordAt(word) & LowBits(count - word * WordBits)); });
  return ArrayOf(context, flags);
}

/// The map of the items that satisfy `test`.
template <typename Predicate>
GatherMap CompactIf(Context& context, Id count, Predicate test)
{
  return Compact(context, FlagsWhere(context, count, test), count);
}

/// Queues functor(input id, result id) for each tuple of the map's result, in any order.
template <typename Functor>
void ForEachMapped(Context& context, const GatherMap& map, Functor functor)
{
  if (map.Flags)
  {
    ForEachFlagged(context, ReaderOf<Word>(context, map.Flags),
      detail::VisitInOrder<Functor>{ { context, map }, functor });
  }
  else
  {
    Schedule(
      context, map.Count, detail::VisitListed<Functor>{ { context, map.Ids }, !map.Ids, functor });
  }
}

/// Queues a copy of the mapped values of a range.
template <typename Input, typename Output>
void CopyMapped(Context& context, const Input& input, const GatherMap& map, const Output& output)
{
  detail::RequireSize(input.size(), map.SourceCount, "the input of CopyMapped");
  detail::RequireSize(output.size(), map.Count, "the output of CopyMapped");
  using Copier = detail::CopyMapped<decltype(input.begin()), decltype(output.begin())>;
  ForEachMapped(context, map, Copier{ input.begin(), output.begin() });
}

WINNOW_NAMESPACE_END

// GatherMap, Compact and MapPortal replace these.
#pragma once

#include <winnow/primitives/Flags.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN

/// Flags with, for each word, the number of flags before it.
struct RankPortal
{
  ReadPortal<Word> Flags;
  ReadPortal<Id> Starts;

  WINNOW_HD bool Has(Id item) const { return IsFlagged(this->Flags, item); }
  /// How many flagged items come before this one.
  WINNOW_HD Id Rank(Id item) const
  {
    const Id word = WordOf(item);
    return this->Starts.Get(word) + PopCount(this->Flags.Get(word) & (FlagOf(item) - 1));
  }
};

/// Flags that know their ranks.
class RankedFlags
{
public:
  RankedFlags(Context& context, Buffer<Word> flags)
    : Flags(std::move(flags))
    , Starts(context, this->Flags.size())
    , Total(ScanExclusive(
        context, Transformed(this->Flags.Reader(), detail::CountFlags{}), this->Starts.Writer()))
  {
  }

  /// The number of flagged items.
  Id Count() const { return this->Total; }
  RankPortal Reader() const { return { this->Flags.Reader(), this->Starts.Reader() }; }
  const Buffer<Word>& GetFlags() const { return this->Flags; }
  const Buffer<Id>& GetStarts() const { return this->Starts; }

private:
  Buffer<Word> Flags;
  Buffer<Id> Starts;
  Id Total;
};

WINNOW_NAMESPACE_END

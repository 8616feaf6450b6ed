// Cells as sets of points, which are equal whatever their order and their repeats.
#pragma once

#include "CellPortal.h"
#include "Runtime/Hash.h"

WINNOW_NAMESPACE_BEGIN

/// For cells with sorted corners.
struct CellIdentity
{
  CellPortal Cells;

  /// The cell's next point, which is taken off `entries` with its repeats; -1 at the end.
  WINNOW_HD Id Take(Span& entries) const
  {
    const IdPortal& ids = this->Cells.Corners.Ids;
    const Id id = entries.Size() > 0 ? ids.Get(entries.Begin) : -1;
    while (entries.Size() > 0 && ids.Get(entries.Begin) == id)
    {
      ++entries.Begin;
    }
    return id;
  }

  WINNOW_HD bool IsDegenerate(Id cell) const
  {
    Span entries = this->Cells.Corners.Entries(cell);
    Id last = 0;
    for (int needed = ShapeOf(this->Cells.TypeOf(cell)).Dimension; needed >= 0; --needed)
    {
      last = this->Take(entries);
    }
    return last < 0 && !this->Cells.IsHidden(cell);
  }

  WINNOW_HD Word Hash(Id cell, Word seed) const
  {
    Word hash = Mix(seed, static_cast<Word>(this->Cells.TypeOf(cell)));
    for (Span entries = this->Cells.Corners.Entries(cell); entries.Size() > 0;)
    {
      hash = Mix(hash, this->Take(entries));
    }
    return this->Cells.IsHidden(cell) ? Mix(hash, ~cell) : hash;
  }

  WINNOW_HD bool AreEqual(Id a, Id b) const
  {
    Span first = this->Cells.Corners.Entries(a);
    Span second = this->Cells.Corners.Entries(b);
    bool equal = this->Cells.TypeOf(a) == this->Cells.TypeOf(b) && !this->Cells.IsHidden(a) &&
      !this->Cells.IsHidden(b);
    while (equal && first.Size() + second.Size() > 0)
    {
      equal = this->Take(first) == this->Take(second);
    }
    return equal;
  }
};

/// Each list's ids, or their survivors if those are given, ascending.
IdLists SortLists(Context& context, const IdLists& corners, const Array& survivors = {});

/// For each cell, the first that is equal.
Array FindLowestTwins(Context& context, CellIdentity identity, Id count);

/// For each list, the first with the same set of ids.
Array MatchSets(Context& context, const IdLists& lists);

WINNOW_NAMESPACE_END

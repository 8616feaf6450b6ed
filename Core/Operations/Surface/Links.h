// The links of Neighbours. Equal faces form a ring, in rising order of their names.
#pragma once

#include "Mesh/Faces.h"

#include <winnow/operations/Surface.h>
#include <winnow/primitives/Flags.h>

WINNOW_NAMESPACE_BEGIN

class LinkPortal
{
public:
  LinkPortal(const Context& context, const Neighbours& neighbours)
    : Links(context, neighbours.Links)
    , NumberBits(neighbours.NumberBits)
  {
  }

  WINNOW_HD Id CountOf(Id cell) const { return this->Links.Entries(cell).Size(); }
  WINNOW_HD Id NameOf(Id cell, Id number) const { return cell << this->NumberBits | number; }
  WINNOW_HD Id CellOf(Id face) const { return face >> this->NumberBits; }
  WINNOW_HD Id NumberOf(Id face) const { return face & ((Id{ 1 } << this->NumberBits) - 1); }

  /// `crowded` says that the ring has more than two faces, which spares the others a walk.
  WINNOW_HD static Id LinkTo(Id next, bool crowded) { return 2 * next + (crowded ? 1 : 0); }
  WINNOW_HD void Set(Id face, Id next, bool crowded) const
  {
    this->Links.Ids.Set(this->EntryOf(face), LinkTo(next, crowded));
  }

  WINNOW_HD void Prefetch(Id face) const { this->Links.Ids.Prefetch(this->EntryOf(face)); }

  /// The two sides of a face, or one face twice.
  WINNOW_HD void Pair(Id first, Id second) const
  {
    this->Set(first, second, false);
    this->Set(second, first, false);
  }
  WINNOW_HD Id NextAt(Id entry) const { return this->Links.Ids.Get(entry) >> 1; }

  /// For a present cell: calls visit(number) for each face that is external.
  template <typename Visit>
  WINNOW_HD void ForEachExternal(Id cell, ReadPortal<Word> present, const Visit& visit) const
  {
    const Span entries = this->Links.Entries(cell);
    for (Id number = 0; number < entries.Size(); ++number)
    {
      const Id link = this->Links.Ids.Get(entries.Begin + number);
      if (this->IsExternal(this->NameOf(cell, number), link, present))
      {
        visit(number);
      }
    }
  }

  /// Whether it has faces, each paired with one of another present cell. It is true of most cells,
  /// and takes no branch for each face.
  WINNOW_HD bool IsEnclosed(Id cell, ReadPortal<Word> present) const
  {
    const Span entries = this->Links.Entries(cell);
    Word enclosed = entries.Size() > 0 ? 1 : 0;
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      const Id link = this->Links.Ids.Get(entry);
      const Id other = this->CellOf(link >> 1);
      enclosed &= ~link & (other != cell ? 1 : 0) & (IsFlagged(present, other) ? 1 : 0);
    }
    return enclosed != 0;
  }

  WINNOW_HD Id EntryOf(Id face) const
  {
    return this->Links.Entries(this->CellOf(face)).Begin + this->NumberOf(face);
  }

private:
  /// Equal faces cancel in pairs, and of an odd number the last stays. It alone walks the whole
  /// ring, so the time is linear.
  WINNOW_HD bool IsExternal(Id face, Id link, ReadPortal<Word> present) const
  {
    Id next = link >> 1;
    if ((link & 1) == 0)
    {
      return next == face || !IsFlagged(present, this->CellOf(next));
    }
    bool odd = true;
    for (; next != face; next = this->NextAt(this->EntryOf(next)))
    {
      if (IsFlagged(present, this->CellOf(next)))
      {
        if (next > face)
        {
          return false;
        }
        odd = !odd;
      }
    }
    return odd;
  }

  IdListPortal Links;
  int NumberBits;
};

WINNOW_NAMESPACE_END

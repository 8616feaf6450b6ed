// Union-find for many threads at once. A root only ever hangs under a lower one, so each tree ends
// at its lowest node, whatever the order of the work.
#pragma once

#include <winnow/Portal.h>
#include <winnow/primitives/Atomic.h>

WINNOW_NAMESPACE_BEGIN

struct Forest
{
  /// Each node starts as its own parent.
  WritePortal<Id> Parents;

  /// Halves the path on the way, which keeps a long chain near linear.
  WINNOW_HD Id Find(Id node) const
  {
    Id* parents = this->Parents.begin();
    for (Id parent = AtomicLoad(parents + node); parent != node;
      parent = AtomicLoad(parents + node))
    {
      const Id above = AtomicLoad(parents + parent);
      if (above == parent)
      {
        return parent;
      }
      AtomicStore(parents + node, above);
      node = above;
    }
    return node;
  }

  /// Returns a node of the joined tree that is at or near its root.
  WINNOW_HD Id Join(Id first, Id second) const
  {
    while (true)
    {
      const Id a = this->Find(first);
      const Id b = this->Find(second);
      first = a < b ? a : b;
      second = a < b ? b : a;
      if (a == b || AtomicCompareAndSwap(this->Parents.begin() + second, second, first) == second)
      {
        return first;
      }
    }
  }
};

WINNOW_NAMESPACE_END

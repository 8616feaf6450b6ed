// Union-find for many threads at once. A root only ever hangs under a lower one, so each tree ends
// at its lowest node, whatever the order of the work.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Atomic.h>

WINNOW_NAMESPACE_BEGIN

class Forest
{
public:
  /// Ids of 32 or 64 bits. Each node starts as its own parent.
  Forest(const Context& context, const Array& parents)
    : Narrow(SizeOf(parents.Type) < 8 ? RequireOn(context, parents).Data<std::int32_t>() : nullptr)
    , Wide(RequireOn(context, parents).Data<Id>())
  {
  }

  WINNOW_HD Id Find(Id node) const
  {
    return this->Narrow ? FindIn(this->Narrow, node) : FindIn(this->Wide, node);
  }

  /// Returns a node of the joined tree that is at or near its root.
  WINNOW_HD Id Join(Id first, Id second) const
  {
    return this->Narrow ? JoinIn(this->Narrow, first, second) : JoinIn(this->Wide, first, second);
  }

private:
  /// Halves the path on the way, which keeps a long chain near linear.
  template <typename T>
  WINNOW_HD static Id FindIn(T* parents, Id node)
  {
    // A root and its children, which are most nodes, take the same branch.
    T parent = AtomicLoad(parents + node);
    for (T above = AtomicLoad(parents + parent); above != parent;
      above = AtomicLoad(parents + parent))
    {
      AtomicStore(parents + node, above);
      node = above;
      parent = AtomicLoad(parents + node);
    }
    return parent;
  }

  template <typename T>
  WINNOW_HD static Id JoinIn(T* parents, Id first, Id second)
  {
    while (true)
    {
      const auto a = static_cast<T>(FindIn(parents, first));
      const auto b = static_cast<T>(FindIn(parents, second));
      const T low = a < b ? a : b;
      const T high = a < b ? b : a;
      if (a == b || AtomicCompareAndSwap(parents + high, high, low) == high)
      {
        return low;
      }
      first = low;
      second = high;
    }
  }

  std::int32_t* Narrow;
  Id* Wide;
};

/// The parents of a forest in which each node is alone.
Array PlantForest(Context& context, Id count);

struct Trees
{
  GatherMap Roots;
  /// For each node: the number of its tree, in 32 bits where that fits.
  Array Numbers;
};

/// Trees count from `first`, by their lowest node.
Trees NumberTrees(Context& context, const Array& parents, Id first);

WINNOW_NAMESPACE_END

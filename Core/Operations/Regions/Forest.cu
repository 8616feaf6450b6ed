#include "Forest.h"

#include "Runtime/Environment.h"

#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN

Array PlantForest(Context& context, Id count)
{
  Array parents =
    Array::Allocate(context, NeedsWideIds(count) ? ValueType::Int64 : ValueType::Int32, count);
  const IdPortal output(context, parents);
  Schedule(context, count, [=] WINNOW_HD(Id node) { output.Set(node, node); });
  return parents;
}

Trees NumberTrees(Context& context, const Array& parents, Id first)
{
  const IdPortal parentOf(context, parents);
  const GatherMap roots = CompactIf(
    context, parents.Tuples, [=] WINNOW_HD(Id node) { return parentOf.Get(node) == node; });
  const Array numbers = Array::Allocate(
    context, first + roots.Count > INT32_MAX ? ValueType::Int64 : ValueType::Int32, parents.Tuples);
  const IdPortal output(context, numbers);
  const MapPortal ofRoot(context, roots);
  const Forest forest(context, parents);
  Schedule(context, parents.Tuples,
    [=] WINNOW_HD(Id node) { output.Set(node, first + ofRoot.NewId(forest.Find(node))); });
  return { roots, numbers };
}

WINNOW_NAMESPACE_END

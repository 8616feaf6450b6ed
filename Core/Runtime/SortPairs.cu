#include "SortPairs.h"

#include <winnow/primitives/Sort.h>

WINNOW_NAMESPACE_BEGIN

template <typename T>
void SortPairs(Context& context, WritePortal<T> keys, WritePortal<T> values, int low, int high)
{
  SortByKey(context, keys, values, KeyBits{ low, high });
}

template void SortPairs(Context&, WritePortal<std::uint32_t>, WritePortal<std::uint32_t>, int, int);
template void SortPairs(Context&, WritePortal<Word>, WritePortal<Word>, int, int);

WINNOW_NAMESPACE_END

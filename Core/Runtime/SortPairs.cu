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

void SortKeys(Context& context, WritePortal<Word> keys, int bits)
{
  detail::RadixSort(context, keys.begin(), static_cast<void*>(nullptr), keys.size(), { 0, bits });
}

WINNOW_NAMESPACE_END

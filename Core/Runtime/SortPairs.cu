#include "SortPairs.h"

#include <winnow/primitives/Sort.h>

WINNOW_NAMESPACE_BEGIN

void SortPairs(Context& context, WritePortal<std::uint32_t> keys, WritePortal<std::uint32_t> values,
  int low, int high)
{
  SortByKey(context, keys, values, KeyBits{ low, high });
}

void SortPairs(
  Context& context, WritePortal<Word> keys, WritePortal<Word> values, int low, int high)
{
  SortByKey(context, keys, values, KeyBits{ low, high });
}

WINNOW_NAMESPACE_END

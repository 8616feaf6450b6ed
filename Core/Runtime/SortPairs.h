// The two radix sorts that the algorithms use, compiled once since they are slow to compile.
#pragma once

#include <winnow/Buffer.h>

WINNOW_NAMESPACE_BEGIN

/// SortByKey on the bits from `low` up to `high`.
void SortPairs(Context& context, WritePortal<std::uint32_t> keys, WritePortal<std::uint32_t> values,
  int low, int high);
void SortPairs(
  Context& context, WritePortal<Word> keys, WritePortal<Word> values, int low, int high);

WINNOW_NAMESPACE_END

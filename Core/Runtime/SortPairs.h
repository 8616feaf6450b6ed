// The radix sorts that the algorithms use, compiled once since they are slow to compile.
#pragma once

#include <winnow/Buffer.h>

WINNOW_NAMESPACE_BEGIN

/// SortByKey on the bits from `low` up to `high`. T is std::uint32_t or Word.
template <typename T>
void SortPairs(Context& context, WritePortal<T> keys, WritePortal<T> values, int low, int high);
/// Keys alone, which are all below 2^bits.
void SortKeys(Context& context, WritePortal<Word> keys, int bits);

WINNOW_NAMESPACE_END

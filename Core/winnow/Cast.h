// Host arrays in another value type, and whether that loses anything.
#pragma once

#include <winnow/Array.h>

namespace winnow
{

/// A new packed array. Unlike Convert, it does not go through double, and the values must be within
/// the type's range.
WINNOW_CORE_EXPORT Array Cast(const Array& array, ValueType type);
/// Whether the type has each of the values exactly.
WINNOW_CORE_EXPORT bool Holds(ValueType type, const Array& array);

}

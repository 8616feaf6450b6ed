// The array that operations take and give: a cheap handle that knows its type, its shape and where
// it lives. Copies of it share their values.
#pragma once

#include <winnow/Context.h>
#include <winnow/HostBuffer.h>
#include <winnow/ValueType.h>

#include <memory>
#include <vector>

namespace winnow
{

class CacheEntry;
class Recipe;

struct WINNOW_CORE_EXPORT Array
{
  /// Interleaved host values, which must outlive the array.
  template <typename T>
  static Array Of(const T* values, Id tuples, int components = 1)
  {
    return { ValueTypeOf<T>(), tuples, components, components, values, {}, Location::Host, {}, {} };
  }
  /// Uninitialised and interleaved: on the host, or where the context works.
  static Array Allocate(ValueType type, Id tuples, int components = 1);
  static Array Allocate(Context& context, ValueType type, Id tuples, int components = 1);

  /// False for an optional array that is not there.
  explicit operator bool() const { return this->Components > 0; }
  Id TupleBytes() const { return this->Components * SizeOf(this->Type); }
  Id Bytes() const { return this->Tuples * this->TupleBytes(); }
  /// Whether the values form one block with no gaps.
  bool IsPacked() const
  {
    return !this->Columns && !this->Made && this->Stride == this->Components;
  }

  /// These share the values, but not the cache entry.
  Array Slice(Span tuples) const;
  Array Component(int component) const;

  /// The values of a packed array, to read or, if it is new, to fill.
  template <typename T>
  T* Data() const
  {
    return static_cast<T*>(const_cast<void*>(this->First));
  }
  /// These two read a host array. IdAt takes packed 32-bit or 64-bit ids.
  template <typename T>
  T Get(Id tuple, int component = 0) const
  {
    const T* column = this->Columns ? static_cast<const T*>((*this->Columns)[component])
                                    : this->Data<T>() + component;
    return column[tuple * this->Stride];
  }
  Id IdAt(Id index) const
  {
    return this->Type >= ValueType::Int64 ? this->Data<Id>()[index]
                                          : this->Data<std::int32_t>()[index];
  }

  ValueType Type = ValueType::Float64;
  Id Tuples = 0;
  int Components = 0;
  /// Values from one tuple to the next.
  Id Stride = 1;
  const void* First = nullptr;
  /// For a host array that stores its components apart: the first value of each.
  std::shared_ptr<const std::vector<const void*>> Columns;
  Location Where = Location::Host;
  /// Optional: keeps the values alive.
  std::shared_ptr<const void> Owner;
  /// Optional, for a host array: where Upload looks for a device copy, and leaves one.
  std::shared_ptr<CacheEntry> Entry;
  /// For an array that is Unmade: how to make it, and the recipe's tuple at which it begins.
  std::shared_ptr<const Recipe> Made{};
  Id FirstMade = 0;
};

/// Uninitialised ids below `limit`: of 64 bits on the host, and on a device of 32 where they fit.
WINNOW_CORE_EXPORT Array AllocateIds(Context& context, Id count, Id limit);

/// Int32 if ids below `limit` fit it, or else Int64.
WINNOW_CORE_EXPORT ValueType IdTypeFor(Id limit);

/// On the host: 0, step, 2 step, ...
WINNOW_CORE_EXPORT Array Sequence(Id count, Id step, ValueType type = ValueType::Int64);

/// A host array's values in a new packed one. A real number beyond an integer type's range becomes
/// the nearest that it holds, and NaN becomes 0.
WINNOW_CORE_EXPORT Array Cast(const Array& array, ValueType type);
/// Whether the type has each of the values exactly.
WINNOW_CORE_EXPORT bool Holds(ValueType type, const Array& array);

/// The same as packed T. It is the array itself if it can be.
template <typename T>
Array Convert(const Array& array)
{
  return array.Type == ValueTypeOf<T>() && array.IsPacked() ? array : Cast(array, ValueTypeOf<T>());
}

/// These throw InvalidInput unless the array has this shape, or is where the context works.
WINNOW_CORE_EXPORT void RequireShape(
  const Array& array, Id tuples, int components, const char* what);
WINNOW_CORE_EXPORT const Array& RequireOn(const Context& context, const Array& array);

}

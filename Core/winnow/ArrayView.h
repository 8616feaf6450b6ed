// Host arrays as Core sees them: described, never owned or written.
#pragma once

#include <winnow/Residence.h>
#include <winnow/Types.h>

#include <memory>
#include <type_traits>
#include <vector>

namespace winnow
{

enum class ValueType : std::uint8_t
{
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float32,
  Float64
};

template <typename T>
constexpr ValueType ValueTypeOf()
{
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? ValueType::Float32 : ValueType::Float64;
  }
  else
  {
    constexpr int doublings = (sizeof(T) >= 2) + (sizeof(T) >= 4) + (sizeof(T) >= 8);
    return static_cast<ValueType>(2 * doublings + (std::is_signed_v<T> ? 0 : 1));
  }
}

/// Returns call(T{}) for the C++ type T that `type` names.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <typename Call>
WINNOW_HD auto Dispatch(ValueType type, const Call& call)
{
  // NOLINTBEGIN(bugprone-branch-clone): the types differ.
  switch (type)
  {
    case ValueType::Int8:
      return call(std::int8_t{});
    case ValueType::UInt8:
      return call(std::uint8_t{});
    case ValueType::Int16:
      return call(std::int16_t{});
    case ValueType::UInt16:
      return call(std::uint16_t{});
    case ValueType::Int32:
      return call(std::int32_t{});
    case ValueType::UInt32:
      return call(std::uint32_t{});
    case ValueType::Int64:
      return call(std::int64_t{});
    case ValueType::UInt64:
      return call(std::uint64_t{});
    case ValueType::Float32:
      return call(float{});
    default:
      return call(double{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

inline Id SizeOf(ValueType type)
{
  return Dispatch(type, [](auto value) { return Id{ sizeof(value) }; });
}

WINNOW_HD inline bool IsFloatingPoint(ValueType type)
{
  return type == ValueType::Float32 || type == ValueType::Float64;
}

struct ArrayOrigin;

struct ArrayView
{
  ValueType Type = ValueType::Float64;
  Id Tuples = 0;
  /// The first value of each component. This covers interleaved and per-component storage.
  std::vector<const void*> Columns;
  /// Values from one tuple to the next.
  Id Stride = 1;
  /// Optional: where a device copy is looked for and left.
  std::shared_ptr<Residence> Home;
  /// Optional: how to make the device copy without sending these values.
  std::shared_ptr<const ArrayOrigin> Origin;
  /// Optional: keeps the values alive.
  std::shared_ptr<const void> Owner;

  int Components() const { return static_cast<int>(this->Columns.size()); }
  Id TupleBytes() const { return this->Components() * SizeOf(this->Type); }

  /// Whether the components of a tuple follow each other.
  bool IsInterleaved() const
  {
    for (int component = 1; component < this->Components(); ++component)
    {
      if (this->Columns[component] !=
        static_cast<const char*>(this->Columns[0]) + component * SizeOf(this->Type))
      {
        return false;
      }
    }
    return true;
  }
  /// Whether the values form one block with no gaps.
  bool IsPacked() const { return this->Stride == this->Components() && this->IsInterleaved(); }

  template <typename T>
  T Get(Id tuple, int component = 0) const
  {
    return static_cast<const T*>(this->Columns[component])[tuple * this->Stride];
  }
};

/// The array is the tuples of Source that a Selection, at home in Selected, kept.
struct ArrayOrigin
{
  ArrayView Source;
  std::shared_ptr<Residence> Selected;
};

template <typename T>
ArrayView InterleavedView(const T* values, Id tuples, int components = 1)
{
  ArrayView view;
  view.Type = ValueTypeOf<T>();
  view.Tuples = tuples;
  view.Stride = components;
  for (int component = 0; component < components; ++component)
  {
    view.Columns.push_back(values ? values + component : nullptr);
  }
  return view;
}

/// One number a tuple: the array's only component, or the magnitude of all.
struct Scalars
{
  ArrayView Array;
  bool Magnitude = false;
};

}

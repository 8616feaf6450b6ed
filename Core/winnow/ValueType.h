// The types of values that arrays hold, named at run time.
#pragma once

#include <winnow/Types.h>

#include <type_traits>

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

}

// The usual operators and comparators, for host and device.
#pragma once

#include <winnow/Types.h>

#include <type_traits>

namespace winnow
{

/// Derive an operator from this if op(a, b) equals op(b, a): Reduce is then faster on the GPU.
struct Commutative
{
};

struct Plus : Commutative
{
  template <typename A, typename B>
  WINNOW_HD std::common_type_t<A, B> operator()(const A& a, const B& b) const
  {
    return a + b;
  }
};

struct Minimum : Commutative
{
  template <typename A, typename B>
  WINNOW_HD std::common_type_t<A, B> operator()(const A& a, const B& b) const
  {
    return b < a ? b : a;
  }
};

struct Maximum : Commutative
{
  template <typename A, typename B>
  WINNOW_HD std::common_type_t<A, B> operator()(const A& a, const B& b) const
  {
    return a < b ? b : a;
  }
};

struct Less
{
  template <typename A, typename B>
  WINNOW_HD bool operator()(const A& a, const B& b) const
  {
    return a < b;
  }
};

struct Equal
{
  template <typename A, typename B>
  WINNOW_HD bool operator()(const A& a, const B& b) const
  {
    return a == b;
  }
};

struct NonZero
{
  template <typename T>
  WINNOW_HD bool operator()(const T& value) const
  {
    return value != T{};
  }
};

template <typename To>
struct ConvertTo
{
  template <typename From>
  WINNOW_HD To operator()(const From& value) const
  {
    return static_cast<To>(value);
  }
};

}

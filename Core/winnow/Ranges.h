// Inputs that need no storage. A range is anything with begin() and size(): a portal, a Buffer, or
// one of these.
#pragma once

#include <winnow/Compilation.h>

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <type_traits>
#include <utility>

WINNOW_NAMESPACE_BEGIN

template <typename Iterator>
class Range
{
public:
  Range(Iterator first, Id count)
    : First(first)
    , Count(count)
  {
  }

  Id size() const { return this->Count; }
  Iterator begin() const { return this->First; }
  Iterator end() const { return this->First + this->Count; }

private:
  Iterator First;
  Id Count;
};

template <typename AnyRange>
using ValueOf = std::remove_cv_t<
  typename std::iterator_traits<decltype(std::declval<const AnyRange&>().begin())>::value_type>;

/// first, first + 1, ...
template <typename T = Id>
auto Counting(Id count, T first = T{})
{
  using Iterator = thrust::counting_iterator<T, thrust::use_default, thrust::use_default, Id>;
  return Range(Iterator(first), count);
}

template <typename T>
auto Constant(T value, Id count)
{
  return Range(thrust::constant_iterator<T, Id>(value), count);
}

/// function(input[0]), function(input[1]), ...
template <typename Input, typename Function>
auto Transformed(const Input& input, Function function)
{
  return Range(thrust::make_transform_iterator(input.begin(), function), input.size());
}

/// function(0), function(1), ...
template <typename Function>
auto Generated(Id count, Function function)
{
  return Transformed(Counting(count), function);
}

/// values[indices[0]], values[indices[1]], ...; writable if `values` is.
template <typename Values, typename Indices>
auto Permuted(const Values& values, const Indices& indices)
{
  return Range(thrust::make_permutation_iterator(values.begin(), indices.begin()), indices.size());
}

/// An output that keeps nothing.
inline auto Discarded(Id count)
{
  return Range(thrust::make_discard_iterator(), count);
}

WINNOW_NAMESPACE_END

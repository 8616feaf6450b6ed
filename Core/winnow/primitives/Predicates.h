// Questions about a whole range.
#pragma once

#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN

namespace detail
{

template <typename Predicate>
struct AsFlag
{
  Predicate Test;
  template <typename T>
  WINNOW_HD int operator()(const T& value) const
  {
    return this->Test(value) ? 1 : 0;
  }
};

template <typename Values, typename Heads, typename Compare>
struct InOrderWithNext
{
  Values Value;
  Heads Head;
  Compare IsLess;
  WINNOW_HD bool operator()(Id index) const
  {
    return this->Head[index + 1] || !this->IsLess(this->Value[index + 1], this->Value[index]);
  }
};

}

template <typename Input, typename Predicate = NonZero>
bool Any(Context& context, const Input& input, Predicate test = {})
{
  return Reduce(context, Transformed(input, detail::AsFlag<Predicate>{ test }), 0, Maximum{}) != 0;
}

template <typename Input, typename Predicate = NonZero>
bool All(Context& context, const Input& input, Predicate test = {})
{
  return Reduce(context, Transformed(input, detail::AsFlag<Predicate>{ test }), 1, Minimum{}) != 0;
}

/// Whether each segment is sorted. A segment starts wherever `heads` is not zero.
template <typename Input, typename Heads, typename Compare = Less>
bool IsSegmentSorted(Context& context, const Input& input, const Heads& heads, Compare less = {})
{
  detail::RequireSize(heads.size(), input.size(), "the head flags of IsSegmentSorted");
  using InOrder =
    detail::InOrderWithNext<decltype(input.begin()), decltype(heads.begin()), Compare>;
  const Id pairs = std::max<Id>(input.size() - 1, 0);
  return All(context, Counting(pairs), InOrder{ input.begin(), heads.begin(), less });
}

template <typename Input, typename Compare = Less>
bool IsSorted(Context& context, const Input& input, Compare less = {})
{
  return IsSegmentSorted(context, input, Constant(false, input.size()), less);
}

WINNOW_NAMESPACE_END

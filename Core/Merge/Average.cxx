#include <winnow/HostParallel.h>
#include <winnow/operations/Merge.h>

#include <limits>
#include <type_traits>

namespace winnow
{
namespace
{

template <typename T>
T Mean(const Array& array, int component, const Id* members, Id count)
{
  // Wide enough that integer sums are exact and floating-point ones cannot overflow.
  __extension__ using Sum = std::conditional_t<std::is_integral_v<T>, __int128, long double>;
  Sum sum = array.Get<T>(members[0], component); // NOLINT(bugprone-signed-char-misuse): a number
  for (Id member = 1; member < count; ++member)
  {
    sum += array.Get<T>(members[member], component);
  }
  if constexpr (std::is_integral_v<T>)
  {
    sum += sum < 0 ? -(count / 2) : count / 2;
  }
  return static_cast<T>(sum / count);
}

template <typename T>
T WeightedMean(
  const Array& array, int component, const Id* members, Id count, const double* weights)
{
  long double sum = 0;
  long double total = 0;
  for (const Id* member = members; member < members + count; ++member)
  {
    // A point without weight has no say, not even if its value is NaN.
    if (const long double weight = weights[*member]; weight > 0)
    {
      sum += weight * array.Get<T>(*member, component);
      total += weight;
    }
  }
  if (count == 1 || total == 0 || std::isinf(total))
  {
    return Mean<T>(array, component, members, count);
  }
  if constexpr (std::is_integral_v<T>)
  {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(
      std::clamp<long double>(std::round(sum / total), Limits::min(), Limits::max()));
  }
  return static_cast<T>(sum / total);
}

}

Array Average(const Array& array, const IdLists& groups, const Array& weights)
{
  Array output = Array::Allocate(array.Type, groups.Count, array.Components);
  Dispatch(array.Type,
    [&](auto value)
    {
      using T = decltype(value);
      ForEachIndex(groups.Count,
        [&, means = output.Data<T>(), components = array.Components](Id group)
        {
          const Id* members = groups.Ids.Data<Id>() + groups.OffsetOf(group);
          const Id count = groups.OffsetOf(group + 1) - groups.OffsetOf(group);
          for (int component = 0; component < components; ++component)
          {
            means[group * components + component] = weights
              ? WeightedMean<T>(array, component, members, count, weights.Data<double>())
              : Mean<T>(array, component, members, count);
          }
        });
    });
  return output;
}

Array TotalWeights(const IdLists& groups, const Array& weights)
{
  Array totals = Array::Allocate(ValueType::Float64, groups.Count);
  ForEachIndex(groups.Count,
    [&](Id group)
    {
      double total = 0;
      for (Id entry = groups.OffsetOf(group); entry < groups.OffsetOf(group + 1); ++entry)
      {
        total += weights ? weights.Get<double>(groups.Ids.IdAt(entry)) : 1;
      }
      totals.Data<double>()[group] = total;
    });
  return totals;
}

}

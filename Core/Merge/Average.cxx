#include <winnow/HostParallel.h>
#include <winnow/operations/Merge.h>

#include <cmath>
#include <limits>
#include <type_traits>

namespace winnow
{
namespace
{

template <typename T, typename Index>
T Mean(const Array& array, int component, const Index* members, Id count)
{
  if constexpr (std::is_same_v<T, double>)
  {
    // Close values, the usual case, need no long double: their gaps are exact.
    const double first = array.Get<T>(members[0], component);
    double gaps = 0;
    for (Id member = 1; member < count; ++member)
    {
      gaps += array.Get<T>(members[member], component) - first;
    }
    if (gaps == 0 ? std::isfinite(first) : std::fabs(gaps) < std::fabs(first))
    {
      return gaps == 0 ? first : first + gaps / static_cast<double>(count);
    }
  }
  // Wide enough that integer sums are exact and floating-point ones cannot overflow.
  __extension__ using Sum = std::conditional_t<std::is_integral_v<T>, __int128,
    std::conditional_t<sizeof(T) == sizeof(float), double, long double>>;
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

template <typename T, typename Index>
T WeightedMean(
  const Array& array, int component, const Index* members, Id count, const double* weights)
{
  long double sum = 0;
  long double total = 0;
  for (const Index* member = members; member < members + count; ++member)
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

template <typename T, typename Index>
void AverageGroups(const Array& values, const IdLists& groups, const Array& weights, T* means)
{
  ForEachSpan(groups.Count, LightGrain / 16,
    [&](Span span)
    {
      // A copy cannot alias the output, so its fields stay in registers.
      const Array array = values.Slice({ 0, values.Tuples });
      for (Id group = span.Begin; group < span.End; ++group)
      {
        const Index* members = groups.Ids.Data<Index>() + groups.OffsetOf(group);
        const Id count = groups.OffsetOf(group + 1) - groups.OffsetOf(group);
        for (int component = 0; component < array.Components; ++component)
        {
          means[group * array.Components + component] = weights
            ? WeightedMean<T>(array, component, members, count, weights.Data<double>())
            : Mean<T>(array, component, members, count);
        }
      }
    });
}

}

Array Average(const Array& array, const IdLists& groups, const Array& weights)
{
  Array output = Array::Allocate(array.Type, groups.Count, array.Components);
  Dispatch(array.Type,
    [&](auto zero)
    {
      using T = decltype(zero);
      const bool isWide = groups.Ids.TupleBytes() == sizeof(Id);
      (isWide ? AverageGroups<T, Id> : AverageGroups<T, std::int32_t>)(array, groups, weights,
        output.Data<T>());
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

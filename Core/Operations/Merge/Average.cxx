#include <winnow/HostParallel.h>
#include <winnow/operations/Merge.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>

namespace winnow
{
namespace
{

/// Shewchuk's sum, whose parts keep every bit that an addition would round away.
class ExactSum
{
public:
  void Add(long double term)
  {
    std::size_t kept = 0;
    for (const long double part : this->Parts)
    {
      const long double sum = term + part;
      const long double taken = sum - term;
      const long double lost = (term - (sum - taken)) + (part - taken);
      this->Parts[kept] = lost;
      kept += lost != 0 ? 1 : 0;
      term = sum;
    }
    this->Parts.resize(kept);
    this->Parts.push_back(term);
  }
  long double Total() const
  {
    return std::accumulate(this->Parts.begin(), this->Parts.end(), 0.0L);
  }

private:
  std::vector<long double> Parts;
};

/// Whether a sum is so small beside its terms that their rounding could show in the mean.
template <typename Real>
bool Cancels(Real sum, Real sumOfSizes)
{
  return 256 * std::fabs(sum) < sumOfSizes;
}

template <typename T, typename Index>
long double SumExactly(
  const Array& array, int component, const Index* members, Id count, const double* weights)
{
  ExactSum sum;
  for (const Index* member = members; member < members + count; ++member)
  {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a number
    const long double value = array.Get<T>(*member, component);
    if (!weights)
    {
      sum.Add(value);
    }
    else if (const long double weight = weights[*member]; weight > 0)
    {
      sum.Add(weight * value);
      sum.Add(std::fma(weight, value, -(weight * value)));
    }
  }
  return sum.Total();
}

template <typename T, typename Index>
T IntegerMean(const Array& array, int component, const Index* members, Id count)
{
  __extension__ __int128 sum = 0;
  for (Id member = 0; member < count; ++member)
  {
    sum += array.Get<T>(members[member], component);
  }
  return static_cast<T>((sum + (sum < 0 ? -(count / 2) : count / 2)) / count);
}

template <typename T, typename Index>
T RealMean(const Array& array, int component, const Index* members, Id count)
{
  const T first = array.Get<T>(members[0], component);
  if constexpr (std::is_same_v<T, double>)
  {
    // Close values, the usual case, need no long double: their gaps are exact.
    double gaps = 0;
    double spread = 0;
    for (Id member = 1; member < count; ++member)
    {
      const double gap = array.Get<T>(members[member], component) - first;
      gaps += gap;
      spread += std::fabs(gap);
    }
    if (spread == 0 ? std::isfinite(first) : spread < std::fabs(first))
    {
      return gaps == 0 ? first : first + gaps / static_cast<double>(count);
    }
  }
  // Wide enough that it cannot overflow.
  using Sum = std::conditional_t<std::is_same_v<T, float>, double, long double>;
  Sum sum = first;
  Sum sizes = std::fabs(sum);
  for (Id member = 1; member < count; ++member)
  {
    const Sum value = array.Get<T>(members[member], component);
    sum += value;
    sizes += std::fabs(value);
  }
  if (count > 2 && Cancels(sum, sizes))
  {
    sum = static_cast<Sum>(SumExactly<T>(array, component, members, count, nullptr));
  }
  return static_cast<T>(sum / static_cast<Sum>(count));
}

template <typename T, typename Index>
T Mean(const Array& array, int component, const Index* members, Id count)
{
  if constexpr (std::is_integral_v<T>)
  {
    return IntegerMean<T>(array, component, members, count);
  }
  else
  {
    return RealMean<T>(array, component, members, count);
  }
}

template <typename T, typename Index>
T WeightedMean(
  const Array& array, int component, const Index* members, Id count, const double* weights)
{
  long double sum = 0;
  long double sizes = 0;
  long double total = 0;
  for (const Index* member = members; member < members + count; ++member)
  {
    // A point without weight has no say, not even if its value is NaN.
    if (const long double weight = weights[*member]; weight > 0)
    {
      const long double term = weight * array.Get<T>(*member, component);
      sum += term;
      sizes += std::fabs(term);
      total += weight;
    }
  }
  if (count == 1 || total == 0 || std::isinf(total))
  {
    return Mean<T>(array, component, members, count);
  }
  if (Cancels(sum, sizes))
  {
    sum = SumExactly<T>(array, component, members, count, weights);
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

}

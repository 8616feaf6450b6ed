// On the host: the row of a long run of ordinary values at once. The lanes are as many with every
// width of vector, and so is the rounding.
#pragma once

#include <winnow/Sums.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace winnow
{

constexpr Id RunLanes = 8;
using Lanes = std::array<double, RunLanes>;

/// Calls visit(lane, value) for each value.
template <typename Visit>
void InLanes(const double* values, Id count, const Visit& visit)
{
  Id first = 0;
  for (; first + RunLanes <= count; first += RunLanes)
  {
#ifndef __CUDACC__
#pragma omp simd
#endif
    for (Id lane = 0; lane < RunLanes; ++lane)
    {
      visit(lane, values[first + lane]);
    }
  }
  for (Id lane = 0; first + lane < count; ++lane)
  {
    visit(lane, values[first + lane]);
  }
}

/// False, with no change, unless all the values are smaller than `limit`.
inline bool TryAddRun(CompensatedSum& sum, const double* values, Id count, double limit)
{
  Lanes sums{};
  Lanes errors{};
  Lanes sizes{};
  InLanes(values, count,
    [&](Id lane, double value)
    {
      CompensatedSum own{ sums[lane], errors[lane] };
      own.Add(value);
      sums[lane] = own.Sum;
      errors[lane] = own.Error;
      sizes[lane] = sizes[lane] < std::fabs(value) ? std::fabs(value) : sizes[lane];
    });
  CompensatedSum total = sum;
  for (Id lane = 0; lane < RunLanes; ++lane)
  {
    total = total + CompensatedSum{ sums[lane], errors[lane] };
  }
  if (std::isnan(total.Sum) || *std::max_element(sizes.begin(), sizes.end()) >= limit)
  {
    return false;
  }
  sum = total;
  return true;
}

inline bool TryAddRun(Total& row, const double* values, Id count, double limit)
{
  if (row.Shrinks != 0 || !TryAddRun(row.Sum, values, count, limit))
  {
    return false;
  }
  row.Count += count;
  return true;
}

/// With the weight 1. The variance is taken about the run's own mean.
inline bool TryAddRun(Moments& row, const double* values, Id count, double limit, int dimension)
{
  Moments run;
  if (!TryAddRun(run.Sum, values, count, std::min(limit, 0x1p+400)))
  {
    return false;
  }
  const auto weight = static_cast<double>(count);
  const double mean = run.Sum.Value() / weight;
  Lanes gaps{};
  Lanes squares{};
  Lanes lower;
  lower.fill(*values);
  Lanes upper = lower;
  InLanes(values, count,
    [&](Id lane, double value)
    {
      gaps[lane] += value - mean;
      squares[lane] += (value - mean) * (value - mean);
      lower[lane] = value < lower[lane] ? value : lower[lane];
      upper[lane] = value > upper[lane] ? value : upper[lane];
    });
  run.Range = { *std::min_element(lower.begin(), lower.end()),
    *std::max_element(upper.begin(), upper.end()) };
  const double size = std::max(-run.Range.Lower, run.Range.Upper);
  run.Scale = ScaleFor(size);
  if (run.Scale != 1 && size != 0)
  {
    return false;
  }
  const double shift = std::accumulate(gaps.begin(), gaps.end(), 0.0) / weight;
  run.Center = { mean, shift };
  run.Variance =
    std::max(std::accumulate(squares.begin(), squares.end(), 0.0) / weight - shift * shift, 0.0);
  run.Weight.Sum = weight;
  run.Dimension = dimension;
  run.Samples = run.Used = count;
  row = row + run;
  return true;
}

}

#include <winnow/HostParallel.h>
#include <winnow/operations/Histogram.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <string>

namespace winnow
{
namespace
{

void CheckCount(Id count)
{
  if (count < 1 || count > MaxBinCount)
  {
    throw InvalidInput("the bin count " + std::to_string(count) + " is outside the limit of 1 to " +
      std::to_string(MaxBinCount));
  }
}

void CheckRange(Interval range)
{
  if (!std::isfinite(range.Lower) || !std::isfinite(range.Upper) || range.IsEmpty())
  {
    throw InvalidInput("the bin range must be finite");
  }
}

Interval AroundValue(double value, Id count)
{
  // From 2^52 on, a half would be lost in rounding.
  const double spacing = std::ldexp(DBL_EPSILON, std::ilogb(std::max(std::abs(value), 1.0)));
  const double margin = spacing <= 0.5 ? 0.5 : spacing * static_cast<double>(count);
  return { std::max(value - margin, -DBL_MAX), std::min(value + margin, DBL_MAX) };
}

/// The doubles for 0.001 and 1000 are rounded, so an edge between them may just miss 0.1.
double PreferShortDecimal(double edge)
{
  char text[16];
  const char* end = std::to_chars(text, std::end(text), edge, std::chars_format::scientific, 5).ptr;
  double decimal = 0;
  std::from_chars(text, end, decimal);
  return std::fabs(decimal - edge) <= 4 * DBL_EPSILON * edge ? decimal : edge;
}

/// Rounding must not put the edges out of order, or past the ends.
template <typename EdgeAt>
std::vector<double> ListEdges(Interval outer, Id count, const EdgeAt& edgeAt)
{
  std::vector<double> edges(count + 1, outer.Upper);
  ForEachIndex(count, [&](Id bin) { edges[bin] = edgeAt(bin); });
  edges.front() = outer.Lower;
  for (Id bin = 1; bin < count; ++bin)
  {
    edges[bin] = std::clamp(edges[bin], edges[bin - 1], outer.Upper);
  }
  return edges;
}

}

Binning Binning::Linear(Interval range, Id count, bool centerOnEnds)
{
  CheckCount(count);
  CheckRange(range);
  Binning bins;
  bins.Count = count;
  bins.IsLinear = true;
  bins.Range = range.Lower == range.Upper ? AroundValue(range.Lower, count) : range;
  const double size = std::max(-bins.Range.Lower, bins.Range.Upper);
  bins.Scale = size > 0x1p+1020 ? 0.25 : (size < 0x1p-900 ? 0x1p+200 : 1);
  const double lower = bins.Range.Lower * bins.Scale;
  const double upper = bins.Range.Upper * bins.Scale;
  // One bin cannot be centred on two ends.
  const bool centered = centerOnEnds && count > 1;
  bins.Width = (upper - lower) / static_cast<double>(centered ? count - 1 : count);
  bins.Shift = centered ? bins.Width / 2 : 0;

  const Interval outer{ lower - bins.Shift, upper + bins.Shift };
  bins.Step = (outer.Upper - outer.Lower) / static_cast<double>(count);
  bins.Outer = centered ? Interval{ std::max(outer.Lower / bins.Scale, -DBL_MAX),
    std::min(outer.Upper / bins.Scale, DBL_MAX) }
                        : bins.Range;
  bins.Start = bins.Outer.Lower;
  // Bins that are only a few doubles wide are too uneven for a product to find the nearest edge.
  if (bins.Scale != 1 || bins.Step < 64 * DBL_EPSILON * size)
  {
    bins.Edges = ListEdges(bins.Outer, count,
      [&](Id bin) { return (outer.Lower + static_cast<double>(bin) * bins.Step) / bins.Scale; });
  }
  return bins;
}

Binning Binning::Logarithmic(Interval range, Id count, bool centerOnEnds)
{
  CheckCount(count);
  CheckRange(range);
  if (range.Lower <= 0)
  {
    throw InvalidInput("a log scale needs a positive bin range");
  }
  const auto rounded = [](long double value)
  { return static_cast<double>(std::clamp<long double>(value, DBL_TRUE_MIN, DBL_MAX)); };
  Binning bins;
  bins.Count = count;
  bins.IsLogarithmic = true;
  bins.Range = range.Lower == range.Upper
    ? Interval{ rounded(range.Lower / std::sqrt(10.0L)), rounded(range.Upper * std::sqrt(10.0L)) }
    : range;

  // With the spare bits of a long double, an edge that a double can hold comes out exactly.
  const long double lower = bins.Range.Lower;
  const long double doublings = std::log2(bins.Range.Upper / lower);
  const bool centered = centerOnEnds && count > 1;
  const auto edgeAt = [&](Id bin)
  {
    const long double exponent =
      centered ? (bin - 0.5L) * doublings / (count - 1) : bin * doublings / count;
    return PreferShortDecimal(rounded(lower * std::exp2(exponent)));
  };
  bins.Outer = centered
    ? Interval{ std::min(edgeAt(0), bins.Range.Lower), std::max(edgeAt(count), bins.Range.Upper) }
    : bins.Range;
  bins.Edges = ListEdges(bins.Outer, count, edgeAt);
  return bins;
}

Binning Binning::FromEdges(std::vector<double> edges)
{
  if (edges.size() < 2)
  {
    throw InvalidInput("there must be at least two bin edges");
  }
  CheckCount(static_cast<Id>(edges.size()) - 1);
  for (std::size_t edge = 0; edge < edges.size(); ++edge)
  {
    if (!std::isfinite(edges[edge]) || (edge > 0 && edges[edge] <= edges[edge - 1]))
    {
      throw InvalidInput("the bin edges must be finite and must increase, but edge " +
        std::to_string(edge) + " does not");
    }
  }
  Binning bins;
  bins.Count = static_cast<Id>(edges.size()) - 1;
  bins.Range = { edges.front(), edges.back() };
  bins.Outer = bins.Range;
  bins.DropOutside = true;
  bins.Edges = std::move(edges);
  return bins;
}

bool Binning::RoundToFloats(EdgeRounding rounding)
{
  const double size = std::max(-this->Outer.Lower, this->Outer.Upper);
  if (size > FLT_MAX / 4 || this->Step < FLT_MIN)
  {
    return false;
  }
  const auto lower = static_cast<float>(this->Outer.Lower);
  const auto upper = static_cast<float>(this->Outer.Upper);
  this->Outer = { lower, upper };
  this->Rounding = rounding;
  if (rounding == EdgeRounding::EachStep)
  {
    this->Start = lower;
    this->Step = (upper - lower) / static_cast<float>(this->Count);
  }
  if (this->Step < 64 * FLT_EPSILON * size)
  {
    this->Edges = ListEdges(this->Outer, this->Count, [&](Id bin)
      { return LinearEdge(this->Start, this->Step, static_cast<double>(bin), rounding); });
  }
  return true;
}

}

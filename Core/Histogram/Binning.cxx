#include <winnow/operations/Histogram.h>

#include <algorithm>
#include <cfloat>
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

}

Binning Binning::Linear(Interval range, Id count, bool centerOnEnds)
{
  CheckCount(count);
  CheckRange(range);
  Binning bins;
  bins.Count = count;
  bins.Range = range.Lower == range.Upper ? AroundValue(range.Lower, count) : range;
  const double length = bins.Range.Upper - bins.Range.Lower;
  bins.Scale = std::isinf(length) ? 0.25 : (length < 0x1p-900 ? 0x1p+200 : 1);
  // One bin cannot be centred on two ends.
  const bool centered = centerOnEnds && count > 1;
  bins.Width = (bins.Range.Upper * bins.Scale - bins.Range.Lower * bins.Scale) /
    static_cast<double>(centered ? count - 1 : count);
  bins.Shift = centered ? bins.Width / 2 : 0;
  return bins;
}

Binning Binning::Logarithmic(Interval range, Id count, bool centerOnEnds)
{
  CheckRange(range);
  if (range.Lower <= 0)
  {
    throw InvalidInput("a log scale needs a positive bin range");
  }
  const Binning exponents =
    Linear({ std::log10(range.Lower), std::log10(range.Upper) }, count, centerOnEnds);
  const auto power = [](double exponent)
  { return std::clamp(std::pow(10.0, exponent), DBL_TRUE_MIN, DBL_MAX); };

  Binning bins;
  bins.Count = count;
  bins.IsLogarithmic = true;
  const bool widened = std::log10(range.Lower) == std::log10(range.Upper);
  bins.Range =
    widened ? Interval{ power(exponents.Range.Lower), power(exponents.Range.Upper) } : range;
  const bool centered = exponents.Shift != 0;
  const Interval outer = centered ? Interval{ DBL_TRUE_MIN, DBL_MAX } : bins.Range;
  double edge = outer.Lower;
  for (Id bin = 0; bin <= count; ++bin)
  {
    const double exponent =
      exponents.Range.Lower + static_cast<double>(bin) * exponents.Width - exponents.Shift;
    // Rounding must not put the edges out of order, or past the ends.
    edge = std::clamp(power(exponent), edge, outer.Upper);
    bins.Edges.push_back(edge);
  }
  if (!centered)
  {
    bins.Edges.front() = outer.Lower;
    bins.Edges.back() = outer.Upper;
  }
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
  bins.Edges = std::move(edges);
  return bins;
}

double Binning::LowerEdge(Id bin) const
{
  return this->Edges.empty()
    ? (this->Range.Lower * this->Scale - this->Shift + static_cast<double>(bin) * this->Width) /
      this->Scale
    : this->Edges[bin];
}

double Binning::Center(Id bin) const
{
  if (this->Edges.empty())
  {
    const double start = this->Range.Lower * this->Scale + static_cast<double>(bin) * this->Width;
    return std::min((start + (this->Shift != 0 ? 0 : this->Width / 2)) / this->Scale, DBL_MAX);
  }
  const double lower = this->Edges[bin];
  const double upper = this->Edges[bin + 1];
  return this->IsLogarithmic ? std::sqrt(lower) * std::sqrt(upper) : lower / 2 + upper / 2;
}

}

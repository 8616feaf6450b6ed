// Takes the values, and optional labels and weights; the fractions of any quantiles; and the other
// columns' names. Gives the labels, those columns, and one for each fraction.
#include "Call.h"

#include <winnow/operations/GroupColumns.h>
#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Histogram.h>

using winnow::Array, winnow::Figure, winnow::KeyKind, winnow::SampleSet, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

/// With `ofTotals` it must be one that those have.
Figure FigureNamed(std::string_view name, bool ofTotals)
{
  constexpr std::pair<std::string_view, Figure> known[] = { { "count", Figure::Count },
    { "sum", Figure::Sum }, { "mean", Figure::Mean }, { "stddev", Figure::Deviation },
    { "sample_stddev", Figure::SampleDeviation }, { "min", Figure::Least },
    { "max", Figure::Greatest }, { "weight", Figure::Weight }, { "weighted_sum", Figure::Sum },
    { "weighted_mean", Figure::Mean }, { "weighted_stddev", Figure::Deviation } };
  if (ofTotals)
  {
    return name == "count" ? Figure::TotalCount
                           : (name == "sum" ? Figure::TotalSum : Figure::TotalMean);
  }
  for (const auto& [own, figure] : known)
  {
    if (own == name)
    {
      return figure;
    }
  }
  throw winnow::InvalidInput("there is no statistic '" + std::string(name) + "'");
}

}

void StatisticsOfArray(ArrayCall& call)
{
  const winnow::Tensor& given = call.Arrays.at(0).value();
  SampleSet samples = SampleSet::Of(call.ReadBeside(0, given, "data"));
  samples.Labels = call.ReadBeside(1, given, "label_array");
  SampleSet weighted = samples;
  weighted.Weights = call.ReadBeside(2, given, "weight_array");
  const auto isWeighted = [](const std::string& name) { return name.rfind("weight", 0) == 0; };
  const bool totalsDo = call.Numbers.empty() &&
    std::all_of(call.Words.begin(), call.Words.end(), [&](const std::string& name)
      { return name == "count" || name == "sum" || name == "mean" || isWeighted(name); });
  const KeyKind keys = given.Type == ValueType::Int64
    ? KeyKind::Signed
    : (given.Type == ValueType::UInt64 ? KeyKind::Unsigned : KeyKind::Double);

  call.Do({ winnow::Job::GroupStatistics, samples.Count() },
    [&](winnow::Context& context)
    {
      if (weighted.Weights && FindRange(context, SampleSet::Of(weighted.Weights), false).Lower < 0)
      {
        throw winnow::InvalidInput("weight_array has a negative weight");
      }
      const winnow::Groups groups =
        FindGroups(context, samples, samples.Labels.Type == ValueType::UInt64);
      winnow::ColumnChoice choice;
      choice.Unsigned = groups.Unsigned;
      call.Give(context, ColumnOf(context, groups.Labels, choice));
      const Array plain =
        totalsDo ? SumValues(context, groups, samples) : GroupStatistics(context, groups, samples);
      const Array weighed = weighted.Weights ? GroupStatistics(context, groups, weighted) : Array{};
      for (const std::string& name : call.Words)
      {
        choice.Is = FigureNamed(name, totalsDo && !isWeighted(name));
        call.Give(context, ColumnOf(context, isWeighted(name) ? weighed : plain, choice));
      }
      const auto count = static_cast<int>(call.Numbers.size());
      if (count == 0)
      {
        return;
      }
      Array quantiles = FindQuantiles(context, groups, samples, plain, call.Numbers, keys);
      quantiles.Tuples = groups.Count();
      quantiles.Stride = quantiles.Components = count;
      for (int column = 0; column < count; ++column)
      {
        call.Give(context, quantiles.Component(column));
      }
    });
}

}

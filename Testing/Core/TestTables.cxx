// Histogram and GroupStatistics against loops over the values.
#include "Harness.h"

#include <winnow/GroupStatistics.h>
#include <winnow/Histogram.h>

#include <cmath>
#include <limits>
#include <map>
#include <numeric>

namespace winnow::test
{
namespace
{

/// Values are quarters, so their sums are exact in any order.
struct Data
{
  explicit Data(Id count, int labelCount = 1)
    : Count(count)
  {
    Random random(count);
    this->Values = Tabulate(count,
      [&](Id index)
      {
        const float odd[] = { std::numeric_limits<float>::quiet_NaN(), -INFINITY };
        return index % 53 == 52 ? odd[index % 2]
                                : static_cast<float>(random.Below(4000) - 1000) / 4;
      });
    this->Others = RandomInts(count, 1000);
    this->Labels = Tabulate(count, [&](Id) { return (random.Below(labelCount) - 3) * 1000003LL; });
    this->Ghosts = Tabulate(count,
      [&](Id index) { return static_cast<std::uint8_t>(index % 5 == 4 ? random.Below(4) : 0); });
  }

  /// Two pieces, since their results must add up.
  std::vector<Span> Pieces() const
  {
    return { { 0, this->Count / 3 }, { this->Count / 3, this->Count } };
  }
  template <typename T>
  static ArrayView View(const std::vector<T>& values, Span span)
  {
    return InterleavedView(values.data() + span.Begin, span.Size());
  }
  Samples SamplesIn(Span span) const
  {
    return { { View(this->Values, span) }, View(this->Ghosts, span), 1 };
  }
  bool IsSkipped(Id index) const { return (this->Ghosts[index] & 1) != 0; }

  Id Count;
  std::vector<float> Values;
  std::vector<int> Others;
  std::vector<long long> Labels;
  std::vector<std::uint8_t> Ghosts;
};

void CheckHistogram(Context& context, const Data& data, Id bins, bool withSums)
{
  SCOPED_TRACE(std::to_string(data.Count) + " values in " + std::to_string(bins) + " bins");
  // A width that is a power of two leaves no doubt about a value on an edge.
  constexpr Interval range{ 0, 512 };
  const double width = range.Upper / static_cast<double>(bins);
  std::vector<Id> counts(bins, 0);
  std::vector<double> sums(bins, 0);
  Interval found;
  Id nonFinite = 0;
  for (Id index = 0; index < data.Count; ++index)
  {
    const double value = data.Values[index];
    if (data.IsSkipped(index))
    {
      continue;
    }
    if (!std::isfinite(value))
    {
      ++nonFinite;
      continue;
    }
    found = { std::min(found.Lower, value), std::max(found.Upper, value) };
    const Id bin = std::clamp<Id>(static_cast<Id>(value / width), 0, bins - 1);
    ++counts[bin];
    sums[bin] += data.Others[index];
  }

  HistogramRequest request;
  request.SummedCount = withSums ? 1 : 0;
  for (const Span span : data.Pieces())
  {
    request.Pieces.push_back({ data.SamplesIn(span), {}, {} });
    request.Pieces.back().Summed.resize(request.SummedCount, Data::View(data.Others, span));
  }
  const Interval actual = FindRange(context, request.Pieces, false);
  EXPECT_EQ(actual.Lower, found.Lower);
  EXPECT_EQ(actual.Upper, found.Upper);
  const HistogramResult result = Histogram(context, request, Binning::Linear(range, bins, false));
  EXPECT_TRUE(Same(result.Counts, counts));
  EXPECT_EQ(result.NonFinite, nonFinite);
  ASSERT_EQ(result.Sums.size(), withSums ? 1U : 0U);
  if (withSums)
  {
    EXPECT_TRUE(Same(Tabulate(bins, [&](Id bin) { return result.Sums[0].at(bin).Total; }), sums));
    EXPECT_TRUE(Same(Tabulate(bins, [&](Id bin) { return result.Sums[0].at(bin).Terms; }), counts));
  }
}

TEST_ON(RunsOn::Both, Histogram, CountsAndSumsMatchBruteForce)
{
  for (const Id count : { 0, 1, 257, 200001 })
  {
    const Data data(count);
    for (const Id bins : { 1, 64, 16384 })
    {
      CheckHistogram(context, data, bins, false);
      CheckHistogram(context, data, bins, true);
    }
  }
}

TEST_ON(RunsOn::Both, Histogram, SurvivesEachRefusedAllocation)
{
  const Data data(1000);
  ExpectSurvivesEachRefusal(context, [&] { CheckHistogram(context, data, 16, true); });
}

TEST_ON(RunsOn::SeparateMemory, Histogram, StreamsUnderALimit)
{
  const Data data(100003);
  ExpectStreams([&] { CheckHistogram(context, data, 64, false); });
  ExpectStreams([&] { CheckHistogram(context, data, 64, true); });
}

void CheckGroup(const GroupSummary& summary, const double* quantiles, std::vector<double> values)
{
  const auto count = static_cast<Id>(values.size());
  ASSERT_EQ(summary.Count, count);
  EXPECT_EQ(summary.Sum, std::accumulate(values.begin(), values.end(), 0.0));
  if (count == 0)
  {
    EXPECT_TRUE(std::isnan(quantiles[1]));
    return;
  }
  std::sort(values.begin(), values.end());
  EXPECT_EQ(quantiles[0], values.front());
  EXPECT_EQ(quantiles[1], (values[(count - 1) / 2] + values[count / 2]) / 2);
  EXPECT_EQ(quantiles[2], values.back());
  double squares = 0;
  for (const double value : values)
  {
    squares += (value - summary.Center) * (value - summary.Center);
  }
  EXPECT_EQ(summary.SquaredDeviations, squares);
  EXPECT_EQ(summary.Deviations, summary.Sum - static_cast<double>(count) * summary.Center);
}

void CheckStatistics(Context& context, const Data& data)
{
  SCOPED_TRACE(std::to_string(data.Count) + " values");
  std::map<long long, std::vector<double>> groups;
  Id nonFinite = 0;
  for (Id index = 0; index < data.Count; ++index)
  {
    if (!data.IsSkipped(index))
    {
      const bool finite = std::isfinite(data.Values[index]);
      auto& group = groups[data.Labels[index]];
      group.insert(group.end(), finite ? 1 : 0, data.Values[index]);
      nonFinite += finite ? 0 : 1;
    }
  }

  GroupStatisticsRequest request;
  request.Fractions = { 0, 0.5, 1 };
  for (const Span span : data.Pieces())
  {
    request.Pieces.push_back({ data.SamplesIn(span), Data::View(data.Labels, span) });
  }
  const GroupStatisticsResult result = GroupStatistics(context, request);
  EXPECT_EQ(result.NonFinite, nonFinite);
  ASSERT_EQ(result.Summaries.size(), static_cast<Id>(groups.size()));
  Id row = 0;
  for (const auto& [label, values] : groups)
  {
    ASSERT_EQ(result.Summaries[row].LabelKey, static_cast<Word>(label) ^ SignBit);
    CheckGroup(result.Summaries[row], &result.Quantiles[3 * row], values);
    ++row;
  }
}

TEST_ON(RunsOn::Both, GroupStatistics, MatchBruteForce)
{
  for (const Id count : { 0, 1, 257, 20001 })
  {
    for (const int labels : { 1, 7, 10000 })
    {
      CheckStatistics(context, Data(count, labels));
    }
  }
}

TEST_ON(RunsOn::Both, GroupStatistics, SurviveEachRefusedAllocation)
{
  const Data data(500, 7);
  ExpectSurvivesEachRefusal(context, [&] { CheckStatistics(context, data); });
}

TEST_ON(RunsOn::SeparateMemory, GroupStatistics, OverTheLimitSayHowManyBytesTheyNeed)
{
  SetDeviceMemoryLimit(1000);
  EXPECT_PRED2(
    Contains, MessageOf<OutOfMemory>([&] { CheckStatistics(context, Data(5000, 7)); }), " bytes");
}

}
}

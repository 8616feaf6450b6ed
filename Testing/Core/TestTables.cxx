// Histogram and GroupStatistics against loops over the values.
#include "ArrayHarness.h"

#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Histogram.h>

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

  /// Two pieces, since their results must add up. The plain route takes them uploaded.
  std::vector<SampleSet> Pieces(Context& context, Route route, bool summed, bool labelled) const
  {
    std::vector<SampleSet> pieces;
    for (const Span span : { Span{ 0, this->Count / 3 }, Span{ this->Count / 3, this->Count } })
    {
      const auto part = [span](const auto& values)
      { return Array::Of(values.data() + span.Begin, span.Size()); };
      const SampleSet piece{ part(this->Values), false, part(this->Ghosts), 1,
        labelled ? part(this->Labels) : Array{}, {},
        std::vector<Array>(summed ? 1 : 0, part(this->Others)) };
      pieces.push_back(route == Route::Plain ? Upload(context, piece, { 0, span.Size() }) : piece);
    }
    return pieces;
  }
  bool IsSkipped(Id index) const { return (this->Ghosts[index] & 1) != 0; }

  Id Count;
  std::vector<float> Values;
  std::vector<int> Others;
  std::vector<long long> Labels;
  std::vector<std::uint8_t> Ghosts;
};

Interval RangeBy(Route route, Context& context, const std::vector<SampleSet>& pieces)
{
  return route == Route::InPlace
    ? FindRangeFromHost(context, pieces, false)
    : FindRange(context, pieces[1], false, FindRange(context, pieces[0], false));
}

BinTotals BinsBy(
  Route route, Context& context, const std::vector<SampleSet>& pieces, const Binning& binning)
{
  if (route == Route::InPlace)
  {
    return HistogramFromHost(context, pieces, binning, static_cast<Id>(pieces[0].Summed.size()));
  }
  BinTotals totals = Histogram(context, pieces[0], binning);
  AddToBins(context, pieces[1], binning, totals);
  return { Download(context, totals.Counts), Download(context, totals.Sums),
    Download(context, totals.HugeSums), Download(context, totals.Terms), {} };
}

void CheckHistogram(Context& context, const Data& data, Id bins, bool withSums, Route route)
{
  SCOPED_TRACE(NameOf(route));
  SCOPED_TRACE(std::to_string(data.Count) + " values in " + std::to_string(bins) + " bins");
  // A width that is a power of two leaves no doubt about a value on an edge.
  constexpr Interval range{ 0, 512 };
  const double width = range.Upper / static_cast<double>(bins);
  std::vector<Id> counts(bins, 0);
  std::vector<double> sums(bins, 0);
  Interval found;
  Ids leftOut(LeftOutCount, 0);
  for (Id index = 0; index < data.Count; ++index)
  {
    const double value = data.Values[index];
    if (data.IsSkipped(index) || !std::isfinite(value))
    {
      ++leftOut[data.IsSkipped(index) ? AsGhost : AsNonFinite];
      continue;
    }
    found = { std::min(found.Lower, value), std::max(found.Upper, value) };
    const Id bin = std::clamp<Id>(static_cast<Id>(value / width), 0, bins - 1);
    ++counts[bin];
    sums[bin] += data.Others[index];
  }

  const std::vector<SampleSet> pieces = data.Pieces(context, route, withSums, false);
  const Interval actual = RangeBy(route, context, pieces);
  EXPECT_EQ(actual.Lower, found.Lower);
  EXPECT_EQ(actual.Upper, found.Upper);
  const BinTotals totals = BinsBy(route, context, pieces, Binning::Linear(range, bins, false));
  ASSERT_EQ(totals.Counts.Tuples, bins + LeftOutCount);
  EXPECT_TRUE(Same(ValuesIn<Id>(totals.Counts.Slice({ 0, bins })), counts));
  EXPECT_EQ(ValuesIn<Id>(totals.Counts.Slice({ bins, bins + LeftOutCount })), leftOut);
  EXPECT_TRUE(Same(ValuesIn<double>(totals.Sums), withSums ? sums : std::vector<double>()));
  EXPECT_TRUE(Same(ValuesIn<Id>(totals.Terms), withSums ? counts : Ids()));
}

TEST_ON(RunsOn::Both, Histogram, CountsAndSumsMatchBruteForce)
{
  for (const Id count : { 0, 1, 257, 200001 })
  {
    const Data data(count);
    for (const Id bins : { 1, 64, 16384 })
    {
      for (const Route route : Routes)
      {
        CheckHistogram(context, data, bins, false, route);
        CheckHistogram(context, data, bins, true, route);
      }
    }
  }
}

TEST_ON(RunsOn::Both, Histogram, SurvivesEachRefusedAllocation)
{
  const Data data(1000);
  for (const Route route : Routes)
  {
    ExpectSurvivesEachRefusal(context, [&] { CheckHistogram(context, data, 16, true, route); });
  }
}

TEST_ON(RunsOn::SeparateMemory, Histogram, StreamsUnderALimit)
{
  const Data data(100003);
  ExpectStreams([&] { CheckHistogram(context, data, 64, false, Route::InPlace); });
  ExpectStreams([&] { CheckHistogram(context, data, 64, true, Route::InPlace); });
}

GroupTable TableBy(Route route, Context& context, const std::vector<SampleSet>& pieces)
{
  const StatisticsOptions options{ false, { 0, 0.5, 1 } };
  if (route == Route::InPlace)
  {
    return GroupStatisticsFromHost(context, pieces, options);
  }
  GroupTable table = GroupStatistics(context, pieces, options);
  for (Array* column : { &table.LabelKeys, &table.Counts, &table.Sums, &table.Centers,
         &table.Scales, &table.Deviations, &table.SquaredDeviations, &table.Quantiles })
  {
    *column = Download(context, *column);
  }
  return table;
}

void CheckGroup(const GroupTable& table, Id row, std::vector<double> values)
{
  const auto count = static_cast<Id>(values.size());
  const auto sum = table.Sums.Get<double>(row);
  const auto center = table.Centers.Get<double>(row);
  const double* quantiles = table.Quantiles.Data<double>() + 3 * row;
  ASSERT_EQ(table.Counts.Get<Id>(row), count);
  EXPECT_EQ(sum, std::accumulate(values.begin(), values.end(), 0.0));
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
    squares += (value - center) * (value - center);
  }
  EXPECT_EQ(table.SquaredDeviations.Get<double>(row), squares);
  EXPECT_EQ(table.Deviations.Get<double>(row), sum - static_cast<double>(count) * center);
}

void CheckStatistics(Context& context, const Data& data, Route route)
{
  SCOPED_TRACE(NameOf(route));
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

  const GroupTable table = TableBy(route, context, data.Pieces(context, route, false, true));
  EXPECT_EQ(table.NonFinite, nonFinite);
  ASSERT_EQ(table.Rows(), static_cast<Id>(groups.size()));
  Id row = 0;
  for (const auto& [label, values] : groups)
  {
    ASSERT_EQ(table.LabelKeys.Get<Word>(row), static_cast<Word>(label) ^ SignBit);
    CheckGroup(table, row, values);
    ++row;
  }
}

TEST_ON(RunsOn::Both, GroupStatistics, MatchBruteForce)
{
  for (const Id count : { 0, 1, 257, 20001 })
  {
    for (const int labels : { 1, 7, 10000 })
    {
      for (const Route route : Routes)
      {
        CheckStatistics(context, Data(count, labels), route);
      }
    }
  }
}

TEST_ON(RunsOn::Both, GroupStatistics, SurviveEachRefusedAllocation)
{
  const Data data(500, 7);
  for (const Route route : Routes)
  {
    ExpectSurvivesEachRefusal(context, [&] { CheckStatistics(context, data, route); });
  }
}

TEST_ON(RunsOn::SeparateMemory, GroupStatistics, OverTheLimitSayHowManyBytesTheyNeed)
{
  SetDeviceMemoryLimit(1000);
  for (const Route route : Routes)
  {
    EXPECT_PRED2(Contains,
      MessageOf<OutOfMemory>([&] { CheckStatistics(context, Data(5000, 7), route); }), " bytes");
  }
}

}
}

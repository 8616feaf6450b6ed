// Histogram and GroupStatistics against loops over the values.
#include "ArrayHarness.h"

#include <winnow/operations/GroupSums.h>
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
  explicit Data(Id count, int labelCount = 1, long long labelStep = 1, Id run = 1)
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
    long long label = 0;
    this->Labels = Tabulate(count, [&](Id index)
      { return label = index % run == 0 ? (random.Below(labelCount) - 3) * labelStep : label; });
    this->Ghosts = Tabulate(count,
      [&](Id index) { return static_cast<std::uint8_t>(index % 5 == 4 ? random.Below(4) : 0); });
  }

  /// Two pieces, since their results must add up. The plain route takes them uploaded.
  SamplePieces Pieces(Context& context, Route route, bool summed, bool labelled) const
  {
    SamplePieces pieces;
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

  const SamplePieces pieces = data.Pieces(context, route, withSums, false);
  const Interval actual = FindRange(context, pieces, false);
  EXPECT_EQ(actual.Lower, found.Lower);
  EXPECT_EQ(actual.Upper, found.Upper);
  const BinTotals totals =
    Download(context, Histogram(context, pieces, Binning::Linear(range, bins, false)));
  ASSERT_EQ(totals.Counts.Tuples, bins + LeftOutCount);
  EXPECT_TRUE(Same(ValuesIn<Id>(totals.Counts.Slice({ 0, bins })), counts));
  EXPECT_EQ(ValuesIn<Id>(totals.Counts.Slice({ bins, bins + LeftOutCount })), leftOut);
  ASSERT_EQ(totals.Sums.Tuples, withSums ? bins + LeftOutCount : 0);
  if (withSums)
  {
    EXPECT_TRUE(Same(Tabulate(bins, [&](Id bin) { return totals.SumOf(0, bin).Value(); }), sums));
    EXPECT_TRUE(Same(Tabulate(bins, [&](Id bin) { return totals.SumOf(0, bin).Count; }), counts));
  }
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

void CheckGroup(
  const Total& total, const Moments& row, const double* quantiles, std::vector<double> values)
{
  const auto count = static_cast<Id>(values.size());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  ASSERT_EQ(row.Used, count);
  EXPECT_EQ(row.WeightedSum(), sum);
  EXPECT_EQ(total.Count, count);
  EXPECT_EQ(total.Value(), sum);
  if (count == 0)
  {
    EXPECT_TRUE(std::isnan(quantiles[1]));
    return;
  }
  std::sort(values.begin(), values.end());
  EXPECT_EQ(quantiles[0], values.front());
  EXPECT_EQ(quantiles[1], (values[(count - 1) / 2] + values[count / 2]) / 2);
  EXPECT_EQ(quantiles[2], values.back());
  EXPECT_EQ(row.Range.Lower, values.front());
  EXPECT_EQ(row.Range.Upper, values.back());
  const auto size = static_cast<double>(count);
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  const long double spread =
    static_cast<long double>(squares) * size - static_cast<long double>(sum) * sum;
  const auto deviation = static_cast<double>(std::sqrt(spread) / size);
  EXPECT_NEAR(row.StandardDeviation(), deviation, 1e-13 * deviation);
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

  const SamplePieces pieces = data.Pieces(context, route, false, true);
  const Groups found = FindGroups(context, pieces);
  const Array labels = Download(context, found.Labels);
  const Array totals = Download(context, SumValues(context, found, pieces));
  const Array moments = Download(context, GroupStatistics(context, found, pieces));
  const Array quantiles =
    Download(context, FindQuantiles(context, found, pieces, moments, { 0, 0.5, 1 }));
  ASSERT_EQ(found.Count(), static_cast<Id>(groups.size()));
  Id row = 0;
  Id samples = nonFinite;
  for (const auto& [label, values] : groups)
  {
    ASSERT_EQ(labels.Get<Word>(row), static_cast<Word>(label) ^ SignBit);
    CheckGroup(totals.Data<Total>()[row], moments.Data<Moments>()[row],
      quantiles.Data<double>() + 3 * row, values);
    samples += static_cast<Id>(values.size());
    ++row;
  }
  EXPECT_EQ(found.Samples, samples);
}

TEST_ON(RunsOn::Both, GroupStatistics, MatchBruteForce)
{
  for (const Id count : { 0, 1, 257, 20001 })
  {
    for (const int labels : { 1, 7, 10000 })
    {
      for (const Route route : Routes)
      {
        CheckStatistics(context, Data(count, labels, 1000003), route);
      }
    }
  }
}

TEST_ON(RunsOn::Both, GroupStatistics, MatchBruteForceInPartsAndRuns)
{
  for (const int labels : { 7, 40000 })
  {
    CheckStatistics(context, Data(200001, labels), Route::Plain);
    CheckStatistics(context, Data(200001, labels, 3, 37), Route::Plain);
  }
}

TEST_ON(RunsOn::Both, GroupStatistics, PositionsHaveACentroidAndACovariance)
{
  // Cells of 2 x 1 far from the origin. Those of label 1 are at (0, 0), (1, 0) and (2, 1).
  CellSamples piece{ SampleSet::Of(ToHostArray<float>({ 1, 1, 9, 9, 9, 2 })),
    { CellSet::Of(LatticeCells{ { 4, 3, 1 } }), {},
      LatticePoints{ { ToHostArray<double>({ 1e9, 1e9 + 2, 1e9 + 4, 1e9 + 6 }),
                       ToHostArray<double>({ 0, 1, 2 }), ToHostArray<double>({ 5 }) },
        {} } } };
  piece.Cells.Labels = ToHostArray<int>({ 1, 1, 0, 0, 0, 1 });
  piece.Cells.Weights = piece.Cells.Values;
  const Groups groups = FindGroups(context, piece.Cells);
  const Array rows = Download(context, SumPositions(context, groups, { piece }));
  const PositionMoments& row = rows.Data<PositionMoments>()[1];
  EXPECT_EQ(row.Mass, 8);
  EXPECT_EQ(row.Centroid(0), 1e9 + 3.5);
  EXPECT_EQ(row.Centroid(1), 1);
  EXPECT_EQ(row.Centroid(2), 5);
  EXPECT_EQ(row.Covariance(0, 0), 2.75);
  EXPECT_EQ(row.Covariance(1, 0), 0.75);
  EXPECT_EQ(row.Covariance(1, 1), 0.25);
  EXPECT_EQ(row.Covariance(0, 2), 0);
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

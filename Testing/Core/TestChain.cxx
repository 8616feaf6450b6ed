// Merge, threshold and histogram in a row, with nothing but the input and the bins on the host.
#include <winnow/operations/Histogram.h>

#include "BruteForce.h"
#include "Routes.h"

namespace winnow::test
{
namespace
{

constexpr Id ChainBins = 4;
constexpr Between ChainBounds{ 0.5, 9.5 };

struct Distribution
{
  Interval Range;
  Ids Counts;
};

/// Two triangles in each square of a grid, all with points and values of their own.
struct TriangleSoup
{
  /// Copies of a grid point lie within `tolerance` of each other, and far from any other.
  TriangleSoup(Id side, double tolerance)
    : Tolerance(tolerance)
  {
    Random random(side);
    const auto near = [&](Id line)
    { return static_cast<float>(static_cast<double>(line) + random.Fraction() * tolerance / 2); };
    for (Id square = 0; square < side * side; ++square)
    {
      for (const Id corner : { 0, 1, 2, 1, 3, 2 })
      {
        this->Points.insert(this->Points.end(),
          { near(square % side + corner % 2), near(square / side + corner / 2), 0 });
      }
    }
    const Id count = 6 * side * side;
    this->Triangles =
      Tabulate(count / 3, [](Id cell) { return Ids{ 3 * cell, 3 * cell + 1, 3 * cell + 2 }; });
    this->Values = RandomInts(count, 12);
  }

  Id PointCount() const { return static_cast<Id>(this->Values.size()); }

  double Tolerance;
  std::vector<float> Points;
  Lists Triangles;
  std::vector<int> Values;
};

Distribution ChainOnBackend(Context& context, const TriangleSoup& soup)
{
  const Id count = soup.PointCount();
  const Array points = Upload(context, Array::Of(soup.Points.data(), count, 3));
  const CellSet cells = Upload(context, CellSet::Of(ToIdLists(soup.Triangles, count)));
  Array values = Upload(context, Array::Of(soup.Values.data(), count));

  const Merged merged = Merge(context, points, cells, { soup.Tolerance });
  values = Gather(context, values, merged.Points);
  const Extraction kept = Threshold(
    context, merged.NewCells, Rule::Of(Rule::Kind::AllCorners, { Rule::On(values, ChainBounds) }));
  SampleSet samples;
  samples.Values = Gather(context, values, kept.Points);
  const Interval range = FindRange(context, samples, false);
  const BinTotals totals = Histogram(context, samples, Binning::Linear(range, ChainBins, false));
  return { range, ValuesIn<Id>(Download(context, totals.Counts)) };
}

Distribution ChainByLoop(const TriangleSoup& soup)
{
  const ExpectedMesh merged =
    MergeByLoop(soup.Triangles, SurvivorsByLoop(soup.Points, soup.Tolerance), true);
  std::vector<int> values = Picked(soup.Values, merged.Points);
  const ExpectedMesh kept =
    ThresholdByLoop(merged.Corners, static_cast<Id>(values.size()), true, [&](Id point)
      { return values[point] >= ChainBounds.Lower && values[point] <= ChainBounds.Upper; });
  values = Picked(values, kept.Points);
  const int least = *std::min_element(values.begin(), values.end());
  const int greatest = *std::max_element(values.begin(), values.end());
  Ids counts(ChainBins + LeftOutCount, 0);
  for (const int value : values)
  {
    ++counts[std::min((value - least) * ChainBins / (greatest - least), ChainBins - 1)];
  }
  return { { static_cast<double>(least), static_cast<double>(greatest) }, counts };
}

TEST_ON(RunsOn::Both, Chain, MatchesBruteForce)
{
  for (const Id side : { 7, 45 })
  {
    for (const double tolerance : { 0.0, 0.01 })
    {
      SCOPED_TRACE(std::to_string(side) + " squares a side, within " + std::to_string(tolerance));
      const TriangleSoup soup(side, tolerance);
      const Distribution expected = ChainByLoop(soup);
      const Distribution actual = ChainOnBackend(context, soup);
      EXPECT_EQ(actual.Range.Lower, expected.Range.Lower);
      EXPECT_EQ(actual.Range.Upper, expected.Range.Upper);
      EXPECT_EQ(actual.Counts, expected.Counts);
    }
  }
}

/// Checks that the input alone goes up, and returns the bytes that come down beside the bins.
Id ScalarBytesOfChain(Context& context, const TriangleSoup& soup)
{
  const Counters before = GetCounters();
  ChainOnBackend(context, soup);
  const Counters after = GetCounters();
  const Id idBytes = IsSetToOne("WINNOW_WIDE_IDS") ? 8 : 4;
  const Id bytesOfPoint = 3 * sizeof(float) + sizeof(int) + idBytes;
  EXPECT_EQ(after.BytesUploaded - before.BytesUploaded, soup.PointCount() * bytesOfPoint);
  EXPECT_EQ(after.DeviceBytesInUse, before.DeviceBytesInUse);
  const Id binBytes = (ChainBins + LeftOutCount) * sizeof(Id);
  return after.BytesDownloaded - before.BytesDownloaded - binBytes;
}

TEST_ON(RunsOn::SeparateMemory, Chain, OnlyTheInputGoesUpAndOnlyTheBinsComeDown)
{
  // The host reads three counts, to allocate results, and one for each round of matching equal
  // points. A round leaves about one point in a hundred to the next.
  constexpr Id mostScalarBytes = 8 * sizeof(Id);
  for (const Id side : { 7, 45, 200 })
  {
    for (const double tolerance : { 0.0, 0.01 })
    {
      const Id scalarBytes = ScalarBytesOfChain(context, TriangleSoup(side, tolerance));
      EXPECT_TRUE(scalarBytes >= 0 && scalarBytes <= mostScalarBytes)
        << scalarBytes << " bytes for " << side << " squares a side, within " << tolerance;
    }
  }
  EXPECT_EQ(ScalarBytesOfChain(context, TriangleSoup(200, 0.01)),
    ScalarBytesOfChain(context, TriangleSoup(7, 0.01)));
}

}
}

// Threshold against a loop over the cells.
#include "Harness.h"

#include <winnow/Threshold.h>

#include <future>
#include <limits>

namespace winnow::test
{
namespace
{

constexpr Between Bounds{ 0.2, 0.9 };

class ThresholdCase
{
public:
  /// `cellSize` 0 gives cells of 0 to 6 points.
  static ThresholdCase Listed(Id pointCount, Id cellCount, int cellSize)
  {
    ThresholdCase listed(pointCount);
    Random random(cellCount);
    for (Id cell = 0; cell < cellCount; ++cell)
    {
      for (int left = cellSize > 0 ? cellSize : random.Below(7); left > 0; --left)
      {
        listed.Corners.push_back(random.Below(pointCount));
      }
      listed.EndCell();
    }
    return listed;
  }

  static ThresholdCase Lattice(Id nx, Id ny, Id nz)
  {
    ThresholdCase lattice(nx * ny * nz);
    lattice.Grid = LatticeCells{ { nx, ny, nz } };
    for (Id point = 0; point < nx * ny * nz; ++point)
    {
      const std::pair<Id, Id> axes[] = { { nx, 1 }, { ny, nx }, { nz, nx * ny } };
      std::vector<Id> corners{ point };
      bool isFirstCorner = true;
      for (const auto& [points, stride] : axes)
      {
        if (points > 1)
        {
          isFirstCorner = isFirstCorner && point / stride % points < points - 1;
          for (std::size_t corner = 0, count = corners.size(); corner < count; ++corner)
          {
            corners.push_back(corners[corner] + stride);
          }
        }
      }
      if (isFirstCorner)
      {
        lattice.Corners.insert(lattice.Corners.end(), corners.begin(), corners.end());
        lattice.EndCell();
      }
    }
    return lattice;
  }

  ThresholdRequest Request(Condition::Kind rule) const
  {
    const auto pointCount = static_cast<Id>(this->Values.size());
    ThresholdRequest request;
    request.Input.PointCount = pointCount;
    if (this->Grid)
    {
      request.Input.Cells = *this->Grid;
    }
    else
    {
      ListedCells cells;
      cells.Count = static_cast<Id>(this->Offsets.size()) - 1;
      cells.Connectivity = { this->Corners.data(), static_cast<Id>(this->Corners.size()) };
      cells.Offsets = { this->Offsets.data(), cells.Count + 1 };
      request.Input.Cells = cells;
    }
    request.Keep = Condition::Of(
      rule, { Condition::On({ InterleavedView(this->Values.data(), pointCount) }, Bounds) });
    return request;
  }

  void Check(Context& context, Condition::Kind rule = Condition::Kind::AllCorners) const
  {
    const auto passes = [this](Id point)
    { return this->Values[point] >= Bounds.Lower && this->Values[point] <= Bounds.Upper; };
    std::vector<Id> cells;
    std::vector<Id> offsets{ 0 };
    std::vector<Id> corners;
    for (std::size_t cell = 0; cell + 1 < this->Offsets.size(); ++cell)
    {
      const auto first = this->Corners.begin() + this->Offsets[cell];
      const auto last = this->Corners.begin() + this->Offsets[cell + 1];
      const auto passing = std::count_if(first, last, passes);
      if (passing > 0 && (passing == last - first || rule == Condition::Kind::AnyCorner))
      {
        cells.push_back(static_cast<Id>(cell));
        corners.insert(corners.end(), first, last);
        offsets.push_back(static_cast<Id>(corners.size()));
      }
    }
    std::vector<Id> points = corners;
    std::sort(points.begin(), points.end());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    for (Id& corner : corners)
    {
      corner = std::lower_bound(points.begin(), points.end(), corner) - points.begin();
    }

    const ThresholdResult result = Threshold(context, this->Request(rule));
    EXPECT_TRUE(Same(result.Cells.Ids(), cells));
    ASSERT_EQ(
      result.Unchanged, !this->Grid && !cells.empty() && offsets.size() == this->Offsets.size());
    if (!result.Unchanged)
    {
      EXPECT_TRUE(Same(result.Points.Ids(), points));
      EXPECT_TRUE(Same(result.NewCells.Offsets, offsets));
      EXPECT_TRUE(Same(result.NewCells.Connectivity, corners));
    }
  }

  std::vector<Id> Corners;

private:
  explicit ThresholdCase(Id pointCount)
  {
    Random random(pointCount);
    this->Values = Tabulate(pointCount, [&](Id point)
      { return point % 97 == 96 ? std::numeric_limits<double>::quiet_NaN() : random.Fraction(); });
  }
  void EndCell() { this->Offsets.push_back(static_cast<Id>(this->Corners.size())); }

  std::vector<double> Values;
  std::vector<Id> Offsets{ 0 };
  std::optional<LatticeCells> Grid;
};

TEST_ON(RunsOn::Both, Threshold, ListedCellsMatchBruteForce)
{
  for (const Id cells : { 0, 1, 63, 64, 65, 9001 })
  {
    for (const int cellSize : { 0, 3 })
    {
      SCOPED_TRACE(std::to_string(cells) + " cells of " + std::to_string(cellSize));
      const ThresholdCase listed = ThresholdCase::Listed(cells + 5, cells, cellSize);
      listed.Check(context, Condition::Kind::AllCorners);
      listed.Check(context, Condition::Kind::AnyCorner);
    }
  }
}

TEST_ON(RunsOn::Both, Threshold, LatticesMatchBruteForce)
{
  const Id shapes[][3] = { { 1, 1, 1 }, { 2, 2, 2 }, { 200, 1, 1 }, { 1, 1, 130 }, { 1, 33, 17 },
    { 65, 1, 9 }, { 64, 5, 4 }, { 65, 4, 3 }, { 3, 50, 7 }, { 131, 9, 8 } };
  for (const auto& shape : shapes)
  {
    SCOPED_TRACE(testing::PrintToString(shape));
    const ThresholdCase lattice = ThresholdCase::Lattice(shape[0], shape[1], shape[2]);
    lattice.Check(context, Condition::Kind::AllCorners);
    lattice.Check(context, Condition::Kind::AnyCorner);
  }
}

TEST_ON(RunsOn::Both, Threshold, PointIdOutOfRangeIsInvalidInput)
{
  for (const Id bad : { Id{ -1 }, Id{ 100 }, Id{ 1 } << 32 })
  {
    ThresholdCase listed = ThresholdCase::Listed(100, 100, 3);
    listed.Corners[151] = bad;
    EXPECT_THROW(Threshold(context, listed.Request(Condition::Kind::AnyCorner)), InvalidInput);
  }
  ThresholdCase::Listed(100, 100, 3).Check(context);
}

TEST_ON(RunsOn::Both, Threshold, SurvivesEachRefusedAllocation)
{
  for (const ThresholdCase& input :
    { ThresholdCase::Listed(300, 400, 0), ThresholdCase::Lattice(9, 8, 7) })
  {
    ExpectSurvivesEachRefusal(context, [&] { input.Check(context); });
  }
}

TEST_ON(RunsOn::Both, Threshold, RunsOnSeveralThreadsAtOnce)
{
  std::vector<std::future<void>> threads;
  threads.reserve(4);
  for (Id thread = 0; thread < 4; ++thread)
  {
    threads.push_back(std::async(std::launch::async,
      [thread, backend = context.GetBackend()]
      {
        const ThresholdCase listed = ThresholdCase::Listed(3000 + thread, 5000 + thread, 0);
        for (int round = 0; round < 5; ++round)
        {
          Context own(backend);
          listed.Check(own);
        }
      }));
  }
  for (auto& thread : threads)
  {
    thread.get();
  }
}

TEST_ON(RunsOn::SeparateMemory, Threshold, StreamsUnderALimit)
{
  for (const ThresholdCase& input : { ThresholdCase::Listed(40000, 50000, 0),
         ThresholdCase::Listed(40000, 50000, 4), ThresholdCase::Lattice(41, 40, 39) })
  {
    ExpectStreams([&] { input.Check(context, Condition::Kind::AllCorners); });
    ExpectStreams([&] { input.Check(context, Condition::Kind::AnyCorner); });
  }
}

}
}

// Threshold against a loop over the cells.
#include "BruteForce.h"
#include "Routes.h"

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
      listed.Corners.push_back(Tabulate(cellSize > 0 ? cellSize : random.Below(7),
        [&](Id) { return Id{ random.Below(pointCount) }; }));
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
        lattice.Corners.push_back(corners);
      }
    }
    return lattice;
  }

  Extraction Run(Context& context, Rule::Kind kind, Route route) const
  {
    const CellSet cells = this->Grid ? CellSet::Of(*this->Grid)
                                     : CellSet::Of(ToIdLists(this->Corners, this->PointCount()));
    const Array values = Array::Of(this->Values.data(), this->PointCount());
    return ThresholdBy(route, context, cells, Rule::Of(kind, { Rule::On(values, Bounds) }));
  }

  void Check(Context& context, Rule::Kind kind, Route route) const
  {
    SCOPED_TRACE(NameOf(route));
    const ExpectedMesh expected = ThresholdByLoop(this->Corners, this->PointCount(),
      kind == Rule::Kind::AllCorners, [this](Id point)
      { return this->Values[point] >= Bounds.Lower && this->Values[point] <= Bounds.Upper; });

    const Extraction result = this->Run(context, kind, route);
    EXPECT_TRUE(Same(SourcesIn(result.Cells), expected.Cells));
    ASSERT_EQ(result.Unchanged,
      !this->Grid && !expected.Cells.empty() && expected.Cells.size() == this->Corners.size());
    if (result.Unchanged)
    {
      EXPECT_TRUE(Same(SourcesIn(result.Points), Indices(this->PointCount())));
      EXPECT_TRUE(Same(ListsIn(result.NewCells.Corners), this->Corners));
      return;
    }
    EXPECT_TRUE(Same(SourcesIn(result.Points), expected.Points));
    EXPECT_TRUE(Same(ListsIn(result.NewCells.Corners), expected.Corners));
    EXPECT_EQ(result.NewCells.PointCount(), static_cast<Id>(expected.Points.size()));
  }

  void Check(Context& context, Rule::Kind kind = Rule::Kind::AllCorners) const
  {
    for (const Route route : Routes)
    {
      this->Check(context, kind, route);
    }
  }

  Lists Corners;

private:
  explicit ThresholdCase(Id pointCount)
  {
    Random random(pointCount);
    this->Values = Tabulate(pointCount, [&](Id point)
      { return point % 97 == 96 ? std::numeric_limits<double>::quiet_NaN() : random.Fraction(); });
  }
  Id PointCount() const { return static_cast<Id>(this->Values.size()); }

  std::vector<double> Values;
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
      listed.Check(context, Rule::Kind::AllCorners);
      listed.Check(context, Rule::Kind::AnyCorner);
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
    lattice.Check(context, Rule::Kind::AllCorners);
    lattice.Check(context, Rule::Kind::AnyCorner);
  }
}

TEST_ON(RunsOn::Both, Threshold, PointIdOutOfRangeIsInvalidInput)
{
  for (const Id bad : { Id{ -1 }, Id{ 100 }, Id{ 1 } << 32 })
  {
    ThresholdCase listed = ThresholdCase::Listed(100, 100, 3);
    listed.Corners[50][1] = bad;
    for (const Route route : Routes)
    {
      EXPECT_THROW(listed.Run(context, Rule::Kind::AnyCorner, route), InvalidInput);
    }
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
    ExpectStreams([&] { input.Check(context, Rule::Kind::AllCorners, Route::InPlace); });
    ExpectStreams([&] { input.Check(context, Rule::Kind::AnyCorner, Route::InPlace); });
  }
}

}
}

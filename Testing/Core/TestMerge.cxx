// Merge against a comparison of every two points.
#include "Harness.h"

#include <winnow/Merge.h>

#include <limits>

namespace winnow::test
{
namespace
{

class MergeCase
{
public:
  /// Coordinates are eighths below `steps`, so points coincide, and lie exactly a tolerance apart.
  MergeCase(Id count, int steps)
    : Count(count)
  {
    Random random(count + steps);
    this->Points = Tabulate(3 * count,
      [&](Id index)
      {
        const float size = static_cast<float>(random.Below(steps)) / 8;
        return index % 301 == 300 ? std::numeric_limits<float>::quiet_NaN()
                                  : (random.Below(2) == 0 ? size : -size);
      });
    this->Corners = Tabulate(count / 4 * 3, [&](Id) { return Id{ random.Below(count) }; });
  }

  void Check(Context& context, double tolerance, bool removeUnused) const
  {
    SCOPED_TRACE(std::to_string(this->Count) + " points within " + std::to_string(tolerance));
    const std::vector<Id> survivors = this->Survivors(tolerance);
    std::vector<bool> used(this->Count, !removeUnused);
    for (const Id corner : this->Corners)
    {
      used[survivors[corner]] = true;
    }
    std::vector<Id> kept;
    std::vector<Id> map(this->Count, -1);
    for (Id point = 0; point < this->Count; ++point)
    {
      if (survivors[point] == point && used[point])
      {
        map[point] = static_cast<Id>(kept.size());
        kept.push_back(point);
      }
      map[point] = map[survivors[point]];
    }

    MergeRequest request;
    const auto ids = static_cast<Id>(this->Corners.size());
    request.Points = InterleavedView(this->Points.data(), this->Count, 3);
    request.Cells.Count = ids / 3;
    request.Cells.CellSize = 3;
    request.Cells.Connectivity = { this->Corners.data(), ids };
    request.Tolerance = tolerance;
    request.RemoveUnused = removeUnused;
    request.WantMap = true;
    const MergeResult result = Merge(context, request);
    EXPECT_TRUE(Same(result.Points.Ids(), kept));
    EXPECT_TRUE(Same(result.Map, map));
    ASSERT_EQ(result.NewCells.size(), 1U);
    EXPECT_TRUE(Same(result.NewCells[0].Connectivity,
      Tabulate(ids, [&](Id entry) { return map[this->Corners[entry]]; })));
  }

private:
  std::vector<Id> Survivors(double tolerance) const
  {
    std::vector<Id> survivors(this->Count, -1);
    for (Id point = 0; point < this->Count; ++point)
    {
      if (survivors[point] >= 0)
      {
        continue;
      }
      survivors[point] = point;
      for (Id other = point + 1; other < this->Count; ++other)
      {
        double squared = 0;
        for (int axis = 0; axis < 3; ++axis)
        {
          const double gap = this->Points[3 * point + axis] - this->Points[3 * other + axis];
          squared += gap * gap;
        }
        if (survivors[other] < 0 && squared <= tolerance * tolerance)
        {
          survivors[other] = point;
        }
      }
    }
    return survivors;
  }

  Id Count;
  std::vector<float> Points;
  std::vector<Id> Corners;
};

TEST_ON(RunsOn::Both, Merge, EqualPointsMatchBruteForce)
{
  for (const Id count : { 0, 1, 2, 65, 1000, 5001 })
  {
    MergeCase(count, 1).Check(context, 0, false);
    MergeCase(count, 8).Check(context, 0, false);
    MergeCase(count, 8).Check(context, 0, true);
  }
}

TEST_ON(RunsOn::Both, Merge, NearPointsMatchBruteForce)
{
  for (const Id count : { 0, 1, 65, 3001 })
  {
    for (const double tolerance : { 0.01, 0.125, 0.3, 100.0 })
    {
      MergeCase(count, 6).Check(context, tolerance, true);
      MergeCase(count, 20).Check(context, tolerance, false);
    }
  }
}

TEST_ON(RunsOn::Both, Merge, SurvivesEachRefusedAllocation)
{
  const MergeCase input(400, 5);
  ExpectSurvivesEachRefusal(context, [&] { input.Check(context, 0, true); });
  ExpectSurvivesEachRefusal(context, [&] { input.Check(context, 0.2, true); });
}

/// The number in "needs <number> bytes".
Id BytesNeeded(const std::string& message)
{
  const std::size_t place = message.find("needs ");
  return place == std::string::npos ? 0 : std::stoll(message.substr(place + 6));
}

TEST_ON(RunsOn::SeparateMemory, Merge, OverTheLimitItNamesALimitThatIsEnough)
{
  const MergeCase input(5001, 12);
  for (const double tolerance : { 0.0, 0.125 })
  {
    const auto run = [&] { input.Check(context, tolerance, true); };
    SetDeviceMemoryLimit(1000);
    const std::string message = MessageOf<OutOfMemory>(run);
    ASSERT_GT(BytesNeeded(message), 1000) << message;
    SetDeviceMemoryLimit(BytesNeeded(message));
    EXPECT_NO_THROW(run());
  }
}

}
}

// Merge against a comparison of every two points.
#include "BruteForce.h"
#include "Routes.h"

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
    this->Corners = Tabulate(
      count / 4, [&](Id) { return Tabulate(3, [&](Id) { return Id{ random.Below(count) }; }); });
  }

  void Check(Context& context, double tolerance, bool removeUnused,
    const std::vector<Route>& routes = { Route::InPlace, Route::Plain }) const
  {
    SCOPED_TRACE(std::to_string(this->Count) + " points within " + std::to_string(tolerance));
    const ExpectedMesh expected =
      MergeByLoop(this->Corners, SurvivorsByLoop(this->Points, tolerance), removeUnused);

    const Array points = Array::Of(this->Points.data(), this->Count, 3);
    IdLists triangles = ToIdLists(this->Corners, this->Count);
    triangles.Size = 3;
    triangles.Offsets = {};
    for (const Route route : routes)
    {
      SCOPED_TRACE(NameOf(route));
      const Merged result =
        MergeBy(route, context, points, CellSet::Of(triangles), { tolerance, false, removeUnused });
      EXPECT_TRUE(Same(SourcesIn(result.Points), expected.Points));
      EXPECT_TRUE(Same(ValuesIn<Id>(result.Ids), expected.NewIds));
      EXPECT_TRUE(Same(SourcesIn(result.Cells), expected.Cells));
      EXPECT_TRUE(Same(ListsIn(result.NewCells.Corners), expected.Corners));
    }
  }

private:
  Id Count;
  std::vector<float> Points;
  Lists Corners;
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
    const auto run = [&] { input.Check(context, tolerance, true, { Route::InPlace }); };
    SetDeviceMemoryLimit(1000);
    const std::string message = MessageOf<OutOfMemory>(run);
    ASSERT_GT(BytesNeeded(message), 1000) << message;
    SetDeviceMemoryLimit(BytesNeeded(message));
    EXPECT_NO_THROW(run());
  }
}

}
}

// Chains and crowds of near points, which the parallel rounds leave to the serial loop on the host.
#include "BruteForce.h"
#include "Routes.h"

namespace winnow::test
{
namespace
{

/// The serial loop takes 16,384 points at a time, so this is four batches and a part of one.
constexpr Id GreedyPoints = 70001;

/// That loop alone reports progress from 0.5 up to 0.7, once a batch.
struct BatchCounter : Monitor
{
  void BeginStage(const char* /*name*/) override {}
  void EndStage(const char* /*name*/) override {}
  void Progress(double fraction) override
  {
    this->Batches += fraction >= 0.5 && fraction < 0.7 ? 1 : 0;
  }
  int Batches = 0;
};

void ExpectSurvivorsInBatches(
  Context& context, const std::vector<float>& coordinates, double tolerance, const Ids& survivors)
{
  const ExpectedMesh expected = MergeByLoop({}, survivors, false);
  for (const Route route : Routes)
  {
    SCOPED_TRACE(NameOf(route));
    BatchCounter counter;
    Context watched(context.GetBackend(), &counter);
    const Merged result = MergeBy(route, watched, Array::Of(coordinates.data(), GreedyPoints, 3),
      CellSet::OfPoints(GreedyPoints), { tolerance, false, false });
    EXPECT_GE(counter.Batches, 4);
    EXPECT_TRUE(Same(SourcesIn(result.Points), expected.Points));
    EXPECT_TRUE(Same(ValuesIn<Id>(result.Ids), expected.NewIds));
  }
}

TEST_ON(RunsOn::Both, GreedyMerge, KeepsEveryThirdPointOfAnEvenChain)
{
  // Three does not divide the batch size, so groups lie across the ends of batches.
  const auto coordinates = Tabulate(3 * GreedyPoints,
    [](Id index)
    {
      const Id point = index / 3;
      return static_cast<float>(index % 3 == 0 ? point : 0);
    });
  ExpectSurvivorsInBatches(
    context, coordinates, 2, Tabulate(GreedyPoints, [](Id point) { return point - point % 3; }));
}

TEST_ON(RunsOn::Both, GreedyMerge, DriftingCrowdMatchesBruteForce)
{
  // Each batch has new survivors, and points in reach of several, of its own and of earlier ones.
  // Whole coordinates keep the distances exact.
  Random random(1);
  std::vector<float> coordinates;
  for (Id point = 0; point < GreedyPoints; ++point)
  {
    for (const Id drift : { point / 256, Id{ 0 }, Id{ 0 } })
    {
      coordinates.push_back(static_cast<float>(drift + random.Below(40)));
    }
  }
  ExpectSurvivorsInBatches(context, coordinates, 15, SurvivorsByLoop(coordinates, 15));
}

}
}

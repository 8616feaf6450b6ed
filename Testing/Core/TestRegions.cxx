// The labels of random lattices, against a flood fill.
#include <winnow/operations/Regions.h>

#include "ArrayHarness.h"

#include <cmath>
#include <random>

namespace winnow::test
{
namespace
{

Ids NeighboursOf(Id cell, const Touching& lattice)
{
  const Index3& size = lattice.Size;
  Ids neighbours;
  for (Id near = 0; near < 27; ++near)
  {
    const Index3 step{ near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1 };
    Index3 at{ cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1] };
    bool touches = std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]) <= lattice.MostAxes;
    for (int axis = 0; axis < 3; ++axis)
    {
      at[axis] += step[axis];
      touches = touches && (lattice.Periodic[axis] || (at[axis] >= 0 && at[axis] < size[axis]));
      at[axis] = (at[axis] + size[axis]) % size[axis];
    }
    neighbours.insert(neighbours.end(), touches, at[0] + size[0] * (at[1] + size[1] * at[2]));
  }
  return neighbours;
}

/// The value 0 is the background.
std::vector<int> LabelsByFlood(const std::vector<int>& values, const Touching& lattice)
{
  std::vector<int> labels(values.size());
  int count = 0;
  for (Id start = 0; start < static_cast<Id>(values.size()); ++start)
  {
    if (values[start] == 0 || labels[start] != 0)
    {
      continue;
    }
    labels[start] = ++count;
    for (Ids open{ start }; !open.empty();)
    {
      const Id cell = open.back();
      open.pop_back();
      for (const Id other : NeighboursOf(cell, lattice))
      {
        if (values[other] == values[cell] && labels[other] == 0)
        {
          labels[other] = count;
          open.push_back(other);
        }
      }
    }
  }
  return labels;
}

std::vector<int> LabelsOf(
  Context& context, const Array& values, const Touching& lattice, const LabelOptions& options = {})
{
  const LatticeLabels found = LabelLattice(context, values, lattice, options);
  std::vector<int> labels = ValuesIn<int>(Download(context, found.Ids));
  EXPECT_EQ(found.Count, labels.empty() ? 0 : *std::max_element(labels.begin(), labels.end()));
  return labels;
}

TEST_ON(RunsOn::Both, Regions, LabelsAsAFloodFillDoes)
{
  std::mt19937 random(7);
  const Id lengths[] = { 1, 2, 3, 7, 31, 63, 64, 65, 130 };
  for (int round = 0; round < 300; ++round)
  {
    Touching lattice{ { lengths[random() % 9], lengths[random() % 4], lengths[random() % 4] },
      1 + round % 3 };
    for (bool& wraps : lattice.Periodic)
    {
      wraps = random() % 4 == 0;
    }
    const auto kinds = 1 + random() % 2 * 2;
    const auto percent = 5 + random() % 70;
    const auto length = 1 + random() % 2 * (random() % 40);
    int value = 0;
    const std::vector<int> values = Tabulate(lattice.Size[0] * lattice.Size[1] * lattice.Size[2],
      [&](Id /*cell*/)
      {
        const int next = random() % 100 < percent ? 1 + static_cast<int>(random() % kinds) : 0;
        return value = random() % length == 0 ? next : value;
      });
    ASSERT_TRUE(
      Same(LabelsOf(context, ToHostArray(values), lattice), LabelsByFlood(values, lattice)))
      << "round " << round;
  }
}

TEST_ON(RunsOn::Both, Regions, TakeAnyBackground)
{
  using Labels = std::vector<int>;
  const Touching row{ { 1, 6, 1 } };
  const Array reals = ToHostArray<float>({ NAN, -NAN, 0.0F, -0.0F, 2.5F, 3 });
  EXPECT_EQ(LabelsOf(context, reals, row), (Labels{ 1, 1, 0, 0, 2, 3 }));
  EXPECT_EQ(LabelsOf(context, reals, row, { NAN }), (Labels{ 0, 0, 1, 1, 2, 3 }));
  EXPECT_EQ(LabelsOf(context, reals, row, { 0, true }), (Labels{ 1, 1, 0, 0, 2, 2 }));
  const Array bytes = ToHostArray<std::int8_t>({ -1, -1, 0, 0, 5, -1 });
  EXPECT_EQ(LabelsOf(context, bytes, row, { -1 }), (Labels{ 0, 0, 1, 1, 2, 0 }));
  for (const LabelOptions& none : { LabelOptions{ 255 }, { 0.5 }, { std::nullopt } })
  {
    EXPECT_EQ(LabelsOf(context, bytes, row, none), (Labels{ 1, 1, 2, 2, 3, 4 }));
  }
  const Array wide = ToHostArray<Word>({ ~0UL, ~1UL, ~1UL, 0, ~0UL, 0, 0, 0, 0, 0, 0, 0 }, 2);
  EXPECT_EQ(LabelsOf(context, wide.Component(0), row, { ~0UL }), (Labels{ 0, 1, 0, 2, 2, 2 }));
  EXPECT_TRUE(LabelsOf(context, bytes.Slice({ 0, 0 }), { { 4, 0, 1 } }).empty());
  EXPECT_THROW(LabelsOf(context, bytes, { { 2, 2, 2 } }), InvalidInput);
}

}
}

// Core's functions on host arrays and cells, at the ends of what they take.
#include <winnow/Joined.h>

#include "ArrayHarness.h"

namespace winnow::test
{
namespace
{

TEST(Join, WidensAPartThatHasARecipe)
{
  const Array narrow =
    Join({ ToHostArray<float>({ 1, 2 }), ToHostArray<float>({ 3 }) }, ValueType::Float32, 1);
  const Array wide = Join({ narrow, ToHostArray<double>({ 0.1 }) }, ValueType::Float64, 1);
  EXPECT_EQ(ValuesIn<double>(GatherOnHost(wide, GatherMap::Identity(4))),
    (std::vector<double>{ 1, 2, 3, 0.1 }));
}

TEST(SortByKind, CountsNoCellOfTheEmptyType)
{
  for (const Lists& corners : { Lists{}, Lists{ { 0, 1, 2 } } })
  {
    Extraction kept{ {}, {}, CellSet::Of(ToIdLists(corners, 3), CellType::Empty) };
    EXPECT_EQ(SortByKind(kept), (std::array<Id, PolyKindCount>{}));
  }
}

}
}

// Cell types and the faces of polyhedra, through Threshold and Merge.
#include "BruteForce.h"
#include "Routes.h"

namespace winnow::test
{
namespace
{

struct MixedMesh
{
  MixedMesh(Id cellCount, bool withPolyhedra)
    : PointCount(2 * cellCount + 8)
    , HasPolyhedra(withPolyhedra)
  {
    constexpr auto tetrahedron = static_cast<CellType>(10);
    constexpr std::pair<CellType, Id> shapes[] = { { CellType::Empty, 0 }, { CellType::Line, 2 },
      { CellType::Triangle, 3 }, { tetrahedron, 4 }, { CellType::Hexahedron, 8 },
      { CellType::Polyhedron, 5 } };
    Random random(cellCount);
    for (Id cell = 0; cell < cellCount; ++cell)
    {
      const auto [type, size] = shapes[random.Below(withPolyhedra ? 6 : 5)];
      this->Types.push_back(static_cast<std::uint8_t>(type));
      this->Corners.push_back(
        Tabulate(size, [&](Id) { return Id{ random.Below(this->PointCount) }; }));
      this->FacesOfCells.emplace_back();
      if (type == CellType::Polyhedron)
      {
        // A pyramid, whose faces are not stored in the order in which it lists them.
        for (const Ids& face :
          Lists{ { 0, 1, 2, 3 }, { 0, 1, 4 }, { 1, 2, 4 }, { 2, 3, 4 }, { 3, 0, 4 } })
        {
          Ids& faces = this->FacesOfCells.back();
          faces.insert(faces.begin(), static_cast<Id>(this->PointsOfFaces.size()));
          this->PointsOfFaces.push_back(Picked(this->Corners.back(), face));
        }
      }
    }
  }

  CellSet Cells() const
  {
    CellSet cells = CellSet::Of(ToIdLists(this->Corners, this->PointCount));
    cells.Types = ToHostArray(this->Types);
    if (this->HasPolyhedra)
    {
      cells.Faces = { ToIdLists(this->FacesOfCells, static_cast<Id>(this->PointsOfFaces.size())),
        ToIdLists(this->PointsOfFaces, this->PointCount) };
    }
    return cells;
  }

  void ExpectCells(const CellSet& cells, const ExpectedMesh& expected) const
  {
    EXPECT_TRUE(Same(ListsIn(cells.Corners), expected.Corners));
    EXPECT_TRUE(Same(ValuesIn<std::uint8_t>(cells.Types), Picked(this->Types, expected.Cells)));
    ASSERT_EQ(cells.Faces.has_value(), this->HasPolyhedra);
    if (!this->HasPolyhedra)
    {
      return;
    }
    // The faces of the cells that stay are numbered in the order in which those list them.
    Lists facesOfCells = Picked(this->FacesOfCells, expected.Cells);
    Lists pointsOfFaces;
    for (Ids& faces : facesOfCells)
    {
      for (Id& face : faces)
      {
        pointsOfFaces.push_back(Picked(expected.NewIds, this->PointsOfFaces[face]));
        face = static_cast<Id>(pointsOfFaces.size()) - 1;
      }
    }
    EXPECT_TRUE(Same(ListsIn(cells.Faces->FacesOfCells), facesOfCells));
    EXPECT_TRUE(Same(ListsIn(cells.Faces->PointsOfFaces), pointsOfFaces));
    EXPECT_EQ(cells.Faces->FacesOfCells.Limit, static_cast<Id>(pointsOfFaces.size()));
    EXPECT_EQ(cells.Faces->PointsOfFaces.Limit, static_cast<Id>(expected.Points.size()));
  }

  /// Keeps the cells whose points all have a value, from 0 to 99, of at most `most`.
  void CheckThreshold(Context& context, Route route, int most) const
  {
    SCOPED_TRACE(NameOf(route));
    const std::vector<int> values = RandomInts(this->PointCount, 100);
    const ExpectedMesh expected = ThresholdByLoop(
      this->Corners, this->PointCount, true, [&](Id point) { return values[point] <= most; });
    const Rule rule = Rule::On(ToHostArray(values), Between{ 0, static_cast<double>(most) });
    const Extraction result =
      ThresholdBy(route, context, this->Cells(), Rule::Of(Rule::Kind::AllCorners, { rule }));
    EXPECT_TRUE(Same(SourcesIn(result.Cells), expected.Cells));
    this->ExpectCells(result.NewCells, expected);
  }

  void CheckMerge(Context& context, Route route, double tolerance) const
  {
    SCOPED_TRACE(NameOf(route));
    const std::vector<int> steps = RandomInts(3 * this->PointCount, 12);
    const std::vector<float> points(steps.begin(), steps.end());
    const ExpectedMesh expected =
      MergeByLoop(this->Corners, SurvivorsByLoop(points, tolerance), true);
    const Merged result =
      MergeBy(route, context, ToHostArray(points, 3), this->Cells(), { tolerance });
    EXPECT_TRUE(Same(SourcesIn(result.Points), expected.Points));
    this->ExpectCells(result.NewCells, expected);
  }

  Id PointCount;
  bool HasPolyhedra;
  Lists Corners;
  std::vector<std::uint8_t> Types;
  Lists FacesOfCells;
  Lists PointsOfFaces;
};

TEST_ON(RunsOn::Both, CellSet, ThresholdCarriesTypesAndFaces)
{
  for (const Id cellCount : { 0, 65, 6001 })
  {
    for (const bool withPolyhedra : { false, true })
    {
      const MixedMesh mesh(cellCount, withPolyhedra);
      // No cell, few, many, and all that have points.
      for (const int most : { -1, 30, 85, 99 })
      {
        SCOPED_TRACE(std::to_string(cellCount) + " cells up to " + std::to_string(most));
        mesh.CheckThreshold(context, Route::InPlace, most);
        mesh.CheckThreshold(context, Route::Plain, most);
      }
    }
  }
}

TEST_ON(RunsOn::Both, CellSet, MergeCarriesTypesAndFaces)
{
  for (const Id cellCount : { 0, 65, 1501 })
  {
    for (const bool withPolyhedra : { false, true })
    {
      const MixedMesh mesh(cellCount, withPolyhedra);
      for (const double tolerance : { 0, 1 })
      {
        SCOPED_TRACE(std::to_string(cellCount) + " cells within " + std::to_string(tolerance));
        mesh.CheckMerge(context, Route::InPlace, tolerance);
        mesh.CheckMerge(context, Route::Plain, tolerance);
      }
    }
  }
}

TEST_ON(RunsOn::Both, CellSet, PolyhedraSurviveEachRefusedAllocation)
{
  const MixedMesh mesh(65, true);
  for (const Route route : Routes)
  {
    ExpectSurvivesEachRefusal(context, [&] { mesh.CheckThreshold(context, route, 85); });
    ExpectSurvivesEachRefusal(context, [&] { mesh.CheckMerge(context, route, 0); });
  }
}

TEST_ON(RunsOn::Both, CellSet, FaceWithAPointOfNoCellIsInvalidInput)
{
  MixedMesh mesh(65, true);
  const Id unused = mesh.PointCount++;
  for (const Id stray : { unused, Id{ -1 }, mesh.PointCount })
  {
    mesh.PointsOfFaces.at(7).at(1) = stray;
    const Rule everyCell = Rule::Of(Rule::Kind::AllOf, {});
    for (const Route route : Routes)
    {
      EXPECT_PRED2(Contains,
        MessageOf<InvalidInput>([&] { ThresholdBy(route, context, mesh.Cells(), everyCell); }),
        "point id " + std::to_string(stray) + " ");
    }
  }
}

TEST_ON(RunsOn::Both, CellSet, FaceIdOutOfRangeIsInvalidInput)
{
  MixedMesh mesh(65, true);
  const auto polyhedron = std::find(mesh.Types.begin(), mesh.Types.end(), 42) - mesh.Types.begin();
  mesh.FacesOfCells.at(polyhedron).at(2) = static_cast<Id>(mesh.PointsOfFaces.size());
  EXPECT_THROW(Upload(context, mesh.Cells()), InvalidInput);
}

TEST_ON(RunsOn::Both, CellSet, MergeSortsCollapsedPolyDataByKind)
{
  // Points 0 and 1 coincide, as do 2 and 3.
  const Array points =
    ToHostArray<float>({ 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 }, 3);
  CellSet cells = CellSet::Of(
    ToIdLists({ { 0, 1, 2, 4 }, { 1, 3, 4, 5 }, { 0, 2, 3 }, { 0, 1, 0 } }, 6), CellType::Polygon);
  cells.IsPolyData = true;
  for (const Route route : Routes)
  {
    SCOPED_TRACE(NameOf(route));
    const Merged result = MergeBy(route, context, points, cells, {});
    EXPECT_EQ(SourcesIn(result.Cells), (Ids{ 3, 2, 0, 1 }));
    EXPECT_EQ(
      ListsIn(result.NewCells.Corners), (Lists{ { 0 }, { 0, 1 }, { 0, 1, 2 }, { 0, 1, 2, 3 } }));
    const std::vector<std::uint8_t> vertexLineTriangleQuad{ 1, 3, 5, 9 };
    EXPECT_EQ(ValuesIn<std::uint8_t>(result.NewCells.Types), vertexLineTriangleQuad);
  }
}

}
}

// The surface of some of a box's voxels, listed and as a lattice, against a loop over their sides.
#include <winnow/Bits.h>
#include <winnow/operations/Surface.h>

#include "BruteForce.h"
#include "Routes.h"

namespace winnow::test
{
namespace
{

struct VoxelBox
{
  explicit VoxelBox(Id side)
    : Side(side)
    , Kept(RandomInts(side * side * side, 3))
  {
    const Id row = side + 1;
    const auto cornersOf = [&](Id cell)
    {
      const Id first = cell % side + row * (cell / side % side + row * (cell / side / side));
      return Tabulate(8,
        [&](Id corner) { return first + corner % 2 + row * (corner / 2 % 2 + corner / 4 * row); });
    };
    this->Corners = Tabulate(side * side * side, cornersOf);
  }

  CellSet Cells(bool listed) const
  {
    const Id row = this->Side + 1;
    CellSet cells = listed ? CellSet::Of(ToIdLists(this->Corners, row * row * row))
                           : CellSet::Of(LatticeCells{ { row, row, row } });
    cells.OnlyType = CellType::Voxel;
    return cells;
  }

  /// Each face as its points in rising order, and then its cell.
  Lists FacesByLoop() const
  {
    Lists faces;
    const Id steps[] = { 1, this->Side, this->Side * this->Side };
    for (Id cell = 0; cell < static_cast<Id>(this->Kept.size()); ++cell)
    {
      for (int face = 0; face < 6 && this->Kept[cell] > 0; ++face)
      {
        const Id step = steps[face / 2];
        const bool isLast = cell / step % this->Side == face % 2 * (this->Side - 1);
        if (isLast || this->Kept[face % 2 == 0 ? cell - step : cell + step] == 0)
        {
          Ids& ids = faces.emplace_back();
          for (int corner = 0; corner < 8; ++corner)
          {
            ids.insert(
              ids.end(), (corner >> face / 2 & 1) == face % 2, this->Corners[cell][corner]);
          }
          ids.push_back(cell);
        }
      }
    }
    return faces;
  }

  Id Side;
  std::vector<int> Kept;
  Lists Corners;
};

Boundary SurfaceBy(Route route, Context& context, const CellSet& onHost, const Rule& kept)
{
  if (route == Route::InPlace)
  {
    SurfaceJob job;
    job.Cells = onHost;
    job.Present = kept;
    return Download(context, Surface(context, job));
  }
  const CellSet cells = Upload(context, onHost);
  const Array flags = SelectCells(context, cells, UploadValues(context, kept));
  const Neighbours neighbours = cells.Lattice
    ? Neighbours{}
    : FindNeighbours(context, cells, GatherMap::Identity(cells.Count()), {});
  const Boundary found = Surface(context, cells, neighbours, { flags, flags, {} }, {});
  return { Download(context, found.Cells), {}, Download(context, found.Points),
    Download(context, found.Corners), found.KindCounts };
}

void CheckSurface(Context& context, const VoxelBox& box, bool listed, Route route)
{
  const Array values = Array::Of(box.Kept.data(), static_cast<Id>(box.Kept.size()));
  const Boundary found =
    SurfaceBy(route, context, box.Cells(listed), Rule::On(values, Between{ 1, 2 }));
  const Ids cells = SourcesIn(found.Cells);
  Lists faces = Renumbered(ListsIn(found.Corners), SourcesIn(found.Points));
  for (std::size_t face = 0; face < faces.size(); ++face)
  {
    std::sort(faces[face].begin(), faces[face].end());
    faces[face].push_back(cells[face]);
  }
  EXPECT_TRUE(Same(faces, box.FacesByLoop())) << NameOf(route) << (listed ? ", listed" : "");
}

TEST_ON(RunsOn::Both, Surface, MatchesBruteForce)
{
  for (const Id side : { 1, 2, 9, 33 })
  {
    for (const Route route : Routes)
    {
      CheckSurface(context, VoxelBox(side), true, route);
      CheckSurface(context, VoxelBox(side), false, route);
    }
  }
}

TEST_ON(RunsOn::Both, Surface, SurvivesEachRefusal)
{
  const VoxelBox box(9);
  ExpectSurvivesEachRefusal(context, [&] { CheckSurface(context, box, true, Route::InPlace); });
}

}
}

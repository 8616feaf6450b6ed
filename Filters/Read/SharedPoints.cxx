#include "SharedPoints.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/Composites.h"
#include "../Bridge/DataSets.h"
#include "Lattices.h"

#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <map>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Unlike GetPoint, it is safe on several threads.
std::function<winnow::Position(Id)> PositionsOf(vtkDataSet* data)
{
  vtkDataArray* stored = StoredPoints(data);
  if (!stored)
  {
    return [lattice = LatticePointsOf(data)](Id point) { return lattice.At(point); };
  }
  const winnow::Array view = ViewArray(stored, data->GetNumberOfPoints());
  return winnow::Dispatch(view.Type,
    [&](auto zero) -> std::function<winnow::Position(Id)>
    {
      return [view](Id point)
      {
        const auto along = [&](int axis)
        { return static_cast<double>(view.Get<decltype(zero)>(point, axis)); };
        return winnow::Position{ along(0), along(1), along(2) };
      };
    });
}

/// Vertices only repeat the flags of their points.
bool HasGhostCells(vtkDataSet* data)
{
  auto* poly = vtkPolyData::SafeDownCast(data);
  const bool areVertices = poly && poly->GetNumberOfVerts() == poly->GetNumberOfCells();
  vtkDataArray* flags = areVertices ? nullptr : data->GetCellGhostArray();
  return flags && HasAnyBits(ViewArray(flags, flags->GetNumberOfTuples()), winnow::DuplicateCell);
}

/// Where an image's indices lie, in space and in its frame.
struct Tile
{
  static Tile Of(vtkImageData* image, const winnow::LatticePlace& place, int mesh)
  {
    Tile tile{ place, mesh, {}, {}, {}, {} };
    std::copy_n(image->GetExtent(), 6, tile.Extent.begin());
    image->GetOrigin(tile.Origin.data());
    image->GetSpacing(tile.Spacing.data());
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, tile.Direction.begin());
    return tile;
  }
  auto Level() const { return std::pair(this->Place.Frame, this->Place.Stride); }
  auto Geometry() const { return std::tie(this->Origin, this->Spacing, this->Direction); }

  winnow::LatticePlace Place;
  int Mesh;
  std::array<int, 6> Extent;
  std::array<double, 3> Origin;
  std::array<double, 3> Spacing;
  std::array<double, 9> Direction;
};

/// The image with the origin of `first`. Null if that would move it by more than rounding.
vtkSmartPointer<vtkImageData> Reframe(vtkImageData* image, const Tile& own, const Tile& first)
{
  std::array<int, 6> extent{};
  for (std::size_t side = 0; side < 6; ++side)
  {
    const std::size_t axis = side / 2;
    const Id index = (own.Place.First[axis] - first.Place.First[axis]) / own.Place.Stride[axis] +
      first.Extent[2 * axis] + own.Extent[side] - own.Extent[2 * axis];
    extent[side] = static_cast<int>(index);
  }
  auto copy = vtk::TakeSmartPointer(image->NewInstance());
  copy->ShallowCopy(image);
  copy->SetExtent(extent.data());
  copy->SetOrigin(first.Origin.data());
  copy->SetSpacing(first.Spacing.data());
  // The shallow copy may share the input's matrix.
  const vtkNew<vtkMatrix3x3> direction;
  direction->DeepCopy(first.Direction.data());
  copy->SetDirectionMatrix(direction);
  const double allowed = std::hypot(own.Spacing[0], own.Spacing[1], own.Spacing[2]) / 1000;
  for (std::size_t end = 0; end < 2; ++end)
  {
    double was[3];
    double is[3];
    image->TransformIndexToPhysicalPoint(
      own.Extent[end], own.Extent[2 + end], own.Extent[4 + end], was);
    copy->TransformIndexToPhysicalPoint(extent[end], extent[2 + end], extent[4 + end], is);
    if (std::hypot(is[0] - was[0], is[1] - was[1], is[2] - was[2]) > allowed)
    {
      return nullptr;
    }
  }
  return copy;
}

}

std::vector<Piece> AlignPieces(
  const winnow::Ranks& ranks, vtkDataObject* input, const std::vector<Leaf>& leaves)
{
  std::vector<Piece> pieces;
  Id images = 0;
  for (const Leaf& leaf : leaves)
  {
    pieces.push_back({ vtkDataSet::SafeDownCast(leaf.Data), leaf.Mesh, -1, leaf.IsPartition });
    images += leaf.Data->IsA("vtkImageData") ? 1 : 0;
  }
  if (ranks.Total(images) < 2)
  {
    return pieces;
  }
  const std::vector<winnow::LatticePlace> places = PlaceLattices(ranks, input, leaves);
  std::vector<Tile> tiles;
  std::vector<Piece*> tiled;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    if (auto* image = vtkImageData::SafeDownCast(leaves[index].Data);
      image && places[index].Frame >= 0)
    {
      tiles.push_back(Tile::Of(image, places[index], leaves[index].Mesh));
      tiled.push_back(&pieces[index]);
    }
  }
  std::map<std::pair<int, winnow::Index3>, std::pair<Tile, int>> firsts;
  for (const Tile& tile : ranks.Gather(tiles))
  {
    firsts.try_emplace(tile.Level(), tile, static_cast<int>(firsts.size()));
  }
  for (std::size_t index = 0; index < tiles.size(); ++index)
  {
    const auto& [first, number] = firsts.at(tiles[index].Level());
    vtkSmartPointer<vtkImageData> image = vtkImageData::SafeDownCast(tiled[index]->Data);
    if (tiles[index].Geometry() != first.Geometry())
    {
      image = Reframe(image, tiles[index], first);
    }
    if (image)
    {
      *tiled[index] = { image, first.Mesh, number, tiled[index]->IsPartition };
    }
  }
  return pieces;
}

winnow::PointsOfPiece DescribePoints(const Piece& piece, Array ghosts)
{
  winnow::PointsOfPiece points{ piece.Mesh, piece.Data->GetNumberOfPoints(), {}, {},
    PositionsOf(piece.Data), std::move(ghosts), piece.Frame };
  if (vtkDataArray* ids = piece.Data->GetPointData()->GetGlobalIds())
  {
    using Type = winnow::ValueType;
    const Array view = ViewArray(ids, points.Count);
    const bool serves = view.Type == Type::Int32 || view.Type == Type::UInt64;
    points.GlobalIds = serves ? view : winnow::Convert<Id>(view);
  }
  else if (const int* extent = ExtentOf(piece.Data))
  {
    std::copy_n(extent, 6, points.Extent.emplace().begin());
  }
  return points;
}

void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<Piece>& pieces,
  std::vector<Array>& ghosts, bool hasAllPieces)
{
  std::vector<winnow::PointsOfPiece> points;
  ranks.Together(
    [&]
    {
      for (const Piece& piece : pieces)
      {
        points.push_back(DescribePoints(piece, ghosts[points.size()]));
        // Stock's ghost cells, and so their points, may come from any block of a multiblock.
        points.back().KeepsToItsMesh = piece.IsPartition && !HasGhostCells(piece.Data);
      }
    });
  winnow::FlagSharedPoints(ranks, points, hasAllPieces);
  std::transform(points.begin(), points.end(), ghosts.begin(),
    [](const winnow::PointsOfPiece& piece) { return piece.Ghosts; });
}

}

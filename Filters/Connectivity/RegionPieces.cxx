#include "RegionPieces.h"

#include "../Bridge/DataSets.h"
#include "../Read/Geometry.h"
#include "../Read/JoinedGeometry.h"
#include "../Read/Lattices.h"

#include <winnow/HostParallel.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>

using winnow::Array, winnow::Id, winnow::LatticeShape, winnow::RegionPiece;

namespace vtkwinnow
{
namespace
{

Array ReadGlobalIds(vtkDataSet* data, int association)
{
  vtkDataArray* ids = data->GetAttributes(association)->GetGlobalIds();
  return ids && ids->GetNumberOfComponents() == 1
    ? winnow::Convert<Id>(ViewArray(ids, data->GetNumberOfElements(association)))
    : Array{};
}

/// `shape` is that of an image, and becomes that of listed voxels.
void ReadPiece(vtkDataSet* data, RegionPiece& piece, LatticeShape& shape)
{
  piece.PointIds = ReadGlobalIds(data, vtkDataObject::POINT);
  piece.CellIds = ReadGlobalIds(data, vtkDataObject::CELL);
  if (const int* extent = ExtentOf(data))
  {
    piece.OnLattice = { LatticeOf(data), {}, { -1, { extent[0], extent[2], extent[4] } } };
  }
  else if (data->IsA("vtkUnstructuredGrid") && !piece.PointIds)
  {
    winnow::Context host(winnow::Location::Host);
    Block block = Block::OnItsOwn(host, data);
    piece.OnLattice = FindLattice(ReadCells(block), ReadPoints(block), shape);
  }
  if (shape.Group >= 0 || (piece.OnLattice && piece.OnLattice->Sites))
  {
    shape.Group = piece.Group;
    shape.Nests = true;
  }
}

}

std::vector<RegionPiece> ReadRegionPieces(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<Leaf>& leaves, bool acrossBlocks, bool isPeriodic)
{
  std::vector<RegionPiece> pieces(leaves.size());
  const auto count = static_cast<Id>(leaves.size());
  for (Id index = 0; index < count; ++index)
  {
    pieces[index].Mesh = leaves[index].Mesh;
    pieces[index].Whole = WholeOf(input, leaves[index]);
    pieces[index].Group = acrossBlocks ? 0 : pieces[index].Whole;
  }
  const auto isAlone = [&](Id index)
  {
    const auto differs = [&](Id other)
    { return other < 0 || other == count || pieces[other].Group != pieces[index].Group; };
    return ranks.Count() == 1 && differs(index - 1) && differs(index + 1);
  };

  std::vector<LatticeShape> shapes = ShapesOfImages(input, leaves);
  std::vector<vtkDataSet*> blocks(count);
  const auto read = [&](Id index)
  {
    if (isPeriodic || !isAlone(index))
    {
      blocks[index] = vtkDataSet::SafeDownCast(leaves[index].Data);
      ReadPiece(blocks[index], pieces[index], shapes[index]);
    }
  };
  ranks.Together([&] { winnow::ForEachToTheEnd(count, read); });
  const std::vector<winnow::LatticePlace> places = PlaceLattices(ranks, input, leaves, shapes);
  blocks.erase(std::remove(blocks.begin(), blocks.end(), nullptr), blocks.end());
  const winnow::ValueType pointType = WidestPointType(ranks, blocks);
  for (Id index = 0; index < count; ++index)
  {
    if (pieces[index].OnLattice && places[index].Frame >= 0)
    {
      pieces[index].OnLattice->Place = places[index];
    }
    pieces[index].PointsAt = [pointType, data = leaves[index].Data](const winnow::GatherMap& map)
    { return GatherOnHost(ViewPoints(vtkDataSet::SafeDownCast(data), pointType), map); };
  }
  return pieces;
}

}

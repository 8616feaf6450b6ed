#include "PresentBlocks.h"

#include "../Bridge/DataSets.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Gaps.h>

#include <vtkAlgorithm.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>

using winnow::Array, winnow::GatherMap, winnow::Id;

namespace vtkwinnow
{
namespace
{

vtkSmartPointer<vtkDataSet> WithPointGhosts(vtkDataSet* data, const Array& ghosts)
{
  if (!ghosts)
  {
    return data;
  }
  auto copy = vtk::TakeSmartPointer(data->NewInstance());
  copy->ShallowCopy(data);
  copy->GetPointData()->AddArray(Adopt(ghosts, vtkDataSetAttributes::GhostArrayName()));
  return copy;
}

PresentBlock ExtractPresent(vtkDataSet* given, vtkDataSet* data, bool inDouble)
{
  winnow::Context host(winnow::Location::Host);
  Block block = Block::OnItsOwn(host, data);
  if (!HasHidden(block))
  {
    return { given, data, GatherMap::Identity(given->GetNumberOfPoints()) };
  }
  winnow::CellSet cells = AsGrid(ReadCellsAndFaces(block));
  const GatherMap kept =
    Compact(host, SelectCells(host, cells, IsPresentCell(block, cells)), cells.Count());
  const GatherMap points =
    Compact(host, SelectPoints(host, cells, IsPresentPoint(block, cells)), cells.PointCount());
  winnow::RequireHostBytes(
    (kept.Count * std::max<Id>(cells.Corners.Size, 1) + points.Count) * Id{ sizeof(Id) },
    "the cells that are not hidden");
  cells.Corners = CheckOffsets(cells.Corners);
  // No other cell is present without all of its points.
  if (const auto types = DistinctTypes(cells);
    std::binary_search(types.begin(), types.end(), winnow::CellType::PolyVertex))
  {
    cells.Corners = KeepIds(cells.Corners, points);
  }

  const auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  block.Output = grid;
  BlockWriter writer(block);
  writer.SetPoints(points,
    inDouble && !StoredPoints(given) ? vtkAlgorithm::DOUBLE_PRECISION
                                     : vtkAlgorithm::DEFAULT_PRECISION);
  writer.SetCells(GatherCells(host, cells, kept, GatherCorners(host, cells, kept, points),
    cells.Faces ? NewIds(host, points) : Array{}));
  writer.CarryArrays(vtkDataObject::POINT, points);
  writer.CarryArrays(vtkDataObject::CELL, kept);
  return { given, grid, points };
}

}

void PresentBlock::StandIn(Block& block) const
{
  if (this->Data != this->Given)
  {
    block.ReplaceInput(this->Data);
  }
}

std::vector<PresentBlock> PresentBlocksOf(
  const std::vector<vtkDataSet*>& blocks, const Pieces& pieces, bool flagsCopies, bool inDouble)
{
  std::vector<PresentBlock> present(blocks.size());
  winnow::ForEachToTheEnd(static_cast<Id>(blocks.size()),
    [&](Id index)
    {
      vtkDataSet* aligned = pieces.OfLeaves()[index].Data;
      const vtkSmartPointer<vtkDataSet> data = WithPointGhosts(
        aligned ? aligned : blocks[index], flagsCopies ? pieces.GhostsOf(index) : Array{});
      present[index] = ExtractPresent(blocks[index], data, inDouble);
    });
  return present;
}

Array SpreadIds(const Array& ids, const std::vector<PresentBlock>& blocks)
{
  Id count = 0;
  for (const PresentBlock& block : blocks)
  {
    count += block.Points.SourceCount;
  }
  if (count == ids.Tuples)
  {
    return ids;
  }
  winnow::Context host(winnow::Location::Host);
  Array spread = Array::Allocate(winnow::ValueType::Int64, count);
  const Id* input = ids.Data<Id>();
  Id* output = spread.Data<Id>();
  for (const PresentBlock& block : blocks)
  {
    const Array places = NewIds(host, block.Points);
    winnow::ForEachIndex(places.Tuples,
      [&](Id point) { output[point] = places.IdAt(point) < 0 ? -1 : input[places.IdAt(point)]; });
    input += block.Points.Count;
    output += block.Points.SourceCount;
  }
  return spread;
}

}

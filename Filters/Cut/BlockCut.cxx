#include "BlockCut.h"

#include "../Bridge/DataSets.h"
#include "../Bridge/WedgeOrder.h"
#include "../Pipeline/Outcome.h"
#include "../Read/Faces.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"

#include <winnow/Transfer.h>

#include <vtkCellData.h>
#include <vtkPointData.h>

using winnow::Array, winnow::GatherMap, winnow::Id, winnow::ValueType;

namespace vtkwinnow
{

BlockCut::BlockCut(Block& block, const Pieces& pieces, CutOptions options)
  : Shared(pieces)
  , Options(options)
{
  pieces.Align(block);
  this->Input = block.Input;
  this->Cache = block.Cache;
  this->Linear = UseLinearCells(block);

  winnow::CutMesh& mesh = this->Mesh;
  const winnow::CellSet cells = ReadCells(block);
  if (cells.Lattice && cells.PointCount() > 0 && !StoredPoints(block.Input))
  {
    mesh.Lattice = LatticePointsOf(block.Input);
    // Floats may hold a far lattice's own points exactly, and yet none between them.
    mesh.PointType = mesh.Lattice->NarrowestType(1.0 / 3);
  }
  else
  {
    mesh.Points = ReadPoints(block);
    mesh.PointType = mesh.Points.Type == ValueType::Float32 ? mesh.Points.Type : ValueType::Float64;
  }
  if (options.Precision != vtkAlgorithm::DEFAULT_PRECISION)
  {
    const bool isDouble = options.Precision == vtkAlgorithm::DOUBLE_PRECISION;
    mesh.PointType = isDouble ? ValueType::Float64 : ValueType::Float32;
  }
  mesh.Cells = OrientFaces(WithFaces(block, cells, DistinctTypes(cells)), mesh.Points);
  mesh.Present = IsPresentCell(block, mesh.Cells);
  mesh.MirroredWedges = HasMirroredWedges();
  mesh.WantCells =
    options.PassesIds || options.Crinkles || block.Input->GetCellData()->GetNumberOfArrays() > 0;
}

GatherMap BlockCut::SourcesOf(const GatherMap& cells) const
{
  return this->Linear.Grid
    ? GatherMap::Of(GatherOnHost(this->Linear.Sources, cells), this->Input->GetNumberOfCells())
    : cells;
}

void BlockCut::WriteWholeCells(Block& block, const GatherMap& cells) const
{
  block.ReplaceInput(this->Input, this->Cache);
  const Array flags = Array::Allocate(ValueType::UInt64, winnow::WordCount(cells.SourceCount));
  std::fill_n(flags.Data<winnow::Word>(), flags.Tuples, 0);
  for (Id index = 0; index < cells.Count; ++index)
  {
    const Id cell = cells.Ids.IdAt(index);
    flags.Data<winnow::Word>()[cell / winnow::WordBits] |= winnow::Word{ 1 }
      << cell % winnow::WordBits;
  }
  const winnow::Extraction kept = Download(
    block.Context, Threshold(block.Context, ReadCells(block), winnow::Rule::Flagged(flags), false));
  BlockWriter output(block);
  output.SetPoints(kept.Points, this->Options.Precision);
  output.SetCells(kept.NewCells, kept.Cells, kept.Points);
  output.CarryArrays(vtkDataObject::POINT, kept.Points);
  output.CarryArrays(vtkDataObject::CELL, kept.Cells);
  this->Shared.FlagDuplicates(block, kept.Points);
}

void BlockCut::Write(Block& block, winnow::Cut cut) const
{
  if (this->Options.Crinkles)
  {
    this->WriteWholeCells(block, this->SourcesOf(Download(block.Context, cut.Cells)));
    return;
  }
  BlendMaps blends(block.Context, std::exchange(cut.Blends, {}));
  const bool keeps = block.CachesOutput();
  const winnow::IdLists corners =
    DownloadNarrow(block.Context, std::exchange(cut.NewCells.Corners, {}), keeps);
  cut.Points = Download(block.Context, cut.Points, keeps);
  cut.Normals = Download(block.Context, cut.Normals, keeps);
  cut = Download(block.Context, std::move(cut));
  cut.NewCells.Corners = corners;
  BlockWriter output(block);
  output.SetPoints(cut.Points, vtkAlgorithm::DEFAULT_PRECISION);
  block.Keep(StoredPoints(block.Output), cut.Points.Entry);
  bool hasPolygons = false;
  if (block.Output->IsA("vtkPolyData"))
  {
    const Id count = cut.NewCells.Count();
    winnow::Extraction sorted{ this->Mesh.WantCells ? cut.Cells : GatherMap::Identity(count), {},
      cut.NewCells };
    const auto counts = SortByKind(sorted);
    output.SetPolyCells(sorted.NewCells.Corners, counts);
    cut.Cells = sorted.Cells;
    hasPolygons = counts[static_cast<int>(winnow::PolyKind::Polygon)] > 0;
  }
  else
  {
    if (cut.NewCells.Faces && cut.NewCells.Faces->PointsOfFaces.Count == 0)
    {
      cut.NewCells.Faces.reset();
    }
    output.SetCells(cut.NewCells);
  }
  output.BlendArrays(blends);
  output.CarryArrays(vtkDataObject::CELL, cut.Cells);
  if (this->Options.PassesIds || this->Shared.GhostsOf(block.Index))
  {
    const GatherMap nearest = NearestOf(blends.OnHost());
    this->Shared.FlagDuplicates(block, nearest);
    if (this->Options.PassesIds)
    {
      output.AddOriginalIds(vtkDataObject::POINT, nearest);
      output.AddOriginalIds(vtkDataObject::CELL, this->SourcesOf(cut.Cells));
    }
  }
  if (cut.Normals && hasPolygons)
  {
    output.AddArray(vtkDataObject::POINT, "Normals", cut.Normals);
    block.Output->GetPointData()->SetActiveNormals("Normals");
    block.Keep(block.Output->GetPointData()->GetNormals(), cut.Normals.Entry);
  }
}

std::string CutOutcome(vtkDataObject* input, vtkDataObject* output)
{
  return "made " + Counted(output->GetNumberOfElements(vtkDataObject::CELL), "cell") + " from " +
    WithCommas(input->GetNumberOfElements(vtkDataObject::CELL));
}

}

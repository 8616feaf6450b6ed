#include "ExtractSurface.h"

#include "../Bridge/CellArrays.h"
#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "../Read/Faces.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"
#include "../Write/CurvedFaces.h"

#include <vtkCellData.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkPolyData.h>
#include <vtkQuadraticWedge.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkWedge.h>

using winnow::Array, winnow::Rule;

namespace vtkwinnow
{
namespace
{

/// Stock takes such a grid for polydata, whose ghost cells stay, with their flags.
bool AreOfOnePolyKind(const std::vector<winnow::CellType>& types)
{
  using winnow::CellType;
  return std::all_of(types.begin(), types.end(),
    [&](CellType type)
    {
      return type <= CellType::Quad && type != CellType::Pixel && KindOf(type) == KindOf(types[0]);
    });
}

void ReadVisibility(
  Block& block, const SurfaceRequest& request, bool showsGhosts, winnow::SurfaceJob& job)
{
  using Flags = vtkDataSetAttributes;
  job.Present = Rule::Of(Rule::Kind::AllOf, { request.Keeps, IsPresentCell(block, job.Cells) });
  if (const Array ghosts = showsGhosts ? Array{} : block.ReadGhosts(vtkDataObject::CELL))
  {
    job.Shown = Rule::On(ghosts, winnow::WithoutBits{ Flags::DUPLICATECELL });
  }
  // In a lattice, a hidden point has hidden its cells.
  if (const Array ghosts = job.Cells.Lattice ? Array{} : block.ReadGhosts(vtkDataObject::POINT))
  {
    job.Points = Rule::On(ghosts, winnow::WithoutBits{ Flags::HIDDENPOINT });
  }
}

void CarryData(BlockWriter& output, const winnow::GatherMap& points, const winnow::GatherMap& cells,
  const SurfaceRequest& request)
{
  output.SetPoints(points, request.Precision);
  output.CarryArrays(vtkDataObject::POINT, points);
  output.CarryArrays(vtkDataObject::CELL, cells);
  if (request.PointIdsName)
  {
    output.AddOriginalIds(vtkDataObject::POINT, points, request.PointIdsName);
  }
  if (request.CellIdsName)
  {
    output.AddOriginalIds(vtkDataObject::CELL, cells, request.CellIdsName);
  }
}

void WriteCurved(Block& block, const winnow::Boundary& boundary, const SurfaceRequest& request)
{
  const CurvedFaces faces(vtkUnstructuredGrid::SafeDownCast(block.Input), boundary);
  auto* poly = vtkPolyData::SafeDownCast(block.Output);
  const vtkSmartPointer<vtkUnstructuredGrid> grid = poly
    ? vtkSmartPointer<vtkUnstructuredGrid>::New()
    : vtkSmartPointer(vtkUnstructuredGrid::SafeDownCast(block.Output));
  Block undivided{ block.Context, block.Data, block.Input, grid, block.Cache, nullptr, {} };
  BlockWriter output(undivided);
  output.SetCells(faces.Cells);
  CarryData(output, faces.Points, boundary.Cells, request);
  faces.SetDegrees(grid);
  if (poly)
  {
    Subdivide(grid, request.SubdivisionLevel, request.PointIdsName, poly);
  }
}

}

Workload SurfaceWorkload(vtkDataSet* leaf)
{
  return { ExtentOf(leaf) ? winnow::Job::ThresholdLattice : winnow::Job::SurfaceListed,
    leaf->GetNumberOfCells() };
}

void ExtractSurface(Block& block, const winnow::CellSet& cells, const SurfaceRequest& request)
{
  const std::vector<winnow::CellType> types = DistinctTypes(cells);
  const bool curved =
    request.SubdivisionLevel > 0 && std::any_of(types.begin(), types.end(), winnow::IsCurved);
  const bool asCells = curved || block.Output->IsA("vtkUnstructuredGrid");

  winnow::SurfaceJob job;
  job.Cells = WithFaces(block, cells, types);
  const bool isLikePolyData = !cells.Lattice && !request.Clips && AreOfOnePolyKind(types);
  ReadVisibility(block, request, isLikePolyData || !request.RemovesGhostInterfaces, job);
  job.Excluded =
    ViewLists(request.Excluded ? request.Excluded->GetPolys() : nullptr, cells.PointCount());
  job.Options = request.Options;
  job.Options.RemoveUnused = request.Options.RemoveUnused && !asCells;
  job.Options.CurvedApart = curved && !request.IgnoresCellOrder;
  job.Options.MirroredWedges = vtkWedge::GetFaceArray(0)[1] == 1;
  job.Options.MirroredQuadraticWedges = vtkQuadraticWedge::GetFaceArray(0)[1] == 1;
  job.WantCells =
    asCells || request.CellIdsName || block.Input->GetCellData()->GetNumberOfArrays() > 0;
  job.WantFaceNumbers = asCells;
  job.Cache = block.CachesOutput() && !asCells;
  if (block.CachesOutput() && cells.Corners.Ids.Entry)
  {
    job.NeighboursEntry = block.Cache->EntryOf(
      nullptr, job.Options.CurvedApart ? MeshNeighboursByOrder : MeshNeighbours);
  }

  const winnow::Boundary boundary = winnow::SurfaceFromHost(block.Context, job);

  if (asCells)
  {
    WriteCurved(block, boundary, request);
    return;
  }
  BlockWriter output(block);
  if (!request.Options.RemoveUnused)
  {
    output.ShareUnchangedArrays();
  }
  output.SetPolyCells(boundary.Corners, boundary.KindCounts);
  CarryData(output, boundary.Points, boundary.Cells, request);
  block.UsesAllPoints = request.Options.RemoveUnused;
}

void RequestGhostLayer(vtkInformation* inputInfo, vtkInformation* outputInfo)
{
  using Keys = vtkStreamingDemandDrivenPipeline;
  if (outputInfo->Get(Keys::UPDATE_NUMBER_OF_PIECES()) > 1)
  {
    inputInfo->Set(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS(),
      outputInfo->Get(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS()) + 1);
  }
}

}

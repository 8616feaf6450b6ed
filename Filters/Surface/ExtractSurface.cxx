#include "ExtractSurface.h"

#include "../Bridge/CellArrays.h"
#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/WedgeOrder.h"
#include "../Pipeline/MapBlocks.h"
#include "../Pipeline/Run.h"
#include "../Read/Faces.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"
#include "CurvedFaces.h"
#include "NewPoints.h"

#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkDataSetAttributes.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using winnow::Array, winnow::GatherMap, winnow::Id, winnow::Rule;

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

/// A block's faces, before they are written.
struct FoundFaces
{
  SurfaceRequest Request;
  winnow::FacesOfPiece Piece{};
  /// They are written as cells with all their nodes.
  bool AsCells = false;
  /// Some may be walls. Until those are gone, they have the input's point ids.
  bool MayHaveWalls = false;
  /// The block's, which the request may have replaced.
  vtkDataSet* Input = nullptr;
  std::shared_ptr<DataSetCache> Cache{};
  /// For the request's Finish.
  winnow::Boundary WithWalls{};
};

FoundFaces FindFaces(
  Run& run, Block& block, SurfaceRequest request, bool curvedApart, bool isShared)
{
  FoundFaces found{ std::move(request) };
  found.Input = block.Input;
  found.Cache = block.Cache;
  const SurfaceRequest& wanted = found.Request;
  if (wanted.PassesWhole)
  {
    return found;
  }
  const winnow::CellSet cells = ReadCells(block);
  const std::vector<winnow::CellType> types = DistinctTypes(cells);
  const bool curved =
    wanted.SubdivisionLevel > 0 && std::any_of(types.begin(), types.end(), winnow::IsCurved);
  found.AsCells = curved || block.Output->IsA("vtkUnstructuredGrid");

  winnow::SurfaceJob job;
  job.Cells = WithFaces(block, cells, types);
  job.Cells.Faces = wanted.Faces ? wanted.Faces : job.Cells.Faces;
  job.Present = Rule::Of(
    Rule::Kind::AllOf, { std::exchange(found.Request.Keeps, {}), IsPresentCell(block, job.Cells) });
  const bool isLikePolyData = !cells.Lattice && !wanted.Clips && AreOfOnePolyKind(types);
  const bool showsGhosts = isLikePolyData || !wanted.RemovesGhostInterfaces;
  const Array ghosts = block.ReadGhosts(vtkDataObject::CELL);
  if (ghosts && !showsGhosts)
  {
    job.Shown = Rule::On(ghosts, winnow::WithoutBits{ winnow::DuplicateCell });
  }
  found.MayHaveWalls = isShared && !isLikePolyData && cells.Count() > 0 &&
    !(showsGhosts && HasAnyBits(ghosts, winnow::DuplicateCell));
  const bool keepsIds = found.AsCells || found.MayHaveWalls || wanted.Finish;
  job.Excluded =
    ViewLists(wanted.Excluded ? wanted.Excluded->GetPolys() : nullptr, cells.PointCount());
  job.Options = wanted.Options;
  job.Options.RemoveUnused = wanted.Options.RemoveUnused && !keepsIds;
  job.Options.CurvedApart = curved && curvedApart;
  // Where the nodes are read, they are counted too.
  job.Options.NeedsNodes = !found.AsCells;
  job.Options.MirroredWedges = HasMirroredWedges();
  job.Options.MirroredQuadraticWedges = HasMirroredQuadraticWedges();
  job.WantCells =
    keepsIds || wanted.CellIdsName || block.Input->GetCellData()->GetNumberOfArrays() > 0;
  job.WantFaceNumbers = found.AsCells;
  if (!cells.Lattice && !keepsIds && !wanted.Excluded && !types.empty() && AreOfOnePolyKind(types))
  {
    job.Options.OnlyKind = KindOf(types.front());
  }
  if (block.CachesOutput() && cells.Corners.Ids.Entry)
  {
    job.NeighboursEntry = block.Cache->EntryOf(
      nullptr, job.Options.CurvedApart ? MeshNeighboursByOrder : MeshNeighbours);
    job.EarlierEntry =
      run.HandOn(2 * block.Index + (job.Options.CurvedApart ? 1 : 0), job.NeighboursEntry);
  }
  found.Piece.Cells = job.Cells;
  winnow::Boundary uncovered;
  const winnow::Boundary faces =
    Surface(block.Context, job, found.MayHaveWalls && ghosts ? &uncovered : nullptr);
  found.Piece.Faces = Download(block.Context, faces, block.CachesOutput() && !keepsIds);
  found.WithWalls = wanted.Finish ? found.Piece.Faces : winnow::Boundary{};
  found.Piece.Uncovered = Download(block.Context, uncovered);
  return found;
}

void RequireSizes(vtkCellArray* cells, Id fewest, Id points)
{
  const winnow::IdLists lists = winnow::CheckOffsets(ViewLists(cells, points));
  winnow::ForEachIndex(lists.Size > 0 ? std::min<Id>(lists.Count, 1) : lists.Count,
    [&](Id cell)
    {
      // One with no points is empty, which any cell may be.
      if (const Id size = lists.OffsetOf(cell + 1) - lists.OffsetOf(cell);
        size > 0 && size < fewest)
      {
        throw winnow::InvalidInput("a cell has too few points for its type");
      }
    });
}

void PassPolyData(Block& block, const SurfaceRequest& request)
{
  auto* poly = vtkPolyData::SafeDownCast(block.Input);
  const Id points = poly->GetNumberOfPoints();
  if (!request.Options.TakesShortCells)
  {
    RequireSizes(poly->GetLines(), 2, points);
    RequireSizes(poly->GetPolys(), 3, points);
    RequireSizes(poly->GetStrips(), 3, points);
  }
  BlockWriter output(block);
  output.ShareAll();
  if (request.Precision != vtkAlgorithm::DEFAULT_PRECISION && points > 0)
  {
    output.SetPoints(GatherMap::Identity(points), request.Precision);
  }
  if (request.PointIdsName)
  {
    output.AddOriginalIds(vtkDataObject::POINT, GatherMap::Identity(points), request.PointIdsName);
  }
  if (request.CellIdsName)
  {
    output.AddOriginalIds(
      vtkDataObject::CELL, GatherMap::Identity(poly->GetNumberOfCells()), request.CellIdsName);
  }
}

void CarryData(BlockWriter& output, const GatherMap& points, const GatherMap& cells,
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

/// Returns the points that subdivision adds.
std::vector<Id> WriteCurved(
  Block& block, const winnow::Boundary& boundary, const SurfaceRequest& request)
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
  return poly ? Subdivide(grid, request.SubdivisionLevel, request.PointIdsName, poly)
              : std::vector<Id>();
}

/// Likewise.
std::vector<Id> WriteFaces(Block& block, const FoundFaces& found, const Pieces& pieces)
{
  const SurfaceRequest& request = found.Request;
  if (request.Finish)
  {
    request.Finish(block, found.Piece.Faces, found.WithWalls);
    return {};
  }
  if (request.PassesWhole)
  {
    PassPolyData(block, request);
    return {};
  }
  if (found.AsCells)
  {
    return WriteCurved(block, found.Piece.Faces, request);
  }
  winnow::Boundary faces = found.Piece.Faces;
  if (found.MayHaveWalls && request.Options.RemoveUnused)
  {
    faces.Points = winnow::DropUnusedPoints(faces.Corners);
  }
  pieces.Align(block);
  BlockWriter output(block);
  if (!request.Options.RemoveUnused)
  {
    output.ShareUnchangedArrays();
  }
  output.SetPolyCells(faces.Corners, faces.KindCounts);
  CarryData(output, faces.Points, faces.Cells, request);
  pieces.FlagDuplicates(block, faces.Points);
  return {};
}

bool TellsWhatItShares(const Piece& piece)
{
  if (!piece.Data || piece.Data->IsA("vtkPolyData"))
  {
    return false;
  }
  vtkPointData* points = piece.Data->GetPointData();
  return ExtentOf(piece.Data) || points->GetGlobalIds() ||
    points->HasArray(vtkDataSetAttributes::GhostArrayName());
}

void RemoveWalls(
  const Pieces& pieces, std::vector<std::optional<FoundFaces>>& blocks, bool curvedApart)
{
  std::vector<FoundFaces*> shared;
  std::vector<winnow::FacesOfPiece> faces;
  pieces.GetRanks().Together(
    [&]
    {
      winnow::Context host(winnow::Location::Host);
      for (std::size_t index = 0; index < blocks.size(); ++index)
      {
        if (std::optional<FoundFaces>& found = blocks[index]; found && found->MayHaveWalls)
        {
          const Piece& piece = pieces.OfLeaves()[index];
          shared.push_back(&*found);
          faces.emplace_back(std::move(found->Piece)).Points = DescribePoints(
            piece, Block::OnItsOwn(host, piece.Data).ReadGhosts(vtkDataObject::POINT));
        }
      }
    });
  winnow::RemoveWalls(pieces.GetRanks(), faces, curvedApart);
  for (std::size_t index = 0; index < faces.size(); ++index)
  {
    shared[index]->Piece.Faces = std::move(faces[index].Faces);
  }
}

}

void MapSurfaces(Run& run, vtkDataObject* output, const Pieces& pieces, bool curvedApart,
  const ReadSurfaceRequest& read)
{
  const winnow::Ranks& ranks = pieces.GetRanks();
  const std::vector<Piece>& leaves = pieces.OfLeaves();
  if (ranks.Total(std::count_if(leaves.begin(), leaves.end(), TellsWhatItShares)) == 0)
  {
    MapBlocks(run, output, NeighbourWorkload,
      [&](Block& block)
      {
        if (const std::optional<SurfaceRequest> request = read(block))
        {
          WriteFaces(block, FindFaces(run, block, *request, curvedApart, false), pieces);
        }
      });
    return;
  }

  std::vector<std::optional<FoundFaces>> blocks(leaves.size());
  const auto find = [&](Block& block)
  {
    if (const std::optional<SurfaceRequest> request = read(block))
    {
      const bool isShared = leaves[block.Index].Data != nullptr;
      blocks[block.Index] = FindFaces(run, block, *request, curvedApart, isShared);
    }
  };
  ranks.Together([&] { MapBlocks(run, output, NeighbourWorkload, find); });
  RemoveWalls(pieces, blocks, curvedApart);
  std::vector<DividedPiece> divided(leaves.size());
  const auto write = [&](Block& block)
  {
    if (const std::optional<FoundFaces>& found = blocks[block.Index])
    {
      block.ReplaceInput(found->Input, found->Cache);
      std::vector<Id> added = WriteFaces(block, *found, pieces);
      if (const Piece& piece = leaves[block.Index]; piece.Data)
      {
        divided[block.Index] = { block.Output, piece.Mesh, std::move(added) };
      }
    }
  };
  ranks.Together([&] { MapBlocks(run, output, NeighbourWorkload, write); });
  const auto addsNone = [](const DividedPiece& piece) { return piece.NewPoints.empty(); };
  divided.erase(std::remove_if(divided.begin(), divided.end(), addsNone), divided.end());
  FlagSharedNewPoints(ranks, divided);
}

}

#include "Regions.h"

#include "../Pipeline/MapBlocks.h"
#include "../Pipeline/Pieces.h"
#include "../Pipeline/Run.h"
#include "../Read/Faces.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Surface/ExtractSurface.h"
#include "../Write/BlockWriter.h"
#include "RegionPieces.h"
#include "Seeds.h"

#include <winnow/Transfer.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

using winnow::Array, winnow::GatherMap, winnow::Id, winnow::Numbering, winnow::RegionPiece,
  winnow::Rule;

namespace vtkwinnow
{
namespace
{

constexpr const char* IdsName = "RegionId";

void FindComponents(Block& block, const RegionRequest& request, const std::vector<Id>& seeds,
  bool isPiece, RegionPiece& piece)
{
  winnow::CellSet cells = ReadCells(block);
  winnow::CellRoles<Rule> roles{ IsPresentCell(block, cells), {}, {}, {}, isPiece };
  if (const Array ghosts = block.ReadGhosts(vtkDataObject::CELL))
  {
    roles.Owned = Rule::On(ghosts, winnow::WithoutBits{ winnow::DuplicateCell });
  }
  if (request.Choice.Keeps == winnow::RegionChoice::Keeping::Seeded)
  {
    roles.Seeds = IsSeeded(cells, seeds, request.SeedsArePoints);
  }
  if (request.Joining && HasArrays(block.Input, *request.Joining))
  {
    roles.Joining = RuleOnCells(block, *request.Joining, CornerRule::Range);
  }
  if (request.Adjacency != winnow::Adjacency::Point)
  {
    cells = WithFaces(block, cells, DistinctTypes(cells));
  }
  piece.Found =
    Download(block.Context, winnow::FindComponents(block.Context, cells, roles, request.Adjacency));
  piece.Cells = cells;
}

void AddIds(Block& block, int association, vtkDataArray* ids)
{
  ids->SetName(IdsName);
  // SetScalars would remove the array that has that role now.
  block.Output->GetAttributes(association)->AddArray(ids);
  block.Output->GetAttributes(association)->SetActiveScalars(IdsName);
}

/// The cells that the input's own flags do not hide.
Id CountShown(Block& block)
{
  winnow::Context host(winnow::Location::Host);
  const Id count = block.Input->GetNumberOfCells();
  const Array ghosts = block.ReadGhosts(vtkDataObject::CELL);
  const winnow::WithoutBits shown{ vtkDataSetAttributes::HIDDENCELL };
  return ghosts ? Compact(host, Classify(host, ghosts, shown), count).Count : count;
}

void LabelRegions(Block& block, const winnow::Components& found, const Numbering& numbering)
{
  BlockWriter output(block);
  const Array kept = FlagKept(found, numbering);
  const bool keepsAll = kept.First == found.Cells.Flags.First;
  const bool hidesNoMore = keepsAll && found.Cells.Count == CountShown(block);
  if (hidesNoMore)
  {
    output.ShareAll();
  }
  else
  {
    output.Mask(vtkDataObject::CELL, kept);
  }
  AddIds(block, vtkDataObject::CELL, Adopt(LabelCells(found, numbering)));
}

void ExtractRegions(Block& block, const winnow::Components& found, const Numbering& numbering,
  const RegionRequest& request, const Pieces& shared)
{
  winnow::Context& context = block.Context;
  const winnow::CellSet cells = ReadCells(block);
  const Rule rule = Rule::Flagged(FlagKept(found, numbering));
  // As stock's, the output shares nothing with the input.
  winnow::Extraction kept = Download(
    context, Threshold(context, cells, rule, false), block.CachesOutput() || request.Colors);
  const auto kindCounts =
    cells.IsPolyData ? SortByKind(kept) : std::array<Id, winnow::PolyKindCount>{};
  const winnow::IdLists& corners = kept.NewCells.Corners;
  const Array firstCells =
    request.Colors ? Download(context, FirstUsers(context, Upload(context, corners))) : Array{};

  shared.Align(block);
  BlockWriter output(block);
  if (cells.IsPolyData)
  {
    output.SetPolyCells(corners, kindCounts);
  }
  else
  {
    output.SetCells(kept.NewCells, kept.Cells, kept.Points);
  }
  output.SetPoints(kept.Points, request.Precision);
  output.CarryArrays(vtkDataObject::POINT, kept.Points);
  shared.FlagDuplicates(block, kept.Points);
  output.CarryArrays(vtkDataObject::CELL, kept.Cells);
  if (request.Colors)
  {
    const Array ids = LabelCells(found, numbering, kept.Cells);
    AddIds(block, vtkDataObject::CELL, AdoptIds(ids));
    AddIds(block, vtkDataObject::POINT,
      AdoptIds(GatherOnHost(ids, GatherMap::Of(firstCells, ids.Tuples))));
  }
}

}

Id WriteRegions(Run& run, const RegionRequest& request)
{
  const winnow::Ranks& ranks = run.Ranks;
  std::vector<Leaf> leaves;
  ranks.Together([&] { leaves = LeavesOf(run.Input, Tables::Refused); });
  std::vector<RegionPiece> pieces =
    ReadRegionPieces(ranks, run.Input, leaves, request.AcrossBlocks);
  const std::vector<std::vector<Id>> seeds = request.Closest
    ? FindClosestPoints(ranks, leaves, pieces, *request.Closest)
    : std::vector(leaves.size(), request.Seeds);
  const auto forEachBlock = [&](const std::function<void(Block&, RegionPiece&)>& work)
  {
    const auto onBlock = [&](Block& block) { work(block, pieces[block.Index]); };
    ranks.Together([&] { MapBlocks(run, run.GetOutput(), SurfaceWorkload, onBlock); });
  };
  const auto shared = request.Labels ? std::nullopt : std::make_optional<Pieces>(run, ranks);
  const auto write = [&](Block& block, const RegionPiece& piece, const Numbering& numbering)
  {
    if (request.Labels)
    {
      LabelRegions(block, piece.Found, numbering);
    }
    else
    {
      ExtractRegions(block, piece.Found, numbering, request, *shared);
    }
  };

  if (ranks.Count() == 1 && leaves.size() == 1)
  {
    // One visit, so that the cells are uploaded once.
    Numbering numbering;
    forEachBlock(
      [&](Block& block, RegionPiece& piece)
      {
        FindComponents(block, request, seeds.front(), false, piece);
        numbering = NumberRegions(piece.Found.Totals, request.Choice);
        write(block, piece, numbering);
      });
    return numbering.Count;
  }

  forEachBlock([&](Block& block, RegionPiece& piece)
    { FindComponents(block, request, seeds[block.Index], true, piece); });
  const std::vector<Numbering> numberings =
    NumberAcrossPieces(ranks, pieces, request.Adjacency, request.Choice);
  forEachBlock(
    [&](Block& block, RegionPiece& piece) { write(block, piece, numberings[block.Index]); });
  return numberings.back().Count;
}

}

#include "Regions.h"

#include "../Bridge/DataSets.h"
#include "../Pipeline/MapBlocks.h"
#include "../Pipeline/Pieces.h"
#include "../Pipeline/Run.h"
#include "../Read/Faces.h"
#include "../Read/Geometry.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"
#include "RegionPieces.h"
#include "Seeds.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <atomic>

using winnow::Array, winnow::GatherMap, winnow::Id, winnow::Numbering, winnow::RegionPiece,
  winnow::Rule;

namespace vtkwinnow
{
namespace
{

constexpr const char* IdsName = "RegionId";
constexpr const char* SizesName = "RegionSize";

/// No array if the block lacks it.
Array ReadRegionLabels(Block& block, const ArrayChoice& choice)
{
  const FoundArray found = choice.Find(block.Input);
  if (found && found.Array->GetNumberOfComponents() != 1)
  {
    throw winnow::InvalidInput(choice.Describe() + " has several components, but a label has one");
  }
  return found ? block.Read(found.Array, found.Tuples, 0) : Array{};
}

void MeasureRegions(Block& block, RegionPiece& piece)
{
  const winnow::CellGeometry geometry = ReadGeometry(block);
  winnow::CellSizes sizes = SizesOf(block.Context, geometry);
  sizes.Stored = Download(block.Context, sizes.Stored);
  piece.Measures =
    MeasureComponents(piece.Found, geometry.Cells, sizes, block.ReadGhosts(vtkDataObject::CELL));
}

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
  roles.Labels = request.LabelArray ? ReadRegionLabels(block, *request.LabelArray) : Array{};
  roles.Periodic = isPiece ? winnow::PeriodicAxes{} : request.Periodic;
  if (request.Adjacency != winnow::Adjacency::Point)
  {
    cells = WithFaces(block, cells, DistinctTypes(cells));
  }
  piece.Found =
    Download(block.Context, winnow::FindComponents(block.Context, cells, roles, request.Adjacency));
  piece.Cells = cells;
  if (request.Sizes && piece.Found.Count() > 0)
  {
    MeasureRegions(block, piece);
  }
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
  if (numbering.Sizes)
  {
    output.AddArray(vtkDataObject::CELL, SizesName, SizeCells(found, numbering));
  }
}

/// A plain copy on the host, if all cells and all points stay. `firstCells` then has FirstUsers.
std::optional<winnow::Extraction> CopyWhole(
  Block& block, winnow::CellSet cells, const Array& flags, Array& firstCells)
{
  // Cells that are to stay on the device are copied there.
  if (cells.Lattice || cells.Count() == 0 || cells.Corners.IsOnDevice() ||
    (block.CachesOutput() && !block.Context.SharesHostMemory()))
  {
    return std::nullopt;
  }
  winnow::Context host(winnow::Location::Host);
  const GatherMap all = Compact(host, flags, cells.Count());
  if (!all.IsIdentity())
  {
    return std::nullopt;
  }
  winnow::Context& context = block.Context;
  cells.Corners = CheckOffsetsOnce(context, cells.Corners);
  // FindComponents has checked them.
  cells.Corners.HasCheckedIds = true;
  const Array users = Download(context, FirstUsers(context, Upload(context, cells.Corners)));
  std::atomic<bool> hasUnused{ false };
  winnow::ForEachSpan(users.Tuples, winnow::LightGrain,
    [&, first = users.Data<Id>()](winnow::Span span)
    {
      if (std::find(first + span.Begin, first + span.End, all.Count) != first + span.End)
      {
        hasUnused = true;
      }
    });
  if (hasUnused)
  {
    return std::nullopt;
  }
  firstCells = users;
  const GatherMap points = GatherMap::Identity(cells.PointCount());
  const winnow::IdLists corners = GatherLists(host, Upload(host, cells.Corners), all, points);
  return winnow::Extraction{ all, points,
    GatherCells(host, cells, all, DownloadNarrow(host, corners), {}) };
}

void ExtractRegions(Block& block, const winnow::Components& found, const Numbering& numbering,
  const RegionRequest& request, const Pieces& shared)
{
  winnow::Context& context = block.Context;
  const winnow::CellSet cells = ReadCells(block);
  const Array flags = FlagKept(found, numbering);
  Array firstCells;
  // As stock's, the output shares nothing with the input.
  const std::optional<winnow::Extraction> whole = CopyWhole(block, cells, flags, firstCells);
  winnow::Extraction kept = whole
    ? *whole
    : Download(context, Threshold(context, cells, Rule::Flagged(flags), false),
        block.CachesOutput() || request.Colors);
  const auto kindCounts =
    cells.IsPolyData ? SortByKind(kept) : std::array<Id, winnow::PolyKindCount>{};
  const winnow::IdLists& corners = kept.NewCells.Corners;
  // Sorting by kind may have put other cells first.
  if (request.Colors && (!whole || kept.Cells.Ids))
  {
    firstCells = Download(context, FirstUsers(context, Upload(context, corners)));
  }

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
  const Array ids =
    request.Colors || request.Sizes ? LabelCells(found, numbering, kept.Cells) : Array{};
  if (request.Colors)
  {
    AddIds(block, vtkDataObject::CELL, AdoptIds(ids));
    AddIds(block, vtkDataObject::POINT,
      AdoptIds(GatherOnHost(ids, GatherMap::Of(firstCells, ids.Tuples))));
  }
  if (request.Sizes)
  {
    output.AddArray(vtkDataObject::CELL, SizesName,
      GatherOnHost(numbering.Sizes, GatherMap::Of(ids, numbering.Count)));
  }
}

}

Id WriteRegions(Run& run, const RegionRequest& request)
{
  const winnow::Ranks& ranks = run.Ranks;
  std::vector<Leaf> leaves;
  ranks.Together([&] { leaves = LeavesOf(run.Input, Tables::Refused); });
  const bool isPeriodic = winnow::HasAny(request.Periodic);
  std::vector<RegionPiece> pieces =
    ReadRegionPieces(ranks, run.Input, leaves, request.AcrossBlocks, isPeriodic);
  const std::vector<std::vector<Id>> seeds = request.Closest
    ? FindClosestPoints(ranks, leaves, pieces, *request.Closest)
    : std::vector(leaves.size(), request.Seeds);
  const auto forEachBlock = [&](const std::function<void(Block&, RegionPiece&)>& work)
  {
    const auto onBlock = [&](Block& block) { work(block, pieces[block.Index]); };
    ranks.Together([&] { MapBlocks(run, run.GetOutput(), NeighbourWorkload, onBlock); });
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

  std::vector<Numbering> numberings(1);
  const auto addSizes = [&]
  {
    if (request.Sizes)
    {
      AddUpSizes(ranks, pieces, numberings);
    }
  };

  if (ranks.Count() == 1 && leaves.size() == 1 &&
    (!isPeriodic || (ExtentOf(vtkDataSet::SafeDownCast(leaves.front().Data)) && !request.Joining)))
  {
    // One visit, so that the cells are uploaded once.
    forEachBlock(
      [&](Block& block, RegionPiece& piece)
      {
        FindComponents(block, request, seeds.front(), false, piece);
        numberings.front() = NumberRegions(piece.Found.Totals, request.Choice);
        addSizes();
        write(block, piece, numberings.front());
      });
    return numberings.front().Count;
  }

  forEachBlock([&](Block& block, RegionPiece& piece)
    { FindComponents(block, request, seeds[block.Index], true, piece); });
  numberings =
    NumberAcrossPieces(ranks, pieces, request.Adjacency, request.Periodic, request.Choice);
  addSizes();
  forEachBlock(
    [&](Block& block, RegionPiece& piece) { write(block, piece, numberings[block.Index]); });
  return numberings.back().Count;
}

}

#include "Regions.h"

#include "../Bridge/DataSets.h"
#include "../Read/Faces.h"
#include "../Read/Geometry.h"
#include "../Read/JoinedGeometry.h"
#include "../Read/Seeds.h"
#include "../Read/Visibility.h"
#include "../Write/BlockWriter.h"
#include "ExtractSurface.h"
#include "MapBlocks.h"
#include "Run.h"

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

RegionPiece FindPiece(Block& block, const RegionRequest& request, const std::vector<Id>& seeds)
{
  winnow::CellSet cells = ReadCells(block);
  winnow::CellRoles<Rule> roles{ IsPresentCell(block, cells), {}, {}, {} };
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
  return { cells, FindComponentsFromHost(block.Context, cells, roles, request.Adjacency), {} };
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
  hidesNoMore ? output.ShareAll() : output.Mask(vtkDataObject::CELL, kept);
  AddIds(block, vtkDataObject::CELL, Adopt(LabelCells(found, numbering)));
}

void ExtractRegions(Block& block, const winnow::Components& found, const Numbering& numbering,
  const RegionRequest& request)
{
  winnow::Context& context = block.Context;
  const winnow::CellSet cells = ReadCells(block);
  const Rule rule = Rule::Flagged(FlagKept(found, numbering));
  const bool caches = block.CachesOutput() || request.Colors;
  winnow::Extraction kept;
  winnow::Boundary sorted;
  if (cells.IsPolyData)
  {
    // The surface of polydata is its cells, in the order that polydata needs.
    winnow::SurfaceJob job;
    job.Cells = cells;
    job.Present = rule;
    job.Cache = caches;
    sorted = SurfaceFromHost(context, job);
    kept = { sorted.Cells, sorted.Points, winnow::CellSet::Of(sorted.Corners) };
  }
  else
  {
    kept = ThresholdFromHost(context, cells, rule, caches, true);
  }
  const winnow::IdLists& corners = kept.NewCells.Corners;
  const Array firstCells = request.Colors
    ? Download(context, FirstUsers(context, Upload(context, corners, { 0, corners.Count })))
    : Array{};

  BlockWriter output(block);
  if (kept.Unchanged)
  {
    output.ShareUnchangedArrays();
    output.ShareCells(cells);
  }
  else
  {
    cells.IsPolyData ? output.SetPolyCells(corners, sorted.KindCounts)
                     : output.SetCells(kept.NewCells, kept.Cells, kept.Points);
  }
  output.SetPoints(kept.Points, request.Precision);
  output.CarryArrays(vtkDataObject::POINT, kept.Points);
  output.CarryArrays(vtkDataObject::CELL, kept.Cells);
  if (request.Colors)
  {
    const Array ids = LabelCells(found, numbering, kept.Cells);
    AddIds(block, vtkDataObject::CELL, AdoptIds(ids));
    AddIds(block, vtkDataObject::POINT,
      AdoptIds(winnow::GatherJoined(ids, GatherMap::Of(firstCells, ids.Tuples))));
  }
}

void WritePiece(Block& block, const winnow::Components& found, const Numbering& numbering,
  const RegionRequest& request)
{
  request.Labels ? LabelRegions(block, found, numbering)
                 : ExtractRegions(block, found, numbering, request);
}

/// The leaves that are numbered together. All ranks have the same sets, if only as empty ones.
std::map<Id, std::vector<std::size_t>> GroupLeaves(
  const winnow::Ranks& ranks, const std::vector<Leaf>& leaves, bool acrossBlocks)
{
  std::map<Id, std::vector<std::size_t>> groups;
  std::vector<Id> keys;
  for (std::size_t index = 0; index < leaves.size(); ++index)
  {
    keys.push_back(acrossBlocks ? 0 : (ranks.Count() > 1 ? leaves[index].Mesh : Id(index)));
    groups[keys.back()].push_back(index);
  }
  for (const Id key : ranks.Gather(keys))
  {
    groups.try_emplace(key);
  }
  return groups;
}

}

Id WriteRegions(Run& run, const RegionRequest& request)
{
  const winnow::Ranks& ranks = run.Ranks;
  std::vector<Leaf> leaves;
  ranks.Together([&] { leaves = LeavesOf(run.Input, Tables::Refused); });
  const std::vector<vtkDataSet*> blocks = DataSetsOf(run.Input);
  const auto groups = GroupLeaves(ranks, leaves, request.AcrossBlocks);
  const std::vector<std::vector<Id>> seeds = request.Closest
    ? FindClosestPoints(ranks, blocks, groups, *request.Closest)
    : std::vector(leaves.size(), request.Seeds);
  const auto forEachBlock = [&](const std::function<void(Block&)>& work)
  { ranks.Together([&] { MapBlocks(run, run.GetOutput(), SurfaceWorkload, work); }); };

  std::atomic<Id> count{ 0 };
  if (ranks.Count() == 1 && groups.size() == leaves.size())
  {
    forEachBlock(
      [&](Block& block)
      {
        const winnow::Components found = FindPiece(block, request, seeds[block.Index]).Found;
        const Numbering numbering = NumberRegions(found.Totals, request.Choice);
        WritePiece(block, found, numbering, request);
        count += numbering.Count;
      });
    return count;
  }

  std::vector<RegionPiece> pieces(leaves.size());
  forEachBlock(
    [&](Block& block) { pieces[block.Index] = FindPiece(block, request, seeds[block.Index]); });
  const winnow::ValueType pointType = WidestPointType(ranks, blocks);
  std::vector<Numbering> numberings(leaves.size());
  for (const auto& [key, members] : groups)
  {
    std::vector<RegionPiece> together;
    for (const std::size_t index : members)
    {
      together.emplace_back(pieces[index]).PointsAt = [=, block = blocks[index]](
                                                        const GatherMap& map)
      { return GatherPoints(block, map, pointType); };
    }
    const std::vector<Numbering> found =
      NumberAcrossPieces(ranks, together, request.Adjacency, request.Choice);
    for (std::size_t member = 0; member < members.size(); ++member)
    {
      numberings[members[member]] = found[member];
    }
    count += found.back().Count;
  }
  forEachBlock([&](Block& block)
    { WritePiece(block, pieces[block.Index].Found, numberings[block.Index], request); });
  return count;
}

}

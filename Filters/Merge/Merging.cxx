#include "Merging.h"

#include "../Bridge/DataSetCache.h"
#include "../Pipeline/MapBlocks.h"
#include "../Pipeline/Outcome.h"
#include "../Pipeline/Run.h"
#include "../Read/Geometry.h"
#include "../Read/JoinedGeometry.h"
#include "../Write/BlockWriter.h"
#include "../vtkWinnowFilter.h"
#include "Fillers.h"
#include "MergeAcrossPieces.h"
#include "PresentBlocks.h"

#include <vtkCompositeDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

using Blocks = std::vector<PresentBlock>;

/// A mesh whose cells are all hidden is none.
bool IsCloud(const Blocks& blocks)
{
  return std::none_of(blocks.begin(), blocks.end(), [](const PresentBlock& block)
    { return block.Points.Count > 0 && block.Given->GetNumberOfCells() > 0; });
}

std::vector<vtkDataSet*> DataOf(const Blocks& blocks)
{
  std::vector<vtkDataSet*> data(blocks.size());
  std::transform(blocks.begin(), blocks.end(), data.begin(), std::mem_fn(&PresentBlock::Data));
  return data;
}

/// Makes the block's output from `inputs`, which are either `joined` or the block's own.
MergedPiece WritePiece(Block& block, const Blocks& inputs, const JoinedInput* joined,
  const winnow::MergeJob& job, const winnow::Merged& merged, const MergeRequest& request)
{
  const Array weights = request.WeighsBySize ? ShareCellSizes(DataOf(inputs)) : Array{};
  const winnow::IdLists* groups = request.AveragesData ? &merged.Groups : nullptr;
  const winnow::IdLists* moving =
    request.AveragesPositions && merged.Tolerance > 0 ? &merged.Groups : nullptr;

  BlockWriter writer(block);
  if (joined)
  {
    // A lattice's points merge as floats, but have more digits.
    const bool widens = request.Precision == vtkAlgorithm::DOUBLE_PRECISION &&
      job.Points.Type != winnow::ValueType::Float64;
    writer.SetPoints(widens
        ? Carry(JoinPoints(joined->Blocks, winnow::ValueType::Float64), merged.Points, moving, {})
        : Carry(job.Points, merged.Points, moving, {}, merged.Coordinates),
      request.Precision);
    joined->PointData.CarryTo(
      block, vtkDataObject::POINT, merged.Points, &merged.Groups, request.AveragesData, weights);
    joined->CellData.CarryTo(block, vtkDataObject::CELL, merged.Cells);
  }
  else
  {
    writer.SetPoints(merged.Points, request.Precision, moving, merged.Coordinates);
    if (HasFilledArrays(block.Input->GetPointData()))
    {
      JoinedFields(winnow::Ranks(), { block.Input }, vtkDataObject::POINT)
        .CarryTo(block, vtkDataObject::POINT, merged.Points, &merged.Groups, request.AveragesData,
          weights);
    }
    else
    {
      writer.CarryArrays(vtkDataObject::POINT, merged.Points, groups, weights);
    }
    if (!job.Cells.IsPolyData)
    {
      // As the stock cleaners of grids do with cell data.
      writer.ShareUnchangedArrays();
    }
    writer.CarryArrays(vtkDataObject::CELL, merged.Cells);
  }
  writer.AddArray(vtkDataObject::POINT, vtkDataSetAttributes::GhostArrayName(), merged.Ghosts);
  if (job.Cells.IsPolyData)
  {
    writer.SetPolyCells(merged.NewCells.Corners, merged.KindCounts);
  }
  else
  {
    writer.SetCells(merged.NewCells);
  }
  if (request.ProducesMap)
  {
    block.Output->GetFieldData()->AddArray(
      AdoptIds(SpreadIds(merged.Ids, inputs), "PointMergeMap"));
  }

  const Id points = merged.Points.SourceCount;
  const MergeCounts counts{ points, merged.Claimed, merged.Cells.SourceCount - merged.Cells.Count,
    merged.Edges, points > 0 ? 1 : 0 };
  if (!request.CrossesPieces)
  {
    return { block.Output, counts, {}, {}, {} };
  }
  winnow::Context host(winnow::Location::Host);
  return { block.Output, counts, SourceIds(host, merged.Points), merged.Groups, weights };
}

std::vector<MergedPiece> MergeEachBlock(Run& run, const Blocks& blocks, const MergeRequest& request)
{
  std::unordered_map<vtkDataSet*, Id> pointsOf;
  for (const PresentBlock& block : blocks)
  {
    pointsOf[block.Given] = block.Points.Count;
  }
  std::vector<MergedPiece> pieces(blocks.size());
  DriveBlocks(
    run, run.GetOutput(),
    [&](vtkDataSet* leaf) { return Workload{ winnow::Job::Merge, pointsOf.at(leaf) }; },
    [&](Block& block)
    {
      blocks[block.Index].StandIn(block);
      return std::optional(ReadJob(block, nullptr, IsCloud({ blocks[block.Index] }), request));
    },
    [&](Block& block, const winnow::MergeJob& job, const winnow::Merged& merged)
    {
      pieces[block.Index] =
        WritePiece(block, { blocks[block.Index] }, nullptr, job, merged, request);
    });
  return pieces;
}

/// The composite's own, and then copies of its blocks'. The first of a name counts.
void JoinFieldData(vtkDataObject* input, const Blocks& blocks, vtkFieldData* output)
{
  output->PassData(input->GetFieldData());
  for (const PresentBlock& block : blocks)
  {
    vtkFieldData* fields = block.Given->GetFieldData();
    for (int index = 0; index < fields->GetNumberOfArrays(); ++index)
    {
      if (vtkAbstractArray* array = fields->GetAbstractArray(index);
        array->GetName() && !output->HasArray(array->GetName()))
      {
        const auto copy = vtk::TakeSmartPointer(array->NewInstance());
        copy->DeepCopy(array);
        copy->SetName(array->GetName());
        output->AddArray(copy);
      }
    }
  }
}

MergedPiece MergeAllBlocks(
  Run& run, const Blocks& blocks, JoinedInput& joined, const MergeRequest& request)
{
  auto* output = vtkDataSet::SafeDownCast(run.GetOutput());
  MergedPiece piece;
  const auto merge = [&](winnow::Context& context)
  {
    // The output shares nothing with its blocks, so no data set stands for them.
    const vtkNew<vtkPolyData> none;
    const auto cache = run.Filter.GetKeepOnDevice()
      ? std::make_shared<DataSetCache>(winnow::CacheEntry::BetweenRuns)
      : nullptr;
    Block whole{ context, none, none, output, nullptr, cache, {} };
    output->Initialize();
    JoinFieldData(run.Input, blocks, output->GetFieldData());
    const std::vector jobs{ std::optional(ReadJob(whole, &joined, IsCloud(blocks), request)) };
    const auto merged = Drive(context, jobs, whole.CachesOutput()).front();
    piece = WritePiece(whole, blocks, &joined, jobs.front().value(), merged.value(), request);
    if (cache)
    {
      cache->Assign(output, output);
    }
  };
  winnow::Driver(run.Driving, { winnow::Job::Merge, joined.PointData.Tuples.Total() }, &run.Monitor)
    .Do(merge);
  return piece;
}

/// One warning for the arrays of both lists, if there are any.
void WarnOf(Run& run, const char* what, std::vector<std::string> arrays,
  const std::vector<std::string>& more = {})
{
  arrays.insert(arrays.end(), more.begin(), more.end());
  std::string list;
  for (const std::string& array : arrays)
  {
    list += (list.empty() ? "" : ", ") + array;
  }
  if (vtkWinnowFilter* filter = &run.Filter; !list.empty())
  {
    vtkWarningWithObjectMacro(filter, "" << what << ": " << list << ".");
  }
}

void WarnOfUnmatchedBlocks(Run& run, const Blocks& blocks, const ArrayChoice& mustMatch)
{
  Id holders = 0;
  Id lacking = 0;
  for (const PresentBlock& block : blocks)
  {
    const bool holds = mustMatch.FindAny(block.Data) != nullptr;
    holders += holds ? 1 : 0;
    lacking += !holds && block.Points.Count > 0 ? 1 : 0;
  }
  // RequireArrays speaks of an array that all lack.
  if (vtkWinnowFilter* filter = &run.Filter; holders > 0 && lacking > 0)
  {
    vtkWarningWithObjectMacro(filter,
      "No points merge in " << Counted(lacking, "block") << " without " << mustMatch.Describe()
                            << ".");
  }
}

/// All pieces must go by one distance.
void MakeToleranceAbsolute(
  const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data, MergeRequest& request)
{
  winnow::MergeOptions& options = request.Options;
  if (request.MustMatch && !options.MustMatchKeepsTolerance)
  {
    options.Tolerance = 0;
  }
  if (std::exchange(options.ToleranceIsRelative, false) && options.Tolerance > 0)
  {
    options.Tolerance = FindBounds(ranks, data).PartOfDiagonal(options.Tolerance);
  }
}

}

void MergeCounts::Add(const MergeCounts& more)
{
  this->Points += more.Points;
  this->MergedPoints += more.MergedPoints;
  this->RemovedCells += more.RemovedCells;
  this->Edges.Open += more.Edges.Open;
  this->Edges.NonManifold += more.Edges.NonManifold;
  this->Blocks += more.Blocks;
}

int JoinedType(const winnow::Ranks& ranks, vtkDataObject* input, int wanted)
{
  if (wanted == VTK_POLY_DATA || wanted == VTK_UNSTRUCTURED_GRID)
  {
    return wanted;
  }
  std::vector<Id> polyAndOther(2);
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(input))
  {
    polyAndOther[block->IsA("vtkPolyData") ? 0 : 1] += block->GetNumberOfPoints();
  }
  ranks.Sum(polyAndOther);
  return polyAndOther[0] > 0 && polyAndOther[1] == 0 ? VTK_POLY_DATA : VTK_UNSTRUCTURED_GRID;
}

MergeCounts Merge(Run& run, const winnow::Ranks& ranks, const Pieces& shared, MergeRequest request)
{
  // Listed points have no extents to tell copies by, so those that will stay need flags.
  const bool joinsAll = request.JoinsBlocks && shared.GetRanks().Count() == 1 &&
    request.Options.By != winnow::MergeBy::Nothing;
  const bool flagsCopies = !request.CrossesPieces && !joinsAll;
  const bool inDouble = request.Precision == vtkAlgorithm::DOUBLE_PRECISION;
  Blocks blocks;
  ranks.Together(
    [&] { blocks = PresentBlocksOf(DataSetsOf(run.Input), shared, flagsCopies, inDouble); });
  const std::vector<vtkDataSet*> data = DataOf(blocks);
  if (request.CrossesPieces)
  {
    MakeToleranceAbsolute(ranks, data, request);
  }

  std::optional<JoinedInput> joined;
  std::vector<MergedPiece> pieces;
  if (request.JoinsBlocks)
  {
    run.SetOutputType(JoinedType(ranks, run.Input, request.OutputType));
    joined.emplace(ranks, data, request.RemovesPartialArrays ? Gaps::Removed : Gaps::Filled);
    ranks.Together([&] { pieces = { MergeAllBlocks(run, blocks, *joined, request) }; });
    if (ranks.IsRoot() && !request.RemovesPartialArrays)
    {
      WarnOf(run, "Filled in the blocks that lack it, with NaN, no text or the id -1",
        joined->PointData.Partial, joined->CellData.Partial);
      WarnOf(run, "Left out", joined->PointData.LeftOut, joined->CellData.LeftOut);
    }
  }
  else
  {
    ranks.Together([&] { pieces = MergeEachBlock(run, blocks, request); });
  }

  MergeCounts own;
  if (request.CrossesPieces)
  {
    const JoinedFields given =
      joined ? std::move(joined->PointData) : JoinedFields(ranks, data, vtkDataObject::POINT);
    own = MergeAcrossPieces(ranks, request, data, given, pieces);
    if (ranks.Total(own.MergedPoints) > 0 && ranks.IsRoot() && !joined)
    {
      WarnOf(run, "The copies of a point keep their own values in", given.LeftOut);
    }
  }
  else if (request.MustMatch && !joined && request.Options.By != winnow::MergeBy::Nothing)
  {
    WarnOfUnmatchedBlocks(run, blocks, *request.MustMatch);
  }
  for (const MergedPiece& piece : pieces)
  {
    own.Add(piece.Counts);
  }
  MergeCounts total;
  for (const MergeCounts& counts : ranks.Gather(std::vector{ own }))
  {
    total.Add(counts);
  }
  return total;
}

}

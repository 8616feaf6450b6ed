#include "Merging.h"

#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/RangeCaches.h"
#include "../Read/Geometry.h"
#include "../Read/JoinedGeometry.h"
#include "../Write/BlockWriter.h"
#include "../Write/Seams.h"
#include "../vtkWinnowFilter.h"
#include "MapBlocks.h"
#include "Run.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Together.h>

#include <vtkCompositeDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using winnow::Array, winnow::Id, winnow::JoinedArray, winnow::MergeBy;

namespace vtkwinnow
{
namespace
{

/// A merge that has run, and the part of its output that is the same for one block as for many.
class MergeResult
{
public:
  MergeResult(Block& block, winnow::MergeJob& job, const MergeRequest& request)
    : Job(job)
    , Request(request)
  {
    job.Cache = block.CachesOutput();
    const auto* decided = std::any_cast<winnow::MergeOutput>(&block.Decision);
    this->Output = decided ? *decided : winnow::MergeFromHost(block.Context, job);
    if (request.WeighsBySize)
    {
      winnow::Context host(winnow::Location::Host);
      winnow::CellSet cells = UploadCorners(host, job.Cells, true);
      cells.Faces = JoinFaces(job.Cells);
      this->Weights = winnow::ShareCellSizes(Upload(host, job.Points), cells);
    }
  }

  const winnow::IdLists* DataGroups() const
  {
    return this->Request.AveragesData ? &this->Output.Groups : nullptr;
  }
  const winnow::IdLists* PositionGroups() const
  {
    return this->Request.AveragesPositions && this->Output.Tolerance > 0 ? &this->Output.Groups
                                                                         : nullptr;
  }

  /// After the point data.
  MergedPiece Finish(BlockWriter& writer, vtkDataSet* output) const
  {
    const winnow::MergeOutput& merged = this->Output;
    writer.AddArray(vtkDataObject::POINT, vtkDataSetAttributes::GhostArrayName(), merged.Ghosts);
    this->Job.Cells.IsPolyData ? writer.SetPolyCells(merged.NewCells.Corners, merged.KindCounts)
                               : writer.SetCells(merged.NewCells);
    if (this->Job.WantIds)
    {
      output->GetFieldData()->AddArray(AdoptIds(merged.Ids, "PointMergeMap"));
    }
    const bool weighs = this->Request.CrossesPieces && this->Request.AveragesData;
    return { { merged.Points.SourceCount, merged.Claimed,
               merged.Cells.SourceCount - merged.Cells.Count, merged.Edges },
      weighs ? TotalWeights(merged.Groups, this->Weights) : Array{} };
  }

  winnow::MergeOutput Output;
  Array Weights;

private:
  const winnow::MergeJob& Job;
  const MergeRequest& Request;
};

winnow::MergeJob NewJob(const MergeRequest& request)
{
  winnow::MergeJob job;
  job.WantIds = request.ProducesMap;
  job.WantGroups = request.AveragesData;
  job.WantEdges = request.CountsEdges;
  return job;
}

winnow::MergeJob ReadJob(Block& block, const MergeRequest& request)
{
  winnow::MergeJob job = NewJob(request);
  job.Options = request.OptionsFor(
    block.Input->GetNumberOfCells(), block.Input->GetPointData()->GetGlobalIds() != nullptr);
  const ArrayChoice globalIds{ vtkDataObject::FIELD_ASSOCIATION_POINTS, {},
    vtkDataSetAttributes::GLOBALIDS };
  const auto equal = job.Options.By == MergeBy::ValuesAlone ? globalIds : request.MustMatch;
  if (const FoundArray found = equal ? equal->Find(block.Input) : FoundArray{})
  {
    job.MustMatch = block.Read(found.Array, found.Tuples);
  }
  job.Cells = (block.Output->IsA("vtkPolyData") ? AsPolyData : AsGrid)(ReadCellsAndFaces(block));
  job.Ghosts = block.ReadGhosts(vtkDataObject::POINT);
  if (request.CountsEdges || job.Options.Repairs())
  {
    job.CellGhosts = block.ReadGhosts(vtkDataObject::CELL);
  }
  if (!StoredPoints(block.Input))
  {
    // A lattice's points take time to list.
    job.Points = Array::Of<double>(nullptr, job.Cells.PointCount(), 3);
    winnow::RequireRoom(block.Context, job);
  }
  job.Points = ReadPoints(block);
  return job;
}

MergedPiece MergeBlock(Block& block, const MergeRequest& request)
{
  winnow::MergeJob job = ReadJob(block, request);

  const MergeResult result(block, job, request);

  const winnow::MergeOutput& merged = result.Output;
  BlockWriter writer(block);
  writer.SetPoints(merged.Points, request.Precision, result.PositionGroups(), merged.Coordinates);
  writer.CarryArrays(vtkDataObject::POINT, merged.Points, result.DataGroups(), result.Weights);
  if (!job.Cells.IsPolyData)
  {
    // As the stock cleaners of grids do with cell data.
    writer.ShareUnchangedArrays();
  }
  writer.CarryArrays(vtkDataObject::CELL, merged.Cells);
  return result.Finish(writer, block.Output);
}

struct JoinedInput
{
  std::vector<vtkDataSet*> Blocks;
  winnow::ValueType PointType;
  JoinedFields PointData;
  JoinedFields CellData;
};

const JoinedField* FindMustMatch(const JoinedFields& pointData, const MergeRequest& request)
{
  return request.MustMatch ? pointData.RequireWhole(*request.MustMatch->Name) : nullptr;
}

winnow::MergeJob ReadJob(Block& whole, const JoinedInput& input, const MergeRequest& request)
{
  const std::vector<JoinedField>& fields = input.PointData.Fields;
  const auto ids = std::find_if(fields.begin(), fields.end(), [](const JoinedField& field)
    { return (field.Has >> vtkDataSetAttributes::GLOBALIDS & 1) != 0; });
  winnow::MergeJob job = NewJob(request);
  job.Cells = JoinCells(input.Blocks, whole.Output->IsA("vtkPolyData"));
  job.Options = request.OptionsFor(job.Cells.Count(), ids != fields.end());
  job.MustMatch = input.PointData.View(
    job.Options.By == MergeBy::ValuesAlone ? &*ids : FindMustMatch(input.PointData, request));
  job.Ghosts = input.PointData.ViewGhosts();
  job.CellGhosts = input.CellData.ViewGhosts();
  if (!std::all_of(input.Blocks.begin(), input.Blocks.end(), StoredPoints))
  {
    job.Points = JoinPoints(input.Blocks, input.PointType, false);
    winnow::RequireRoom(whole.Context, job);
  }
  job.Points = JoinPoints(input.Blocks, input.PointType);
  return job;
}

MergedPiece MergeJoined(Block& whole, const JoinedInput& input, const MergeRequest& request)
{
  winnow::MergeJob job = ReadJob(whole, input, request);

  const MergeResult result(whole, job, request);

  const winnow::MergeOutput& merged = result.Output;
  BlockWriter writer(whole);
  writer.SetPoints(
    job.Points, merged.Points, request.Precision, result.PositionGroups(), merged.Coordinates);
  writer.CarryArrays(
    vtkDataObject::POINT, input.PointData, merged.Points, result.DataGroups(), result.Weights);
  writer.CarryArrays(vtkDataObject::CELL, input.CellData, merged.Cells);
  return result.Finish(writer, whole.Output);
}

void WarnOfUnevenArrays(vtkWinnowFilter* filter, const JoinedInput& input)
{
  std::string filled;
  std::string leftOut;
  for (const JoinedFields* fields : { &input.PointData, &input.CellData })
  {
    const auto add = [&](std::string& list, vtkAbstractArray* array)
    {
      list += (list.empty() ? "" : ", ") + Describe(array) +
        (fields == &input.PointData ? " of the points" : " of the cells");
    };
    for (const JoinedField& field : fields->Fields)
    {
      if (field.IsPartial())
      {
        add(filled, field.Like);
      }
    }
    for (vtkAbstractArray* array : fields->LeftOut)
    {
      add(leftOut, array);
    }
  }
  if (!filled.empty())
  {
    vtkWarningWithObjectMacro(
      filter, "Filled with NaN, 0 or no text in the blocks that lack it: " << filled << ".");
  }
  if (!leftOut.empty())
  {
    vtkWarningWithObjectMacro(filter,
      "Left out, since the blocks differ in its components, or in holding text: " << leftOut
                                                                                  << ".");
  }
}

/// The composite's own, and then its blocks'. The first of a name counts.
void JoinFieldData(vtkDataObject* input, vtkFieldData* output)
{
  output->PassData(input->GetFieldData());
  for (vtkDataSet* block : DataSetsOf(input))
  {
    for (int index = 0; index < block->GetFieldData()->GetNumberOfArrays(); ++index)
    {
      if (vtkAbstractArray* array = block->GetFieldData()->GetAbstractArray(index);
        array->GetName() && !output->HasArray(array->GetName()))
      {
        output->AddArray(array);
      }
    }
  }
}

}

winnow::MergeOptions MergeRequest::OptionsFor(Id cellCount, bool hasGlobalIds) const
{
  using winnow::Precedence;
  winnow::MergeOptions options = this->Options;
  if (options.By == MergeBy::Position && this->FollowsCleanPolyData && hasGlobalIds)
  {
    options.By = MergeBy::ValuesAlone;
  }
  // A point cloud has no cells to use its points.
  if (cellCount == 0)
  {
    options.RemoveUnused = this->RemovesPointsWithoutCells;
  }
  else if (this->FollowsCleanPolyData || this->RemovesPointsWithoutCells)
  {
    options.RemoveUnused = options.RemoveUnused || this->RemovesPointsWithoutCells;
    options.Survives = this->FollowsCleanPolyData ? Precedence::FirstUse : Precedence::LowestUsedId;
  }
  return options;
}

void MergeCounts::Add(const MergeCounts& more)
{
  this->Points += more.Points;
  this->MergedPoints += more.MergedPoints;
  this->RemovedCells += more.RemovedCells;
  this->Edges.Open += more.Edges.Open;
  this->Edges.NonManifold += more.Edges.NonManifold;
}

MergeCounts MergeCounts::OverRanks(const winnow::Ranks& ranks) const
{
  MergeCounts total;
  for (const MergeCounts& counts : ranks.Gather(std::vector{ *this }))
  {
    total.Add(counts);
  }
  return total;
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

MergedPieces MergeEachBlock(Run& run, const winnow::Ranks& ranks, const MergeRequest& request)
{
  MergedPieces pieces;
  std::mutex mutex;
  const auto merge = [&](Block& block)
  {
    const MergedPiece piece = MergeBlock(block, request);
    const std::lock_guard lock(mutex);
    pieces[block.Output] = piece;
  };
  const auto measure = [](vtkDataSet* leaf)
  { return Workload{ winnow::Job::Merge, leaf->GetNumberOfPoints() }; };
  const SharedLaunch shared =
    ShareLaunch(winnow::MergeTogether, [&](Block& block) { return ReadJob(block, request); });
  ranks.Together([&] { MapBlocks(run, run.GetOutput(), measure, merge, shared); });
  return pieces;
}

MergedPieces MergeAllBlocks(Run& run, const winnow::Ranks& ranks, const MergeRequest& request)
{
  run.SetOutputType(JoinedType(ranks, run.Input, request.OutputType));
  auto* output = vtkDataSet::SafeDownCast(run.GetOutput());
  const std::vector<vtkDataSet*> blocks = DataSetsOf(run.Input);
  JoinedInput input{ blocks, WidestPointType(ranks, blocks),
    { ranks, blocks, vtkDataObject::POINT }, { ranks, blocks, vtkDataObject::CELL } };
  if (request.RemovesPartialArrays)
  {
    input.PointData.RemovePartial();
    input.CellData.RemovePartial();
  }
  else if (ranks.IsRoot())
  {
    WarnOfUnevenArrays(&run.Filter, input);
  }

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
    JoinFieldData(run.Input, output->GetFieldData());
    piece = MergeJoined(whole, input, request);
    CacheRanges(whole, run.IsInParaView);
    cache ? cache->Assign(output, output) : void();
  };
  const Workload workload{ winnow::Job::Merge, input.PointData.Tuples.Total() };
  ranks.Together([&] { Executor(run, workload, true).Do(merge); });
  return { { output, piece } };
}

MergeCounts MergeAcrossPieces(
  Run& run, const winnow::Ranks& ranks, const MergeRequest& request, const MergedPieces& merged)
{
  const std::vector<vtkDataSet*> pieces = DataSetsOf(run.GetOutput());
  const JoinedFields pointData(ranks, pieces, vtkDataObject::POINT);
  const JoinedArray points = JoinPoints(pieces, WidestPointType(ranks, pieces));
  JoinedArray mustMatch;
  ranks.Together([&] { mustMatch = pointData.View(FindMustMatch(pointData, request)); });
  JoinedArray weights;
  if (request.AveragesData)
  {
    std::vector<Array> parts(pieces.size());
    std::transform(pieces.begin(), pieces.end(), parts.begin(),
      [&](vtkDataSet* piece) { return merged.at(piece).Weights; });
    weights = { parts, winnow::ValueType::Float64, 1 };
  }

  const winnow::Seams seams =
    FindSeams(ranks, points, mustMatch, pointData.ViewGhosts(), request.Options);
  MergeCounts counts{ 0, static_cast<Id>(seams.Copies().size()), 0, {} };
  if (request.CountsEdges)
  {
    counts.Edges = CorrectSeamEdges(ranks, seams, JoinCells(pieces, false),
      JoinedFields(ranks, pieces, vtkDataObject::CELL).ViewGhosts());
  }

  const SeamWriter writer(pieces, pointData, seams);
  const bool moves = request.AveragesPositions && request.Options.Tolerance > 0;
  writer.SharePositions(points, moves ? weights : JoinedArray{});
  writer.SharePointData(weights);
  writer.WriteIdsAndFlags();
  return counts;
}

}

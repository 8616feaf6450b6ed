#include "MergeJob.h"

#include "../Bridge/CurvedDegrees.h"
#include "../Bridge/DataSets.h"
#include "../Read/Geometry.h"
#include "../Read/JoinedGeometry.h"
#include "Fillers.h"

#include <winnow/HostParallel.h>

#include <vtkCellType.h>
#include <vtkDataSet.h>
#include <vtkPointData.h>

using winnow::Array, winnow::Id, winnow::MergeBy;

namespace vtkwinnow
{
namespace
{

/// Those that follow from each cell's type and number of points.
Array ImpliedDegrees(const winnow::CellSet& cells)
{
  const winnow::IdLists corners = CheckOffsets(cells.Corners);
  const Array types = ListTypes(cells);
  Array degrees = Array::Allocate(winnow::ValueType::Int32, cells.Count(), 3);
  winnow::ForEachIndex(cells.Count(),
    [&](Id cell)
    {
      const auto type = types.Get<std::uint8_t>(cell);
      Degrees fixed{};
      fixed.fill(type == VTK_CUBIC_LINE ? 3 : (IsCurved(winnow::CellType{ type }) ? 2 : 1));
      const Id points = corners.OffsetOf(cell + 1) - corners.OffsetOf(cell);
      degrees.Data<Degrees>()[cell] = DegreesOf(type, points, nullptr).value_or(fixed);
    });
  return degrees;
}

/// A block that lacks the array with this role may have it under another name. Degrees are
/// otherwise those that its cells imply.
void FillShapes(
  const std::vector<vtkDataSet*>& blocks, int association, int role, JoinedFields& fields)
{
  for (JoinedField& field : fields.Fields)
  {
    field.Fillers.resize(field.HasGaps && (field.Has >> role & 1) != 0 ? blocks.size() : 0);
    for (std::size_t part = 0; part < field.Fillers.size(); ++part)
    {
      vtkDataSet* block = blocks[part];
      if (vtkDataArray* own = block->GetAttributes(association)->GetAttribute(role))
      {
        field.Fillers[part] = ViewArray(own, block->GetNumberOfElements(association));
      }
      else if (role == vtkDataSetAttributes::HIGHERORDERDEGREES)
      {
        field.Fillers[part] = ImpliedDegrees(JoinCells({ block }, false));
      }
    }
  }
}

winnow::MergeOptions OptionsFor(const MergeRequest& request, bool isCloud)
{
  using winnow::Precedence;
  winnow::MergeOptions options = request.Options;
  if (isCloud)
  {
    options.RemoveUnused = request.RemovesPointsWithoutCells;
  }
  else if (request.FollowsCleanPolyData || request.RemovesPointsWithoutCells)
  {
    options.RemoveUnused = options.RemoveUnused || request.RemovesPointsWithoutCells;
    options.Survives =
      request.FollowsCleanPolyData ? Precedence::FirstUse : Precedence::LowestUsedId;
  }
  return options;
}

/// Through the block's cache, which keeps its arrays on the device.
void ReadAlone(Block& block, bool mayGoByIds, const MergeRequest& request, winnow::MergeJob& job)
{
  std::optional<ArrayChoice> equal = request.MustMatch;
  if (mayGoByIds && block.Input->GetPointData()->GetGlobalIds())
  {
    job.Options.By = MergeBy::ValuesAlone;
    equal = { vtkDataObject::FIELD_ASSOCIATION_POINTS, {}, vtkDataSetAttributes::GLOBALIDS };
  }
  if (const FoundArray found = equal ? equal->Find(block.Input) : FoundArray{})
  {
    job.MustMatch = block.ReadInPlace(found.Array, found.Tuples);
  }
  else if (equal)
  {
    // No two points are known to be equal in it.
    job.Options.By = MergeBy::Nothing;
  }
  job.WantGroups = job.WantGroups || HasFilledArrays(block.Input->GetPointData());
  job.Cells = (block.Output->IsA("vtkPolyData") ? AsPolyData : AsGrid)(ReadCellsAndFaces(block));
  job.Ghosts = block.ReadGhosts(vtkDataObject::POINT);
  if (request.CountsEdges || job.Options.Repairs())
  {
    job.CellGhosts = block.ReadGhosts(vtkDataObject::CELL);
  }
  vtkDataArray* stored = StoredPoints(block.Input);
  const Id count = block.Input->GetNumberOfPoints();
  job.Points = stored && count > 0 ? block.ReadInPlace(stored, count) : ReadPoints(block, false);
}

void ReadJoined(Block& whole, const JoinedInput& input, bool mayGoByIds,
  const MergeRequest& request, winnow::MergeJob& job)
{
  const std::vector<JoinedField>& fields = input.PointData.Fields;
  const auto ids = std::find_if(fields.begin(), fields.end(), [](const JoinedField& field)
    { return (field.Has >> vtkDataSetAttributes::GLOBALIDS & 1) != 0; });
  const bool goesByIds = mayGoByIds && ids != fields.end();
  job.Options.By = goesByIds ? MergeBy::ValuesAlone : job.Options.By;
  job.MustMatch = goesByIds ? input.PointData.View(&*ids) : ReadMustMatch(input.PointData, request);
  job.WantGroups = job.WantGroups || input.PointData.NeedsGroups();
  job.Cells = JoinCells(input.Blocks, whole.Output->IsA("vtkPolyData"));
  job.Ghosts = input.PointData.ViewGhosts();
  job.CellGhosts = input.CellData.ViewGhosts();
  job.Points = JoinPoints(input.Blocks, input.PointType);
}

}

JoinedInput::JoinedInput(const winnow::Ranks& ranks, std::vector<vtkDataSet*> blocks, Gaps gaps)
  : Blocks(std::move(blocks))
  , PointType(WidestPointType(ranks, this->Blocks))
  , PointData(ranks, this->Blocks, vtkDataObject::POINT, gaps)
  , CellData(ranks, this->Blocks, vtkDataObject::CELL, gaps)
{
  ranks.Together(
    [this]
    {
      FillShapes(
        this->Blocks, vtkDataObject::POINT, vtkDataSetAttributes::RATIONALWEIGHTS, this->PointData);
      FillShapes(this->Blocks, vtkDataObject::CELL, vtkDataSetAttributes::HIGHERORDERDEGREES,
        this->CellData);
    });
}

winnow::MergeJob ReadJob(
  Block& block, const JoinedInput* joined, bool isCloud, const MergeRequest& request)
{
  winnow::MergeJob job;
  job.Options = OptionsFor(request, isCloud);
  job.WantIds = request.ProducesMap;
  job.WantGroups = request.AveragesData;
  job.WantEdges = request.CountsEdges;
  const bool mayGoByIds = request.FollowsCleanPolyData && job.Options.By == MergeBy::Position;
  if (joined)
  {
    ReadJoined(block, *joined, mayGoByIds, request, job);
  }
  else
  {
    ReadAlone(block, mayGoByIds, request, job);
  }
  return job;
}

winnow::Array ReadMustMatch(const JoinedFields& pointData, const MergeRequest& request)
{
  return pointData.View(
    request.MustMatch ? pointData.RequireWhole(*request.MustMatch->Name) : nullptr);
}

}

#include "vtkWinnowThresholdPoints.h"

#include "Pipeline/MapBlocks.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Pieces.h"
#include "Pipeline/Run.h"
#include "Read/Criteria.h"
#include "Read/Geometry.h"
#include "Read/Visibility.h"
#include "Write/BlockWriter.h"
#include "Write/Outputs.h"

#include <winnow/Transfer.h>

#include <vtkCellData.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

#include <atomic>

using namespace vtkwinnow;

namespace
{

/// Returns how many pass. Without `pieces`, the output is a mask.
winnow::Id ThresholdPoints(Block& block, const Criteria& criteria,
  const std::optional<Pieces>& pieces, vtkWinnowThresholdPoints& options)
{
  const bool masks = !pieces;
  // The cells are not even checked unless they decide something.
  const winnow::CellSet cells = UsesCellArrays(block.Input, criteria) || HasHidden(block)
    ? ReadCells(block)
    : winnow::CellSet::OfPoints(block.Input->GetNumberOfPoints());
  const winnow::Rule rule = RuleOnPoints(block, cells, criteria);

  winnow::Context& context = block.Context;
  const winnow::GatherMap kept = Download(context,
    Compact(context, SelectPoints(context, cells, rule), cells.PointCount()), block.CachesOutput());

  BlockWriter output(block);
  if (masks)
  {
    output.Mask(vtkDataObject::POINT, kept.Flags);
    if (block.Input->IsA("vtkPolyData") || block.Input->IsA("vtkUnstructuredGrid"))
    {
      output.MaskCellsByPoints(ReadCells(block), kept.Flags);
    }
  }
  else
  {
    pieces->Align(block);
    output.SetPoints(kept, options.GetOutputPointsPrecision());
    output.SetVertices();
    output.CarryArrays(vtkDataObject::POINT, kept);
    pieces->FlagDuplicates(block, kept);
  }
  if (options.GetPassOriginalIds())
  {
    output.AddOriginalIds(
      vtkDataObject::POINT, masks ? winnow::GatherMap::Identity(kept.SourceCount) : kept);
  }
  return kept.Count;
}

/// A vertex on a point that another piece owns is a duplicate too.
void FlagSharedVertices(
  const Run& run, const Pieces& pieces, const std::vector<vtkDataSet*>& outputs)
{
  winnow::Context host(winnow::Location::Host);
  std::vector<Piece> shared;
  std::vector<winnow::Array> ghosts;
  for (std::size_t index = 0; index < outputs.size(); ++index)
  {
    const Piece& piece = pieces.OfLeaves()[index];
    if (outputs[index] && outputs[index]->GetNumberOfPoints() > 0 && (piece.Data || run.IsOnePiece))
    {
      shared.push_back({ outputs[index], piece.Mesh });
      ghosts.push_back(Block::OnItsOwn(host, outputs[index]).ReadGhosts(vtkDataObject::POINT));
    }
  }
  const winnow::Ranks& ranks = pieces.GetRanks();
  FlagSharedPoints(ranks, shared, ghosts, run.HasAllPieces(ranks));
  for (std::size_t index = 0; index < shared.size(); ++index)
  {
    if (const winnow::Array& flags = ghosts[index]; HasAnyBits(flags, winnow::DuplicatePoint))
    {
      const auto ofCells = winnow::Array::Allocate(flags.Type, flags.Tuples);
      std::transform(flags.Data<std::uint8_t>(), flags.Data<std::uint8_t>() + flags.Tuples,
        ofCells.Data<std::uint8_t>(), [](std::uint8_t bits)
        { return (bits & winnow::DuplicatePoint) != 0 ? winnow::DuplicateCell : 0; });
      shared[index].Data->GetCellData()->AddArray(
        Adopt(ofCells, vtkDataSetAttributes::GhostArrayName()));
    }
  }
}

}

vtkStandardNewMacro(vtkWinnowThresholdPoints);

vtkWinnowThresholdPoints::vtkWinnowThresholdPoints()
{
  this->SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS);
}

vtkPolyData* vtkWinnowThresholdPoints::GetOutput(int port)
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(port));
}

vtkPolyData* vtkWinnowThresholdPoints::GetPolyDataInput(int port)
{
  return vtkPolyData::SafeDownCast(this->GetInput(port));
}

vtkSmartPointer<vtkDataObject> vtkWinnowThresholdPoints::NewOutput(vtkDataObject* input)
{
  return this->GetOutputMode() == OUTPUT_MASK ? NewMaskOutput(input)
                                              : NewOutputLike(input, VTK_POLY_DATA);
}

int vtkWinnowThresholdPoints::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  // The cells of other pieces may decide too: by a criterion, or by a mask.
  if (this->HasCriteria() || this->GetWinnowProducer())
  {
    RequestGhostLayer(inputs[0]->GetInformationObject(0), outputs->GetInformationObject(0));
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

void vtkWinnowThresholdPoints::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const auto pieces =
    this->GetOutputMode() == OUTPUT_MASK ? std::nullopt : std::make_optional<Pieces>(run);
  Criteria criteria = this->GetCriteria();
  Criterion& main = criteria.Tests.front();
  main.Component = this->InputArrayComponent;
  main.Mode = Criterion::Components::SelectedOrMagnitude;
  if (main.Array.Association == vtkDataObject::FIELD_ASSOCIATION_CELLS)
  {
    throw winnow::InvalidInput(main.Array.Describe() +
      " cannot select points: the main test needs a point array; "
      "make the cell array a criterion, or use Threshold");
  }
  if (main.Array.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS)
  {
    main.Array.Association = vtkDataObject::FIELD_ASSOCIATION_POINTS;
  }

  std::atomic<winnow::Id> kept{ 0 };
  std::vector<vtkDataSet*> outputs(DataSetsOf(input).size());
  const auto measure = [](vtkDataSet* leaf)
  { return Workload{ winnow::Job::ThresholdLattice, leaf->GetNumberOfPoints() }; };
  const auto work = [&](Block& block)
  {
    if (HasArrays(block.Input, criteria))
    {
      kept += ThresholdPoints(block, criteria, pieces, *this);
      outputs[block.Index] = block.Output;
    }
  };
  (pieces ? pieces->GetRanks() : winnow::Ranks())
    .Together(
      [&]
      {
        RequireArrays(run, TestedArrays(input, criteria));
        MapBlocks(run, output, measure, work);
      });
  if (pieces)
  {
    FlagSharedVertices(run, *pieces, outputs);
  }
  run.Outcome = "kept " + PartOf(kept, input->GetNumberOfElements(vtkDataObject::POINT), "point") +
    LeftOut(CountLacking(input, criteria));
}

void vtkWinnowThresholdPoints::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "InputArrayComponent: " << this->InputArrayComponent << "\n";
}

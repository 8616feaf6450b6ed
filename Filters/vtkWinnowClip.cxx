#include "vtkWinnowClip.h"

#include "Cut/BlockCut.h"
#include "Cut/Fields.h"
#include "Pipeline/MapBlocks.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Read/Criteria.h"
#include "Write/Outputs.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>

using namespace vtkwinnow;

vtkStandardNewMacro(vtkWinnowClip);

vtkWinnowClip::vtkWinnowClip()
{
  this->SetInputArrayToProcess(0, 0, 0, OnPoints, vtkDataSetAttributes::SCALARS);
}

vtkMTimeType vtkWinnowClip::GetMTime()
{
  return std::max(
    this->Superclass::GetMTime(), this->ClipFunction ? this->ClipFunction->GetMTime() : 0);
}

vtkSmartPointer<vtkDataObject> vtkWinnowClip::NewOutput(vtkDataObject* input)
{
  return NewOutputLike(input, VTK_UNSTRUCTURED_GRID);
}

void vtkWinnowClip::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const Pieces pieces(run);
  const ArrayChoice array = ArrayChoice::Of(*this, 0);
  std::optional<FunctionField> function;
  if (this->ClipFunction)
  {
    function.emplace(this->ClipFunction);
  }
  else
  {
    RequireArrays(run, { array });
  }
  MapBlocks(run, output, CellWorkload,
    [&](Block& block)
    {
      if (!function && !array.Find(block.Input))
      {
        return;
      }
      const BlockCut cut(
        block, pieces, { this->OutputPointsPrecision, false, this->PreserveInputCells });
      winnow::ClipJob job{ cut.Mesh, {}, {}, true, this->Invert };
      if (!function)
      {
        job.Bands = { { ReadField(block, array.Find(block.Input), 0), { this->Value, HUGE_VAL } } };
      }
      else if (function->BandsOfBox().empty())
      {
        job.Bands = { { function->Read(block), { 0, HUGE_VAL } } };
      }
      else
      {
        job.Bands = function->BandsOfBox();
        job.Invert = !this->Invert;
      }
      cut.Write(block, Clip(block.Context, job));
    });
  run.Outcome = CutOutcome(input, output);
  if (!function)
  {
    run.Outcome += LeftOut(CountLacking(input, { { { array, {} } } }));
  }
}

void vtkWinnowClip::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ClipFunction: " << this->ClipFunction.Get() << "\n"
     << indent << "Value: " << this->Value << "\n"
     << indent << "Invert: " << this->Invert << "\n"
     << indent << "PreserveInputCells: " << this->PreserveInputCells << "\n"
     << indent << "OutputPointsPrecision: " << this->OutputPointsPrecision << "\n";
}

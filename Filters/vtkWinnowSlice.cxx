#include "vtkWinnowSlice.h"

#include "Cut/Contours.h"
#include "Cut/Fields.h"
#include "Pipeline/Run.h"
#include "Write/Outputs.h"

#include <vtkObjectFactory.h>

using namespace vtkwinnow;

vtkStandardNewMacro(vtkWinnowSlice);

vtkWinnowSlice::vtkWinnowSlice()
{
  this->SetNumberOfContours(1);
}

vtkMTimeType vtkWinnowSlice::GetMTime()
{
  return std::max(
    this->Superclass::GetMTime(), this->CutFunction ? this->CutFunction->GetMTime() : 0);
}

vtkSmartPointer<vtkDataObject> vtkWinnowSlice::NewOutput(vtkDataObject* input)
{
  return NewOutputLike(input, this->PreserveInputCells ? VTK_UNSTRUCTURED_GRID : VTK_POLY_DATA);
}

void vtkWinnowSlice::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const Pieces pieces(run);
  const FunctionField function(this->CutFunction);
  ContourRequest request{ { this->GetOutputPointsPrecision(), false, this->PreserveInputCells }, {},
    [&](Block& block) { return function.Read(block); } };
  request.Job.Levels = this->GetContourValues();
  request.Job.FacesUp = true;
  MapContours(run, output, pieces, request);
  run.Outcome = CutOutcome(input, output);
}

void vtkWinnowSlice::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "CutFunction: " << this->CutFunction.Get() << "\n"
     << indent << "PreserveInputCells: " << this->PreserveInputCells << "\n";
}

#include "vtkWinnowContour.h"

#include "Cut/Contours.h"
#include "Cut/Fields.h"
#include "Pipeline/Outcome.h"
#include "Pipeline/Run.h"
#include "Read/Criteria.h"
#include "Write/Outputs.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>

using namespace vtkwinnow;

vtkStandardNewMacro(vtkWinnowContour);

vtkWinnowContour::vtkWinnowContour()
{
  this->SetInputArrayToProcess(0, 0, 0, OnPoints, vtkDataSetAttributes::SCALARS);
}

vtkSmartPointer<vtkDataObject> vtkWinnowContour::NewOutput(vtkDataObject* input)
{
  return NewOutputLike(input, VTK_POLY_DATA);
}

void vtkWinnowContour::Execute(Run& run, vtkDataObject* input, vtkDataObject* output)
{
  const Pieces pieces(run);
  const ArrayChoice array = ArrayChoice::Of(*this, 0);
  ContourRequest request;
  request.Options = { this->GetOutputPointsPrecision() };
  request.Arrays = { array };
  request.Job.Levels = this->GetContourValues();
  request.Job.WantNormals = this->ComputeNormals;
  request.ReadField = [&](Block& block)
  {
    const FoundArray found = array.Find(block.Input);
    return found ? std::optional(ReadField(block, found, this->ArrayComponent)) : std::nullopt;
  };
  MapContours(run, output, pieces, request);
  run.Outcome = CutOutcome(input, output) + LeftOut(CountLacking(input, { { { array, {} } } }));
}

void vtkWinnowContour::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "ArrayComponent: " << this->ArrayComponent << "\n"
     << indent << "ComputeNormals: " << this->ComputeNormals << "\n";
}

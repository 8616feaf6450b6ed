// The representation Winnow Surface: ParaView's own Surface, whose input this executive replaces by
// the faces that Winnow finds.
//
// A subclass of the representation would be plainer, but ParaView makes every representation on the
// client too, and would abort there unless the client had the plugin. An executive can be given to
// the data server alone.

#include "Bridge/RangeCaches.h"
#include "SurfaceForView.h"
#include "Wrapping.h"

#include <vtkAlgorithmOutput.h>
#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkGeometryRepresentation.h>
#include <vtkIdTypeArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataRepresentationPipeline.h>
#include <vtkPVGeometryFilter.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTrivialProducer.h>

namespace
{

vtkPVGeometryFilter* GeometryFilterOf(vtkGeometryRepresentation* representation)
{
  struct Access : vtkGeometryRepresentation
  {
    static vtkAlgorithm* Filter(vtkGeometryRepresentation* of)
    {
      return of->*&Access::GeometryFilter;
    }
  };
  return vtkPVGeometryFilter::SafeDownCast(Access::Filter(representation));
}

void Rename(vtkFieldData* fields, const char* from, const char* to)
{
  if (const vtkSmartPointer<vtkAbstractArray> array = fields->GetAbstractArray(from))
  {
    fields->RemoveArray(from);
    array->SetName(to);
    fields->AddArray(array);
  }
}

/// Gives the arrays that SurfaceForView has hidden the names that selection and colouring use.
void RestoreNames(vtkPolyData* drawn)
{
  vtkPointData* points = drawn->GetPointData();
  auto* ours = vtkIdTypeArray::SafeDownCast(points->GetArray(SurfaceForView::PointIds));
  auto* theirs = vtkIdTypeArray::SafeDownCast(points->GetArray("vtkOriginalPointIds"));
  // Subdivision makes new points, whose ids it has interpolated.
  for (vtkIdType point = 0; ours && theirs && point < ours->GetNumberOfValues(); ++point)
  {
    if (theirs->GetValue(point) < 0)
    {
      ours->SetValue(point, -1);
    }
  }
  Rename(points, SurfaceForView::PointIds, "vtkOriginalPointIds");
  Rename(drawn->GetCellData(), SurfaceForView::CellIds, "vtkOriginalCellIds");
  Rename(drawn->GetCellData(), SurfaceForView::Ghosts, vtkDataSetAttributes::GhostArrayName());
}

class vtkWinnowSurfaceExecutive : public vtkPVDataRepresentationPipeline
{
public:
  static vtkWinnowSurfaceExecutive* New();
  vtkTypeMacro(vtkWinnowSurfaceExecutive, vtkPVDataRepresentationPipeline);

  int CallAlgorithm(vtkInformation* request, int direction, vtkInformationVector** inputs,
    vtkInformationVector* outputs) override
  {
    auto* representation = vtkGeometryRepresentation::SafeDownCast(this->Algorithm);
    const bool hasInput = representation && representation->GetNumberOfInputConnections(0) == 1;
    const auto callStock = [&]
    { return this->Superclass::CallAlgorithm(request, direction, inputs, outputs); };
    if (!hasInput || !(request->Has(REQUEST_DATA()) || request->Has(REQUEST_UPDATE_EXTENT())))
    {
      return callStock();
    }
    this->Surface->Producer = representation->GetInputAlgorithm();
    vtkInformation* inputInfo = inputs[0]->GetInformationObject(0);
    if (request->Has(REQUEST_UPDATE_EXTENT()))
    {
      const int result = callStock();
      this->Surface->RequestGhosts(inputInfo);
      return result;
    }

    vtkPVGeometryFilter* geometry = GeometryFilterOf(representation);
    this->Surface->SetNonlinearSubdivisionLevel(geometry->GetNonlinearSubdivisionLevel());
    this->Surface->Triangulates = geometry->GetTriangulate() != 0;
    const auto [faces, isWinnows, hasGrids, usesAllPoints] = this->Surface->Extract(inputs[0]);
    // ParaView's ids would take as long as all the rest, but it needs them to hide the edges that
    // it adds.
    const bool needsIds = !isWinnows || hasGrids || this->Surface->Triangulates;
    geometry->SetPassThroughCellIds(needsIds);
    geometry->SetPassThroughPointIds(needsIds);
    auto* feeder =
      vtkTrivialProducer::SafeDownCast(representation->GetInternalOutputPort()->GetProducer());
    feeder->SetOutput(faces);
    feeder->GetOutputPortInformation(0)->Set(
      vtkDataObject::DATA_TYPE_NAME(), faces->GetClassName());

    const int result = callStock();

    for (vtkPolyData* drawn :
      vtkCompositeDataSet::GetDataSets<vtkPolyData>(representation->GetRenderedDataObject(0)))
    {
      RestoreNames(drawn);
      if (usesAllPoints)
      {
        vtkwinnow::CacheCellBounds(drawn);
      }
    }
    return result;
  }

private:
  vtkNew<SurfaceForView> Surface;
};

vtkStandardNewMacro(vtkWinnowSurfaceExecutive);

[[maybe_unused]] const bool IsWrapped =
  ForEveryInterpreter([](vtkClientServerInterpreter* interpreter)
    { Wrap<vtkWinnowSurfaceExecutive>(interpreter, "vtkWinnowSurfaceExecutive"); });

}

// The executive of ParaView's Surface representation and of Winnow Surface. Where Winnow is to find
// the faces, it puts them in the place of the representation's input.
//
// A subclass of the representation would be plainer, but ParaView makes every representation on the
// client too, and would abort there unless the client had the plugin. An executive can be given to
// the data server alone.

#include "Bridge/Protected.h"
#include "SurfaceForView.h"
#include "ViewMappers.h"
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
#include <vtkPVVersion.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTrivialProducer.h>

#include <algorithm>
#include <string_view>
#include <utility>

namespace
{

/// Others have this executive too, since they inherit from the proxy of Surface.
bool DrawsFaces(vtkAlgorithm* representation)
{
  const std::string_view name = representation->GetClassName();
  return name == "vtkGeometryRepresentationWithFaces" || name == "vtkFeatureEdgesRepresentation" ||
    name == "vtkSurfaceLICRepresentation";
}

bool AreOverridesLoaded()
{
  return vtkClientServerInterpreterInitializer::GetGlobalInterpreter()->HasCommandFunction(
    "vtkWinnowOverrideExecutive");
}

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

void FinishFaces(vtkDataObject* drawn, const SurfaceForView::Faces& faces)
{
  const std::vector<vtkPolyData*> blocks = vtkCompositeDataSet::GetDataSets<vtkPolyData>(drawn);
  std::for_each(blocks.begin(), blocks.end(), RestoreNames);
  if (faces.UsesAllPoints)
  {
    std::for_each(blocks.begin(), blocks.end(), vtkwinnow::CacheCellBounds);
    for (const auto& [polygons, origin] : faces.Origins.ByPolygons)
    {
      vtkwinnow::CacheCellBounds(origin.Data);
    }
  }
}

class vtkWinnowSurfaceExecutive : public vtkPVDataRepresentationPipeline
{
public:
  static vtkWinnowSurfaceExecutive* New();
  vtkTypeMacro(vtkWinnowSurfaceExecutive, vtkPVDataRepresentationPipeline);

  static bool Obey(
    vtkWinnowSurfaceExecutive& self, const char* method, vtkClientServerStream& /*result*/)
  {
    const bool isKnown = std::string_view(method) == "TakeAllData";
    self.TakesAllData |= isKnown;
    return isKnown;
  }

  int CallAlgorithm(vtkInformation* request, int direction, vtkInformationVector** inputs,
    vtkInformationVector* outputs) override
  {
    const auto callStock = [&]
    { return this->Superclass::CallAlgorithm(request, direction, inputs, outputs); };
    if (!(request->Has(REQUEST_DATA()) || request->Has(REQUEST_UPDATE_EXTENT())) ||
      !DrawsFaces(this->Algorithm) || this->Algorithm->GetNumberOfInputConnections(0) != 1)
    {
      return callStock();
    }
    auto* representation = vtkGeometryRepresentation::SafeDownCast(this->Algorithm);
    this->Surface->Follow(representation->GetInputAlgorithm());
    if (request->Has(REQUEST_UPDATE_EXTENT()))
    {
      const int result = callStock();
      this->Surface->RequestGhosts(inputs[0]->GetInformationObject(0));
      return result;
    }

    const SurfaceForView::Faces faces = this->FindFaces(representation, inputs[0]);
    this->Feed(representation, faces, vtkDataObject::GetData(inputs[0]));
    const int result = callStock();
    if (faces.Data)
    {
      FinishFaces(representation->GetRenderedDataObject(0), faces);
    }
    UseWinnowMappers(representation, faces.Origins);
    return result;
  }

private:
  SurfaceForView::Faces FindFaces(
    vtkGeometryRepresentation* representation, vtkInformationVector* input)
  {
    if (!this->TakesAllData && !this->Surface->IsAfterWinnow() && !AreOverridesLoaded())
    {
      return {};
    }
    vtkPVGeometryFilter* geometry = GeometryFilterOf(representation);
    this->Surface->SetNonlinearSubdivisionLevel(geometry->GetNonlinearSubdivisionLevel());
#if PARAVIEW_VERSION_MAJOR * 100 + PARAVIEW_VERSION_MINOR >= 512
    this->Surface->SetMatchBoundariesIgnoringCellOrder(
      geometry->GetMatchBoundariesIgnoringCellOrder());
#endif
    // Without the faces of ghost cells, the seams between pieces would be feature edges.
    this->Surface->SetRemoveGhostInterfaces(!geometry->GetGenerateFeatureEdges());
    this->Surface->Triangulates = geometry->GetTriangulate() != 0;
    return this->Surface->Extract(input);
  }

  /// Gives ParaView the faces or, where there are none, leaves or gives back the input.
  void Feed(vtkGeometryRepresentation* representation, const SurfaceForView::Faces& faces,
    vtkDataObject* input)
  {
    const bool hadFaces = std::exchange(this->HasFaces, faces.Data != nullptr);
    if (!hadFaces && !this->HasFaces)
    {
      return;
    }
    vtkSmartPointer<vtkDataObject> data = faces.Data;
    if (!data)
    {
      data.TakeReference(input->NewInstance());
      data->ShallowCopy(input);
    }
    // ParaView's ids would take as long as all the rest, but it needs them to hide the edges that
    // it adds.
    const bool needsIds = !faces.Data || faces.HasGrids || this->Surface->Triangulates;
    GeometryFilterOf(representation)->SetPassThroughCellIds(needsIds);
    GeometryFilterOf(representation)->SetPassThroughPointIds(needsIds);
    auto* feeder =
      vtkTrivialProducer::SafeDownCast(representation->GetInternalOutputPort()->GetProducer());
    feeder->SetOutput(data);
    feeder->GetOutputPortInformation(0)->Set(vtkDataObject::DATA_TYPE_NAME(), data->GetClassName());
  }

  vtkNew<SurfaceForView> Surface;
  bool TakesAllData = false;
  bool HasFaces = false;
};

vtkStandardNewMacro(vtkWinnowSurfaceExecutive);

[[maybe_unused]] const bool IsSurfaceWrapped = ForEveryInterpreter(
  [](vtkClientServerInterpreter* interpreter)
  {
    Wrap<vtkWinnowSurfaceExecutive, vtkWinnowSurfaceExecutive::Obey>(
      interpreter, "vtkWinnowSurfaceExecutive");
  });

}

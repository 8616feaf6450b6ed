#include "ViewMappers.h"

#ifdef WINNOW_WITHOUT_MAPPERS

void UseWinnowMappers(vtkGeometryRepresentation* /*representation*/, vtkwinnow::Origins /*faces*/)
{
}

#else

#include "../Rendering/Coarsen.h"
#include "../Rendering/Mesh.h"

#include <vtkWinnowCompositeMapper.h>

#include <vtkCompositeDataPipeline.h>
#include <vtkGeometryRepresentation.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPVLODActor.h>
#include <vtkPVView.h>
#include <vtkQuadricClustering.h>
#include <vtkRenderWindow.h>

#include <string_view>
#include <utility>

namespace
{

using StockMapper = vtkWinnowCompositeMapper::Superclass;

struct Drawing : vtkGeometryRepresentation
{
  static vtkMapper*& Fine(vtkGeometryRepresentation* of) { return of->*&Drawing::Mapper; }
  static vtkMapper*& Coarse(vtkGeometryRepresentation* of) { return of->*&Drawing::LODMapper; }
  /// Its class is in no installed header.
  static vtkAlgorithm* Reducer(vtkGeometryRepresentation* of)
  {
    return reinterpret_cast<vtkAlgorithm*>(of->*&Drawing::Decimator);
  }
};

/// Runs in place of ParaView's decimator, which takes longer than twenty frames.
class vtkWinnowCoarseExecutive : public vtkCompositeDataPipeline
{
public:
  static vtkWinnowCoarseExecutive* New();
  vtkTypeMacro(vtkWinnowCoarseExecutive, vtkCompositeDataPipeline);

  int CallAlgorithm(vtkInformation* request, int direction, vtkInformationVector** inputs,
    vtkInformationVector* outputs) override
  {
    if (request->Has(REQUEST_DATA()))
    {
      // The other decimator that ParaView can be built with does not tell its resolution.
      auto* clustering = vtkQuadricClustering::SafeDownCast(this->Algorithm);
      const int divisions = clustering ? clustering->GetNumberOfXDivisions() : 85;
      vtkPolyData* input = vtkPolyData::GetData(inputs[0]);
      vtkPolyData* output = vtkPolyData::GetData(outputs);
      if (input && output && vtkwinnow::Coarsen(input, divisions, output))
      {
        return 1;
      }
    }
    return this->Superclass::CallAlgorithm(request, direction, inputs, outputs);
  }
};

vtkStandardNewMacro(vtkWinnowCoarseExecutive);

bool IsStockMapper(vtkMapper* mapper)
{
  const std::string_view name = mapper->GetClassName();
  return name == "vtkCompositePolyDataMapper" || name == "vtkCompositePolyDataMapper2";
}

/// ParaView has set the old mapper up, and does not do so again. ShallowCopy misses some of that.
vtkMapper* ReplaceMapper(vtkMapper*& place, vtkGeometryRepresentation* representation)
{
  const auto old = vtk::TakeSmartPointer(StockMapper::SafeDownCast(place));
  auto* mapper = vtkWinnowCompositeMapper::New();
  mapper->vtkMapper::ShallowCopy(old);
  mapper->SetStatic(old->GetStatic());
  mapper->SetSelection(old->GetSelection());
  mapper->SetCompositeDataDisplayAttributes(old->GetCompositeDataDisplayAttributes());
  mapper->SetColorMissingArraysWithNanColor(old->GetColorMissingArraysWithNanColor());
  mapper->SetPointIdArrayName(old->GetPointIdArrayName());
  mapper->SetCellIdArrayName(old->GetCellIdArrayName());
  mapper->SetProcessIdArrayName(old->GetProcessIdArrayName());
  mapper->SetCompositeIdArrayName(old->GetCompositeIdArrayName());
  mapper->SetVBOShiftScaleMethod(old->GetVBOShiftScaleMethod());
  mapper->SetSeamlessU(old->GetSeamlessU());
  mapper->SetSeamlessV(old->GetSeamlessV());
  if (old->GetNumberOfInputConnections(0) > 0)
  {
    mapper->SetInputDataObject(old->GetInputDataObject(0, 0));
    // It has drawn, and frees its buffers in whichever context is current.
    auto* view = vtkPVView::SafeDownCast(representation->GetView());
    if (vtkRenderWindow* window = view ? view->GetRenderWindow() : nullptr;
      window && !window->GetNeverRendered())
    {
      window->MakeCurrent();
      old->ReleaseGraphicsResources(window);
    }
  }
  return place = mapper;
}

}

void UseWinnowMappers(vtkGeometryRepresentation* representation, vtkwinnow::Origins faces)
{
  vtkMapper*& fine = Drawing::Fine(representation);
  vtkMapper*& coarse = Drawing::Coarse(representation);
  if (!faces.ByPolygons.empty() && IsStockMapper(fine) && IsStockMapper(coarse) &&
    representation->IsA("vtkGeometryRepresentationWithFaces"))
  {
    representation->GetActor()->SetMapper(ReplaceMapper(fine, representation));
    representation->GetActor()->SetLODMapper(ReplaceMapper(coarse, representation));
    Drawing::Reducer(representation)->SetExecutive(vtkNew<vtkWinnowCoarseExecutive>());
  }
  if (auto* mapper = vtkWinnowCompositeMapper::SafeDownCast(fine))
  {
    for (const auto& [polygons, origin] : faces.ByPolygons)
    {
      vtkwinnow::FindCellBounds(origin.Data, &faces);
    }
    vtkwinnow::FindCellBounds(representation->GetRenderedDataObject(0), &faces);
    mapper->GetOrigins() = std::move(faces);
  }
}

#endif

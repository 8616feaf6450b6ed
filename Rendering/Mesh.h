// The polygons and arrays of polydata, as Core takes them: from the device, if they are there.
#pragma once

#include "Bridge/Block.h"
#include "Origins.h"
#include "WinnowRenderingModule.h"

#include <winnow/IdLists.h>

#include <optional>

namespace vtkwinnow
{

struct Contexts
{
  /// Starts no GPU: one that no filter has used holds no surface.
  explicit Contexts(const std::vector<vtkPolyData*>& blocks);

  winnow::Context Host{ winnow::Location::Host };
  std::optional<winnow::Context> Device;
  const char* WhyOnHost = "the surface is not on the device";
};

class Mesh
{
public:
  /// The data must have no cells but polygons. `origins` may be null. Throws InvalidInput.
  Mesh(Contexts& contexts, vtkPolyData* data, const Origins* origins);

  winnow::Array ReadForPoints(vtkDataArray* array);
  winnow::Array ReadForPolygons(vtkDataArray* array);

  /// On the host, with checked offsets.
  winnow::IdLists Polygons;
  bool IsOnDevice = false;

private:
  Block Reader;
};

/// Gives each block of polygons the bounds that vtkPolyData::GetCellsBounds would find, but sooner.
WINNOWRENDERING_EXPORT void FindCellBounds(vtkDataObject* data, const Origins* origins);

}

// A shallow copy of polydata has neither its bounds nor its device copies. These lead back to them.
#pragma once

#include "Bridge/DataSetCache.h"

#include <vtkCellArray.h>
#include <vtkCompositeDataSet.h>
#include <vtkPolyData.h>

#include <unordered_map>

namespace vtkwinnow
{

struct Origins
{
  struct Origin
  {
    vtkSmartPointer<vtkPolyData> Data;
    /// As it was when the data was made. Its copies must be doubted before each use.
    std::shared_ptr<DataSetCache> Cache;
  };

  static Origins Of(vtkDataObject* data)
  {
    Origins origins;
    for (vtkPolyData* poly : vtkCompositeDataSet::GetDataSets<vtkPolyData>(data))
    {
      if (poly->GetNumberOfPolys() > 0 && poly->GetNumberOfPolys() == poly->GetNumberOfCells())
      {
        origins.ByPolygons[poly->GetPolys()] = { poly, DataSetCache::Of(poly, poly) };
      }
    }
    return origins;
  }

  /// For polydata that has only polygons. Null if none has the same mesh.
  const Origin* Find(vtkPolyData* copy) const
  {
    const auto found = this->ByPolygons.find(copy->GetPolys());
    return found != this->ByPolygons.end() && found->second.Data->GetPolys() == copy->GetPolys() &&
        found->second.Data->GetPoints() == copy->GetPoints()
      ? &found->second
      : nullptr;
  }

  std::unordered_map<vtkCellArray*, Origin> ByPolygons;
};

}

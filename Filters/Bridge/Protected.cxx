#include "Protected.h"

#include <vtkFieldData.h>
#include <vtkPoints.h>
#include <vtkSOADataArrayTemplate.h>

#include <utility>

namespace vtkwinnow
{
namespace
{

#if WINNOW_VTK_INTERLEAVED_SOA
template <typename T>
struct StorageAccess : vtkSOADataArrayTemplate<T>
{
  static bool IsInterleaved(vtkDataArray* array)
  {
    auto* split = vtkSOADataArrayTemplate<T>::FastDownCast(array);
    return split && split->*&StorageAccess::StorageType == StorageAccess::AOS;
  }
};
#endif

}

bool HoldsInterleaved([[maybe_unused]] vtkDataArray* perComponent)
{
#if WINNOW_VTK_INTERLEAVED_SOA
  switch (perComponent->GetDataType())
  {
    vtkTemplateMacro(return StorageAccess<VTK_TT>::IsInterleaved(perComponent));
    default:
      break;
  }
#endif
  return false;
}

void AppendArray(vtkFieldData* fields, vtkAbstractArray* array)
{
  struct Access : vtkFieldData
  {
    static void Append(vtkFieldData* to, vtkAbstractArray* last)
    {
      const int index = to->GetNumberOfArrays();
      if (index == to->*&Access::NumberOfArrays)
      {
        to->AllocateArrays(2 * index + 1);
      }
      to->*& Access::NumberOfActiveArrays = index + 1;
      (to->*&Access::SetArray)(index, last);
    }
  };
  Access::Append(fields, array);
}

vtkSmartPointer<vtkPoints> NewPoints(vtkDataArray* coordinates)
{
  struct Access : vtkPoints
  {
    static vtkDataArray*& DataOf(vtkPoints* of) { return of->*&Access::Data; }
  };
  auto points = vtkSmartPointer<vtkPoints>::New();
  coordinates->Register(points);
  std::exchange(Access::DataOf(points), coordinates)->UnRegister(points);
  return points;
}

vtkSmartPointer<vtkPolyData_detail::CellMap>& CellMapOf(vtkPolyData* poly)
{
  struct Access : vtkPolyData
  {
    static auto& MapOf(vtkPolyData* of) { return of->*&Access::Cells; }
  };
  return Access::MapOf(poly);
}

void CacheCellBounds(vtkPolyData* poly)
{
  struct Access : vtkPolyData
  {
    static void Set(vtkPolyData* of)
    {
      of->GetPoints()->GetBounds(of->*&Access::CellsBounds);
      (of->*&Access::CellsBoundsTime).Modified();
    }
  };
  if (poly->GetNumberOfCells() > 0)
  {
    Access::Set(poly);
  }
}

}

#include "CurvedFaces.h"

#include "../Bridge/CellArrays.h"
#include "../Bridge/CurvedDegrees.h"
#include "../Bridge/ListBuilder.h"
#include "../Bridge/Roles.h"
#include "../Read/CurvedReader.h"

#include <vtkCellData.h>
#include <vtkCellTypes.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkDoubleArray.h>
#include <vtkGenericCell.h>
#include <vtkHigherOrderQuadrilateral.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGridGeometryFilter.h>
#include <vtkVersionMacros.h>

using winnow::Array, winnow::CellType, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// VTK's subdivider drops ghost cells and some roles, and interpolates ids and flags. So it gets
/// the arrays under their numbers for names, and none that is to be copied.
class SubdividedArrays
{
public:
  static constexpr const char* SourcesName = "sources";

  SubdividedArrays(
    vtkDataSetAttributes* own, vtkDataSetAttributes* bare, Id count, const char* idsName)
    : Own(own)
  {
    for (int index = 0; index < own->GetNumberOfArrays(); ++index)
    {
      vtkAbstractArray* array = own->GetAbstractArray(index);
      const char* name = array->GetName();
      this->Names.push_back(name ? std::optional<std::string>(name) : std::nullopt);
      if (!IsIdsOrFlags(array, RolesOf(own, index)) && !(idsName && this->Names.back() == idsName))
      {
        array->SetName(std::to_string(index).c_str());
        AppendWithRoles(bare, array, RolesOf(own, index));
      }
    }
    bare->AddArray(AdoptIds(winnow::Sequence(count, 1), SourcesName));
  }

  /// `sources` has the tuple that each came from, or -1 for a new point.
  void Restore(vtkDataSetAttributes* divided, const std::vector<Id>& sources,
    vtkDataSetAttributes* output) const
  {
    for (int index = 0; index < this->Own->GetNumberOfArrays(); ++index)
    {
      vtkSmartPointer<vtkAbstractArray> array =
        divided->GetAbstractArray(std::to_string(index).c_str());
      array = array ? array : Copy(this->Own->GetAbstractArray(index), sources);
      const std::optional<std::string>& name = this->Names[index];
      array->SetName(name ? name->c_str() : nullptr);
      AppendWithRoles(output, array, RolesOf(this->Own, index));
    }
  }

private:
  /// A new point has no flag set, and the id -1 where the type holds that.
  static vtkSmartPointer<vtkAbstractArray> Copy(
    vtkAbstractArray* array, const std::vector<Id>& sources)
  {
    auto copy = vtk::TakeSmartPointer(array->NewInstance());
    copy->SetNumberOfComponents(array->GetNumberOfComponents());
    copy->CopyComponentNames(array);
    copy->SetNumberOfTuples(static_cast<Id>(sources.size()));
    if (auto* numbers = vtkDataArray::SafeDownCast(copy))
    {
      numbers->Fill(numbers->GetDataTypeMin() < 0 ? -1 : 0);
    }
    for (Id tuple = 0; tuple < copy->GetNumberOfTuples(); ++tuple)
    {
      if (sources[tuple] >= 0)
      {
        copy->SetTuple(tuple, sources[tuple], array);
      }
    }
    return copy;
  }

  vtkDataSetAttributes* Own;
  std::vector<std::optional<std::string>> Names;
};

std::vector<Id> IdsIn(vtkDataSetAttributes* attributes, const char* name)
{
  auto* ids = vtkIdTypeArray::SafeDownCast(attributes->GetArray(name));
  return ids ? std::vector<Id>(ids->Begin(), ids->End()) : std::vector<Id>();
}

}

CurvedFaces::CurvedFaces(vtkUnstructuredGrid* input, const winnow::Boundary& boundary)
{
  CurvedReader reader(input);
  ListBuilder nodes;
  const Array types = Array::Allocate(winnow::ValueType::UInt8, boundary.Cells.Count);
  for (int kind = 0; kind < winnow::PolyKindCount; ++kind)
  {
    for (Id index = nodes.Count(), end = index + boundary.KindCounts[kind]; index < end; ++index)
    {
      vtkCell* face = reader.FaceOf(
        boundary.Cells.Ids.IdAt(index), static_cast<int>(boundary.FaceNumbers.IdAt(index)));
      if (face)
      {
        nodes.Add(face->GetPointIds());
        types.Data<CellType>()[index] = static_cast<CellType>(face->GetCellType());
      }
      else
      {
        nodes.Add(boundary.Corners, index);
        types.Data<CellType>()[index] = TypeOf(static_cast<winnow::PolyKind>(kind),
          boundary.Corners.OffsetOf(index + 1) - boundary.Corners.OffsetOf(index));
      }
      if (auto* quad = vtkHigherOrderQuadrilateral::SafeDownCast(face))
      {
        this->Degrees.push_back({ index, quad->GetOrder(0), quad->GetOrder(1) });
      }
    }
  }
  winnow::IdLists lists = nodes.Finish(input->GetNumberOfPoints());
  this->Points = DropUnusedPoints(lists);
  this->Cells = winnow::CellSet::Of(lists);
  this->Cells.Types = types;
}

void CurvedFaces::SetDegrees(vtkUnstructuredGrid* faces) const
{
  if (vtkDataArray* degrees = faces->GetCellData()->GetHigherOrderDegrees())
  {
    for (const auto& [index, first, second] : this->Degrees)
    {
      degrees->SetTuple3(index, static_cast<double>(first), static_cast<double>(second), 0);
    }
  }
}

std::vector<Id> Subdivide(
  vtkUnstructuredGrid* faces, int level, const char* pointIdsName, vtkPolyData* output)
{
#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 3, 0)
  // It would write past the end of a buffer.
  for (Id cell = 0; level > 1 && cell < faces->GetNumberOfCells(); ++cell)
  {
    const auto type = static_cast<unsigned char>(faces->GetCellType(cell));
    if (vtkCellTypes::GetDimension(type) == 1 && winnow::IsCurved(static_cast<CellType>(type)))
    {
      throw winnow::InvalidInput("this VTK cannot divide curved lines beyond level 1");
    }
  }
#endif
  const vtkNew<vtkUnstructuredGrid> bare;
  bare->CopyStructure(faces);
  const SubdividedArrays onPoints(
    faces->GetPointData(), bare->GetPointData(), faces->GetNumberOfPoints(), pointIdsName);
  const SubdividedArrays onCells(
    faces->GetCellData(), bare->GetCellData(), faces->GetNumberOfCells(), nullptr);
  // The subdivider may round the points to floats, so doubles also go through it as data.
  const char* const positionsName = "Points";
  if (vtkPoints* given = faces->GetPoints(); given && given->GetDataType() == VTK_DOUBLE)
  {
    const vtkNew<vtkDoubleArray> positions;
    positions->DeepCopy(given->GetData());
    positions->SetName(positionsName);
    bare->GetPointData()->AddArray(positions);
  }
  // The subdivider runs this too, and reports ids of its output. A second run renumbers nothing.
  const vtkNew<vtkUnstructuredGridGeometryFilter> renumberer;
  renumberer->SetInputData(bare);
  renumberer->MergingOff();
  const vtkNew<vtkDataSetSurfaceFilter> subdivider;
  subdivider->SetInputConnection(renumberer->GetOutputPort());
  subdivider->SetNonlinearSubdivisionLevel(level);
  subdivider->PassThroughPointIdsOn();
  subdivider->Update();
  vtkPolyData* divided = subdivider->GetOutput();
  if (vtkDataArray* positions = divided->GetPointData()->GetArray(positionsName);
    positions && divided->GetPoints())
  {
    divided->GetPoints()->SetData(positions);
  }
  output->CopyStructure(divided);

  const char* const sourcesName = SubdividedArrays::SourcesName;
  const std::vector<Id> nodes = IdsIn(renumberer->GetOutput()->GetPointData(), sourcesName);
  std::vector<Id> points = IdsIn(divided->GetPointData(), subdivider->GetOriginalPointIdsName());
  std::transform(points.begin(), points.end(), points.begin(),
    [&nodes](Id node) { return node < 0 ? node : nodes[node]; });
  points.resize(divided->GetNumberOfPoints(), -1);
  onPoints.Restore(divided->GetPointData(), points, output->GetPointData());
  onCells.Restore(
    divided->GetCellData(), IdsIn(divided->GetCellData(), sourcesName), output->GetCellData());
  std::vector<Id> added;
  for (Id point = 0; point < static_cast<Id>(points.size()); ++point)
  {
    if (points[point] < 0)
    {
      added.push_back(point);
    }
  }
  return added;
}

}

#include "Leaves.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/CellArrays.h"
#include "../Bridge/Composites.h"
#include "../Bridge/DataSets.h"

#include <vtkDataObjectTreeIterator.h>
#include <vtkInformation.h>
#include <vtkPartitionedDataSet.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <string_view>

namespace vtkwinnow
{
namespace
{

void RequireReadable(vtkDataObject* data, Tables tables)
{
  if (!IsReadable(data) && !(tables == Tables::Taken && data->IsA("vtkTable")))
  {
    throw winnow::InvalidInput(
      std::string("this filter cannot take an input of the type ") + data->GetClassName());
  }
  auto* grid = vtkStructuredGrid::SafeDownCast(data);
  if (grid && grid->vtkPointSet::GetNumberOfPoints() != LatticeOf(grid).PointCount())
  {
    throw winnow::InvalidInput("a structured grid has " +
      std::to_string(grid->vtkPointSet::GetNumberOfPoints()) + " points, but its extent has " +
      std::to_string(LatticeOf(grid).PointCount()));
  }
}

std::vector<Leaf> NodesOf(vtkDataObject* input)
{
  auto* composite = vtkCompositeDataSet::SafeDownCast(input);
  if (!composite)
  {
    return { { input, 0 } };
  }

  // Meshes are numbered by the nodes that all ranks have, which partitions are not.
  const auto iterator = vtk::TakeSmartPointer(composite->NewIterator());
  iterator->SkipEmptyNodesOff();
  if (auto* tree = vtkDataObjectTreeIterator::SafeDownCast(iterator); tree && !IsAmr(input))
  {
    tree->VisitOnlyLeavesOff();
  }
  const auto partitionsIn = [](vtkDataObject* node)
  {
    auto* partitioned = vtkPartitionedDataSet::SafeDownCast(node);
    return partitioned ? partitioned->GetNumberOfPartitions() : 0;
  };
  std::vector<Leaf> nodes;
  int mesh = 0;
  unsigned partitionsLeft = partitionsIn(input);
  for (iterator->InitTraversal(); !iterator->IsDoneWithTraversal(); iterator->GoToNextItem())
  {
    vtkDataObject* node = iterator->GetCurrentDataObject();
    const bool isPartition = partitionsLeft > 0 || IsAmr(input);
    mesh += partitionsLeft == 0 ? 1 : 0;
    partitionsLeft = partitionsLeft > 0 ? partitionsLeft - 1 : partitionsIn(node);
    const char* name = !IsAmr(input) && iterator->HasCurrentMetaData()
      ? iterator->GetCurrentMetaData()->Get(vtkCompositeDataSet::NAME())
      : nullptr;
    nodes.push_back({ node, mesh, iterator->GetCurrentFlatIndex(), name ? name : "", isPartition });
  }
  return nodes;
}

}

bool HoldsData(const Leaf& leaf)
{
  return leaf.Data->GetNumberOfElements(vtkDataObject::POINT) > 0 ||
    leaf.Data->GetNumberOfElements(vtkDataObject::ROW) > 0;
}

bool IsReadable(vtkDataObject* leaf)
{
  const auto types = { "vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid",
    "vtkExplicitStructuredGrid", "vtkUnstructuredGrid", "vtkPolyData" };
  // A bare vtkPointSet is a point cloud, with no cells. VTK 9.2 gives it no type number.
  return std::string_view(leaf->GetClassName()) == "vtkPointSet" ||
    std::any_of(types.begin(), types.end(), [leaf](const char* type) { return leaf->IsA(type); });
}

bool HasCurvedCells(vtkDataObject* leaf)
{
  auto* grid = vtkUnstructuredGrid::SafeDownCast(leaf);
  vtkDataArray* stored = grid ? GetCellTypes(grid) : nullptr;
  if (const auto only = stored ? ConstantCellType(stored) : winnow::CellType::Empty)
  {
    return IsCurved(*only);
  }
  winnow::CellSet cells;
  cells.Types = winnow::Convert<std::uint8_t>(ViewArray(stored, stored->GetNumberOfTuples()));
  const std::vector<winnow::CellType> types = DistinctTypes(cells);
  return std::any_of(types.begin(), types.end(), winnow::IsCurved);
}

std::vector<Leaf> LeavesOf(vtkDataObject* input, Tables tables)
{
  std::vector<Leaf> leaves;
  for (const Leaf& node : NodesOf(input))
  {
    if (node.Data && !vtkCompositeDataSet::SafeDownCast(node.Data))
    {
      RequireReadable(node.Data, tables);
      leaves.push_back(node);
    }
  }
  return leaves;
}

std::vector<Leaf> MeshesOf(vtkDataObject* input)
{
  std::vector<Leaf> meshes;
  for (const Leaf& node : NodesOf(input))
  {
    if (node.Mesh > static_cast<int>(meshes.size()))
    {
      meshes.push_back(node);
    }
  }
  return meshes;
}

std::vector<vtkDataSet*> DataSetsOf(vtkDataObject* input)
{
  std::vector<vtkDataSet*> blocks;
  for (const Leaf& leaf : LeavesOf(input, Tables::Refused))
  {
    blocks.push_back(vtkDataSet::SafeDownCast(leaf.Data));
  }
  return blocks;
}

}

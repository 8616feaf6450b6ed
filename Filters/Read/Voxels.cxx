#include "Voxels.h"

#include "../Bridge/Block.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/Roles.h"
#include "SharedPoints.h"
#include "Visibility.h"

#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

Array AsCellFlags(const Array& pointFlags)
{
  Array flags = Array::Allocate(winnow::ValueType::UInt8, pointFlags.Tuples);
  winnow::ForEachIndex(flags.Tuples,
    [from = pointFlags.Data<const std::uint8_t>(), to = flags.Data<std::uint8_t>()](Id sample)
    {
      to[sample] = ((from[sample] & winnow::DuplicatePoint) != 0 ? winnow::DuplicateCell : 0) |
        ((from[sample] & winnow::HiddenPoint) != 0 ? vtkDataSetAttributes::HIDDENCELL : 0);
    });
  return flags;
}

vtkSmartPointer<vtkImageData> NewVoxels(vtkImageData* samples, const Array& flags)
{
  auto voxels = vtk::TakeSmartPointer(samples->NewInstance());
  const int* extent = samples->GetExtent();
  voxels->SetExtent(extent[0], extent[1] + 1, extent[2], extent[3] + 1, extent[4], extent[5] + 1);
  voxels->SetSpacing(samples->GetSpacing());
  voxels->SetDirectionMatrix(samples->GetDirectionMatrix()->GetData());
  double origin[3];
  samples->GetOrigin(origin);
  ShiftToCorner(origin, samples->GetSpacing(), samples->GetDirectionMatrix()->GetData());
  voxels->SetOrigin(origin);
  voxels->GetFieldData()->PassData(samples->GetFieldData());
  vtkPointData* data = samples->GetPointData();
  for (int index = 0; index < data->GetNumberOfArrays(); ++index)
  {
    if (data->GetAbstractArray(index) !=
      data->GetAbstractArray(vtkDataSetAttributes::GhostArrayName()))
    {
      AppendWithRoles(voxels->GetCellData(), data->GetAbstractArray(index), RolesOf(data, index));
    }
  }
  if (flags)
  {
    voxels->GetCellData()->AddArray(
      Adopt(AsCellFlags(flags), vtkDataSetAttributes::GhostArrayName()));
  }
  return voxels;
}

}

void ShiftToCorner(double origin[3], const double spacing[3], const double* direction)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    for (int along = 0; along < 3; ++along)
    {
      origin[axis] -=
        (direction ? direction[3 * axis + along] : axis == along) * spacing[along] / 2;
    }
  }
}

bool BecomesVoxels(vtkDataObject* leaf, const ArrayChoice& tested)
{
  return leaf->IsA("vtkImageData") && tested.Association != OnCells &&
    (tested.Association == OnPoints || tested.In(OnPoints).FindAny(leaf) ||
      !tested.In(OnCells).FindAny(leaf));
}

std::vector<Voxels> VoxelsOf(
  const winnow::Ranks& ranks, vtkDataObject* input, const ArrayChoice& tested, bool hasAllPieces)
{
  std::vector<Leaf> leaves;
  std::vector<Leaf> images;
  std::vector<std::size_t> indices;
  std::vector<Array> flags;
  ranks.Together(
    [&]
    {
      winnow::Context host(winnow::Location::Host);
      leaves = LeavesOf(input, Tables::Refused);
      for (std::size_t index = 0; index < leaves.size(); ++index)
      {
        vtkDataObject* data = leaves[index].Data;
        if (BecomesVoxels(data, tested) && data->GetNumberOfElements(vtkDataObject::POINT) > 0)
        {
          Block block = Block::OnItsOwn(host, data);
          flags.push_back(ReadShownGhosts(block, vtkDataObject::POINT));
          images.push_back(leaves[index]);
          indices.push_back(index);
        }
      }
    });
  const std::vector<Piece> pieces = AlignPieces(ranks, input, images);
  FlagSharedPoints(ranks, pieces, flags, hasAllPieces);
  std::vector<Voxels> voxels(leaves.size());
  for (std::size_t index = 0; index < images.size(); ++index)
  {
    voxels[indices[index]] = { NewVoxels(
                                 vtkImageData::SafeDownCast(images[index].Data), flags[index]),
      static_cast<bool>(flags[index]) };
  }
  return voxels;
}

}

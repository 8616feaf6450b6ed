#include "Voxels.h"

#include "../Bridge/Block.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/Roles.h"
#include "SharedPoints.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Threshold.h>

#include <vtkCellData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>

using winnow::Array, winnow::Id, winnow::Rule;

namespace vtkwinnow
{
namespace
{

/// A sample that only hidden cells use is hidden.
Array ReadSampleFlags(vtkDataObject* image)
{
  winnow::Context host(winnow::Location::Host);
  Block block = Block::OnItsOwn(host, image);
  Array flags = block.ReadGhosts(vtkDataObject::POINT);
  if (const Array cells = block.ReadGhosts(vtkDataObject::CELL))
  {
    const Rule shown = Rule::Of(
      Rule::Kind::AnyCell, { Rule::On(cells, winnow::WithoutBits{ winnow::HiddenOrRefinedCell }) });
    flags = HideUnflagged(SelectPoints(host, winnow::CellSet::Of(LatticeOf(block.Input)), shown),
      block.Input->GetNumberOfPoints(), flags, winnow::HiddenPoint);
  }
  return flags;
}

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

std::map<vtkDataObject*, Voxels> VoxelsOf(
  const winnow::Ranks& ranks, vtkDataObject* input, const ArrayChoice& tested, bool hasAllPieces)
{
  std::vector<SampledLeaf> images;
  for (const SampledLeaf& leaf : FindSampledLeaves(ranks, input, { tested }))
  {
    if (leaf.Data->IsA("vtkImageData") && leaf.Association == vtkDataObject::POINT &&
      leaf.Count > 0)
    {
      images.push_back(leaf);
    }
  }
  std::vector<winnow::SampleSet> samples;
  ranks.Together(
    [&]
    {
      for (const SampledLeaf& leaf : images)
      {
        samples.emplace_back().Ghosts = ReadSampleFlags(leaf.Data);
      }
    });
  FlagSharedPoints(ranks, images, samples, hasAllPieces);
  std::map<vtkDataObject*, Voxels> voxels;
  for (std::size_t index = 0; index < images.size(); ++index)
  {
    const Array& flags = samples[index].Ghosts;
    voxels[images[index].Data] = { NewVoxels(vtkImageData::SafeDownCast(images[index].Data), flags),
      static_cast<bool>(flags) };
  }
  return voxels;
}

}

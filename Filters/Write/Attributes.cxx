// BlockWriter's part for point and cell data.
#include "../Bridge/DataSetCache.h"
#include "BlockWriter.h"

#include <winnow/operations/Merge.h>
#include <winnow/operations/Threshold.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <cstring>

using winnow::Array, winnow::GatherMap, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Strings, bits and variants, which are not blocks of bytes.
vtkSmartPointer<vtkAbstractArray> GatherOneByOne(vtkAbstractArray* array, const Array& ids)
{
  auto output = vtk::TakeSmartPointer(array->NewInstance());
  output->SetNumberOfComponents(array->GetNumberOfComponents());
  output->SetNumberOfTuples(ids.Tuples);
  for (Id tuple = 0; tuple < ids.Tuples; ++tuple)
  {
    output->SetTuple(tuple, ids.IdAt(tuple), array);
  }
  return output;
}

bool IsIdsOrFlags(vtkDataSetAttributes* attributes, vtkAbstractArray* array)
{
  return array == attributes->GetGlobalIds() || array == attributes->GetPedigreeIds() ||
    (array->GetName() &&
      std::strcmp(array->GetName(), vtkDataSetAttributes::GhostArrayName()) == 0);
}

}

BlockWriter::BlockWriter(Block& block)
  : Work(block)
  , Stage(block.Context, "gather arrays", 0.8)
  , Stopwatch(block.Context.GetTransferTimes().Download)
{
}

vtkSmartPointer<vtkAbstractArray> BlockWriter::CarryArray(vtkAbstractArray* array,
  const GatherMap& map, const winnow::IdLists* groups, const Array& gathered)
{
  Block& block = this->Work;
  RequireTuples(array, map.SourceCount);
  auto* numbers = vtkDataArray::SafeDownCast(array);
  if (map.IsIdentity())
  {
    if (numbers && block.CachesOutput())
    {
      block.OutputCache->SetShared(numbers, *block.Cache);
    }
    return array;
  }
  vtkSmartPointer<vtkAbstractArray> output;
  if (numbers && numbers->GetDataType() != VTK_BIT)
  {
    const Array& view = block.View(numbers, map.SourceCount);
    const Array values = groups ? winnow::Average(view, *groups)
                                : (gathered ? gathered : winnow::Gather(this->Host, view, map));
    const vtkSmartPointer<vtkDataArray> adopted = Adopt(values, nullptr, numbers);
    adopted->SetLookupTable(numbers->GetLookupTable());
    if (!groups && block.CachesOutput())
    {
      block.OutputCache->SetGathered(adopted, *block.Cache, numbers, map);
    }
    output = adopted;
  }
  else
  {
    output = GatherOneByOne(array, winnow::SourceIds(this->Host, map));
  }
  output->SetName(array->GetName());
  output->CopyComponentNames(array);
  if (array->HasInformation())
  {
    output->CopyInformation(array->GetInformation(), 1);
  }
  // This outdates any range that came with the information.
  output->Modified();
  return output;
}

void BlockWriter::CarryArrays(int association, const GatherMap& map, const winnow::IdLists* groups)
{
  vtkDataSetAttributes* input = this->Work.Input->GetAttributes(association);
  vtkDataSetAttributes* output = this->Work.Output->GetAttributes(association);
  std::array<int, vtkDataSetAttributes::NUM_ATTRIBUTES> roles{};
  input->GetAttributeIndices(roles.data());
  for (int index = 0; index < input->GetNumberOfArrays(); ++index)
  {
    this->Work.Context.Progress(0.8 + 0.2 * index / input->GetNumberOfArrays());
    vtkAbstractArray* array = input->GetAbstractArray(index);
    const int added =
      output->AddArray(this->CarryArray(array, map, IsIdsOrFlags(input, array) ? nullptr : groups));
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (roles[role] == index)
      {
        output->SetActiveAttribute(added, role);
      }
    }
  }
}

void BlockWriter::AddOriginalIds(int association, const GatherMap& map)
{
  this->Work.Output->GetAttributes(association)
    ->AddArray(AdoptIds(winnow::SourceIds(this->Host, map),
      association == vtkDataObject::POINT ? "vtkOriginalPointIds" : "vtkOriginalCellIds"));
}

void BlockWriter::AddArray(int association, const char* name, const Array& values)
{
  if (values)
  {
    this->Work.Output->GetAttributes(association)->AddArray(Adopt(values, name));
  }
}

void BlockWriter::Mask(int association, const Array& flags)
{
  Block& block = this->Work;
  const Array ghosts = winnow::HideUnflagged(flags, block.Input->GetNumberOfElements(association),
    block.ReadGhosts(association),
    association == vtkDataObject::CELL ? std::uint8_t{ vtkDataSetAttributes::HIDDENCELL }
                                       : std::uint8_t{ vtkDataSetAttributes::HIDDENPOINT });
  block.Output->ShallowCopy(block.Input);
  this->AddArray(association, vtkDataSetAttributes::GhostArrayName(), ghosts);
  if (block.CachesOutput())
  {
    block.OutputCache->SetShallowCopy(block.Output, block.Input, *block.Cache);
  }
}

}

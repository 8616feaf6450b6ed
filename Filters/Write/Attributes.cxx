// BlockWriter's part for point and cell data.
#include "../Bridge/DataSetCache.h"
#include "BlockWriter.h"

#include <winnow/operations/Merge.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <string_view>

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

/// The test goes by name too, since a role is lost in some files, and old VTKs have none for ranks.
bool IsIdsOrFlags(vtkDataSetAttributes* attributes, vtkAbstractArray* array)
{
  const auto isAmong = [](const char* text, std::initializer_list<std::string_view> words)
  { return text && std::find(words.begin(), words.end(), text) != words.end(); };
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    if (attributes->GetAbstractAttribute(role) == array &&
      isAmong(vtkDataSetAttributes::GetAttributeTypeAsString(role),
        { "GlobalIds", "PedigreeIds", "ProcessIds" }))
    {
      return true;
    }
  }
  return isAmong(array->GetName(),
    { vtkDataSetAttributes::GhostArrayName(), "ProcessId", "vtkProcessId", "PointProcessIds",
      "vtkOriginalProcessIds", "vtkOriginalPointIds" });
}

}

BlockWriter::BlockWriter(Block& block)
  : Work(block)
  , Stage(block.Context, "gather arrays", 0.8)
  , Stopwatch(block.Context.GetTransferTimes().Download)
{
}

vtkSmartPointer<vtkAbstractArray> BlockWriter::CarryArray(vtkAbstractArray* array,
  const GatherMap& map, const winnow::IdLists* groups, const Array& weights, const Array& gathered)
{
  Block& block = this->Work;
  RequireTuples(array, map.SourceCount);
  auto* numbers = vtkDataArray::SafeDownCast(array);
  if (map.IsIdentity() && this->Shares)
  {
    if (numbers && block.CachesOutput())
    {
      block.OutputCache->SetSame(numbers, *block.Cache, numbers);
    }
    return array;
  }
  groups = map.IsIdentity() ? nullptr : groups;
  vtkSmartPointer<vtkAbstractArray> output;
  if (numbers && numbers->GetDataType() != VTK_BIT)
  {
    const Array& view = block.View(numbers, map.SourceCount);
    winnow::ValueRanges ranges;
    const Array values = groups ? winnow::Average(view, *groups, weights)
                                : (gathered ? gathered : GatherAndMeasure(view, map, ranges));
    const vtkSmartPointer<vtkDataArray> adopted = Adopt(values, nullptr, numbers);
    if (!ranges.OfComponents.empty())
    {
      block.Ranges[adopted] = std::move(ranges);
    }
    adopted->SetLookupTable(numbers->GetLookupTable());
    if (!groups && block.CachesOutput())
    {
      map.IsIdentity() ? block.OutputCache->SetSame(adopted, *block.Cache, numbers)
                       : block.OutputCache->SetGathered(adopted, *block.Cache, numbers, map);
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

void BlockWriter::CarryArrays(
  int association, const GatherMap& map, const winnow::IdLists* groups, const Array& weights)
{
  vtkDataSetAttributes* input = this->Work.Input->GetAttributes(association);
  vtkDataSetAttributes* output = this->Work.Output->GetAttributes(association);
  std::array<int, vtkDataSetAttributes::NUM_ATTRIBUTES> roles{};
  input->GetAttributeIndices(roles.data());
  for (int index = 0; index < input->GetNumberOfArrays(); ++index)
  {
    this->Work.Context.Progress(0.8 + 0.2 * index / input->GetNumberOfArrays());
    vtkAbstractArray* array = input->GetAbstractArray(index);
    const bool averages = groups && !IsIdsOrFlags(input, array);
    AppendArray(output, this->CarryArray(array, map, averages ? groups : nullptr, weights));
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (roles[role] == index)
      {
        output->SetActiveAttribute(output->GetNumberOfArrays() - 1, role);
      }
    }
  }
}

void BlockWriter::AddOriginalIds(int association, const GatherMap& map, const char* name)
{
  const char* usual =
    association == vtkDataObject::POINT ? "vtkOriginalPointIds" : "vtkOriginalCellIds";
  this->Work.Output->GetAttributes(association)
    ->AddArray(AdoptIds(winnow::SourceIds(this->Host, map), name ? name : usual));
}

void BlockWriter::AddArray(int association, const char* name, const Array& values)
{
  if (values)
  {
    this->Work.Output->GetAttributes(association)->AddArray(Adopt(values, name));
  }
}

}

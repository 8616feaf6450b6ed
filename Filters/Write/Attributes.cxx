// BlockWriter's part for point and cell data.
#include "../Bridge/DataSetCache.h"
#include "../Bridge/Roles.h"
#include "BlockWriter.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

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

}

BlockWriter::BlockWriter(Block& block)
  : Work(block)
  , Stage(block.Context, "gather arrays", 0.8)
  , Stopwatch(block.Context.GetTransferTimes().Download)
{
}

vtkSmartPointer<vtkDataArray> BlockWriter::CarryNumbers(const winnow::JoinedArray& values,
  const GatherMap& map, const winnow::IdLists* groups, const Array& weights, const Array& gathered,
  vtkDataArray* like)
{
  if (groups && !map.IsIdentity())
  {
    return Adopt(winnow::Average(Upload(this->Host, values), *groups, weights), nullptr, like);
  }
  return Adopt(gathered ? gathered : GatherJoined(values, map), nullptr, like);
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
  vtkSmartPointer<vtkAbstractArray> output;
  if (numbers && numbers->GetDataType() != VTK_BIT)
  {
    const vtkSmartPointer<vtkDataArray> adopted = this->CarryNumbers(
      block.View(numbers, map.SourceCount), map, groups, weights, gathered, numbers);
    if ((!groups || map.IsIdentity()) && block.CachesOutput())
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
  LabelAs(array, output);
  return output;
}

void BlockWriter::CarryArrays(
  int association, const GatherMap& map, const winnow::IdLists* groups, const Array& weights)
{
  vtkDataSetAttributes* input = this->Work.Input->GetAttributes(association);
  vtkDataSetAttributes* output = this->Work.Output->GetAttributes(association);
  for (int index = 0; index < input->GetNumberOfArrays(); ++index)
  {
    this->Work.Context.Progress(0.8 + 0.2 * index / input->GetNumberOfArrays());
    vtkAbstractArray* array = input->GetAbstractArray(index);
    const Roles roles = RolesOf(input, index);
    const bool averages = groups && !IsIdsOrFlags(array, roles);
    AppendWithRoles(
      output, this->CarryArray(array, map, averages ? groups : nullptr, weights), roles);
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

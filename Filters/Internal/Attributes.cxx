#include "Attributes.h"

#include "Arrays.h"
#include "Run.h"

#include <vtkDataSetAttributes.h>
#include <vtkPointData.h>

#include <array>
#include <cstring>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

vtkSmartPointer<vtkAbstractArray> GatherNumbers(
  BlockRun& block, vtkDataArray* array, const Picks& picks, winnow::HostBuffer<char> gathered)
{
  const winnow::ArrayView& view = block.Reader.HostView(array, picks.Items);
  const auto output = NewInterleavedLike(array);
  if (gathered.size() == 0 || picks.Means)
  {
    gathered = picks.Gather(view);
  }
  AdoptValues(output, gathered.Release(), picks.Count, view.Components());
  output->SetLookupTable(array->GetLookupTable());
  if (picks.Kept && picks.Kept->GetHome() && !picks.Means)
  {
    block.Reader.NoteDerived(output, array, picks.Items, picks.Kept->GetHome());
  }
  return output;
}

/// Strings, bits and variants, which are not blocks of bytes.
vtkSmartPointer<vtkAbstractArray> GatherOthers(vtkAbstractArray* array, const Picks& picks)
{
  auto output = vtk::TakeSmartPointer(array->NewInstance());
  output->SetNumberOfComponents(array->GetNumberOfComponents());
  output->SetNumberOfTuples(picks.Count);
  const winnow::HostBuffer<Id> ids = picks.Ids();
  for (Id tuple = 0; tuple < picks.Count; ++tuple)
  {
    output->SetTuple(tuple, ids[tuple], array);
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

winnow::HostBuffer<Id> Picks::Ids() const
{
  if (!this->List)
  {
    return this->Kept ? this->Kept->Ids() : winnow::Multiples(this->Count, 1);
  }
  winnow::HostBuffer<Id> ids(this->Count);
  std::copy(this->List->begin(), this->List->end(), ids.begin());
  return ids;
}

winnow::HostBuffer<char> Picks::Gather(const winnow::ArrayView& view) const
{
  if (this->Means)
  {
    return winnow::Average(view, *this->Means);
  }
  return this->Kept ? winnow::Gather(view, *this->Kept) : winnow::Gather(view, *this->List);
}

vtkSmartPointer<vtkAbstractArray> CarryArray(
  BlockRun& block, vtkAbstractArray* array, const Picks& picks, winnow::HostBuffer<char> gathered)
{
  RequireTuples(array, picks.Items);
  if (picks.IsEverything())
  {
    block.Reader.NoteDerived(array, array);
    return array;
  }
  auto* numbers = vtkDataArray::SafeDownCast(array);
  auto output = numbers && numbers->GetDataType() != VTK_BIT
    ? GatherNumbers(block, numbers, picks, std::move(gathered))
    : GatherOthers(array, picks);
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

void CarryArrays(
  BlockRun& block, vtkDataSetAttributes* input, const Picks& picks, vtkDataSetAttributes* output)
{
  std::array<int, vtkDataSetAttributes::NUM_ATTRIBUTES> roles{};
  input->GetAttributeIndices(roles.data());
  Picks copies = picks;
  copies.Means = nullptr;
  for (int index = 0; index < input->GetNumberOfArrays(); ++index)
  {
    block.Context.Progress(0.8 + 0.2 * index / input->GetNumberOfArrays());
    vtkAbstractArray* array = input->GetAbstractArray(index);
    const int added =
      output->AddArray(CarryArray(block, array, IsIdsOrFlags(input, array) ? copies : picks));
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (roles[role] == index)
      {
        output->SetActiveAttribute(added, role);
      }
    }
  }
}

void AddOriginalIds(vtkDataSetAttributes* output, const Picks& picks)
{
  output->AddArray(AdoptIds(picks.Ids(),
    vtkPointData::SafeDownCast(output) ? "vtkOriginalPointIds" : "vtkOriginalCellIds"));
}

}

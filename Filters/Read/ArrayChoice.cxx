#include "ArrayChoice.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/DataSetCache.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkTable.h>

namespace vtkwinnow
{
namespace
{

FoundArray FindIn(vtkDataObject* block, int association, const ArrayChoice& choice)
{
  const bool isField = association == vtkDataObject::FIELD_ASSOCIATION_NONE;
  vtkAbstractArray* found = choice.In(association).FindAny(block);
  if (!found)
  {
    return {};
  }
  auto* numbers = vtkDataArray::SafeDownCast(found);
  if (!numbers)
  {
    throw winnow::InvalidInput(
      Describe(found) + " is not numeric: its type is " + found->GetDataTypeAsString());
  }
  return { numbers, association,
    isField ? numbers->GetNumberOfTuples() : block->GetNumberOfElements(association) };
}

/// ParaView's array pickers give "(none)" for no array.
bool NamesAnArray(const std::string& name)
{
  return !name.empty() && name != "(none)";
}

}

ArrayChoice ArrayChoice::Of(vtkAlgorithm& filter, int index)
{
  vtkInformation* info = filter.GetInputArrayInformation(index);
  ArrayChoice choice;
  choice.Association = info->Get(vtkDataObject::FIELD_ASSOCIATION());
  if (const char* name = info->Get(vtkDataObject::FIELD_NAME()))
  {
    choice.Name = name;
  }
  const auto role = vtkDataObject::FIELD_ATTRIBUTE_TYPE();
  choice.Attribute = info->Has(role) ? info->Get(role) : -1;
  return choice;
}

std::optional<ArrayChoice> ArrayChoice::Optional(int association, const char* name)
{
  return name && NamesAnArray(name) ? std::optional(Named(association, name)) : std::nullopt;
}

std::optional<ArrayChoice> ArrayChoice::Optional(vtkAlgorithm& filter, int index)
{
  const ArrayChoice choice = Of(filter, index);
  const bool given = choice.Name ? NamesAnArray(*choice.Name) : choice.Attribute >= 0;
  return given ? std::optional(choice) : std::nullopt;
}

vtkAbstractArray* ArrayChoice::FindAny(vtkDataObject* block) const
{
  // The associations that Winnow takes have the values of the attribute types.
  vtkFieldData* fields = block->GetAttributesAsFieldData(this->Association);
  if (this->Name)
  {
    return fields ? fields->GetAbstractArray(this->Name->c_str()) : nullptr;
  }
  auto* attributes = vtkDataSetAttributes::SafeDownCast(fields);
  const bool isRole =
    this->Attribute >= 0 && this->Attribute < vtkDataSetAttributes::NUM_ATTRIBUTES;
  return attributes && isRole ? attributes->GetAbstractAttribute(this->Attribute) : nullptr;
}

FoundArray ArrayChoice::Find(vtkDataObject* block) const
{
  if (this->Association != vtkDataObject::FIELD_ASSOCIATION_NONE && vtkTable::SafeDownCast(block))
  {
    return FindIn(block, vtkDataObject::FIELD_ASSOCIATION_ROWS, *this);
  }
  if (this->Association != vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS)
  {
    return FindIn(block, this->Association, *this);
  }
  const FoundArray onPoints = FindIn(block, vtkDataObject::FIELD_ASSOCIATION_POINTS, *this);
  return onPoints ? onPoints : FindIn(block, vtkDataObject::FIELD_ASSOCIATION_CELLS, *this);
}

std::string ArrayChoice::Describe() const
{
  constexpr const char* kinds[] = { "point ", "cell ", "field ", "", "vertex ", "edge ", "row " };
  const bool known =
    this->Association >= 0 && this->Association < static_cast<int>(std::size(kinds));
  const std::string kind = known ? kinds[this->Association] : "";
  if (this->Name)
  {
    return "the " + kind + "array '" + *this->Name + "'";
  }
  return "the " + kind + "array of active " +
    (this->Attribute == vtkDataSetAttributes::SCALARS
        ? "scalars"
        : "attribute " + std::to_string(this->Attribute));
}

std::optional<std::string> FirstMissing(const winnow::Ranks& ranks, const std::vector<Leaf>& leaves,
  const std::vector<ArrayChoice>& arrays)
{
  // For each array, the blocks that have it; last, those that have any data.
  std::vector<winnow::Id> blocks(arrays.size() + 1, 0);
  ranks.Together(
    [&]
    {
      for (const Leaf& leaf : leaves)
      {
        blocks.back() += HoldsData(leaf) ? 1 : 0;
        for (std::size_t index = 0; index < arrays.size(); ++index)
        {
          blocks[index] += arrays[index].Find(leaf.Data) ? 1 : 0;
        }
      }
    });
  ranks.Sum(blocks);
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    if (blocks[index] == 0 && blocks.back() > 0)
    {
      return arrays[index].Name == ""
        ? "no input array is chosen; name one, or update the input before making the filter"
        : arrays[index].Describe() + " is missing from the input";
    }
  }
  return std::nullopt;
}

int ChooseComponent(vtkDataArray* array, int component)
{
  const int count = array->GetNumberOfComponents();
  if (component == MagnitudeOfAnyArray)
  {
    return WholeArray;
  }
  if (component < 0 || component > count)
  {
    throw winnow::InvalidInput("component " + std::to_string(component) +
      " does not exist: " + Describe(array) + " has " + std::to_string(count));
  }
  return component == count ? WholeArray : component;
}

bool MeansMagnitude(vtkDataArray* array, int component)
{
  const int count = array->GetNumberOfComponents();
  return component == MagnitudeOfAnyArray || (component == count && count > 1);
}

}

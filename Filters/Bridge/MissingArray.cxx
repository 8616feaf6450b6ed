#include "MissingArray.h"

#include <vtkAbstractArray.h>
#include <vtkCompositeDataSet.h>
#include <vtkFieldData.h>

#include <set>

namespace vtkwinnow
{

std::string ListArrays(vtkDataObject* input)
{
  std::vector<vtkDataObject*> holders = vtkCompositeDataSet::GetDataSets<vtkDataObject>(input);
  holders.push_back(input);
  std::string text;
  for (const auto& [association, title] :
    { std::pair{ vtkDataObject::POINT, "Point arrays" }, { vtkDataObject::CELL, "Cell arrays" },
      { vtkDataObject::ROW, "Columns" }, { vtkDataObject::FIELD, "Field arrays" } })
  {
    std::set<std::string> names;
    for (vtkDataObject* holder : holders)
    {
      vtkFieldData* fields = holder->GetAttributesAsFieldData(association);
      for (int index = 0; fields && index < fields->GetNumberOfArrays(); ++index)
      {
        if (const char* name = fields->GetArrayName(index))
        {
          names.insert(name);
        }
      }
    }
    std::string list;
    for (const std::string& name : names)
    {
      list += (list.empty() ? "'" : ", '") + name + "'";
    }
    text += list.empty() ? "" : std::string(text.empty() ? "" : " ") + title + ": " + list + ".";
  }
  return text.empty() ? "It has no named arrays." : text;
}

}

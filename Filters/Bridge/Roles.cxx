#include "Roles.h"

#include "Arrays.h"
#include "Protected.h"

#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace vtkwinnow
{
namespace
{
constexpr int RoleCount = vtkDataSetAttributes::NUM_ATTRIBUTES;
}

Roles RolesOf(vtkDataSetAttributes* attributes, int index)
{
  std::array<int, RoleCount> holders{};
  attributes->GetAttributeIndices(holders.data());
  Roles roles = 0;
  for (int role = 0; role < RoleCount; ++role)
  {
    roles |= holders[role] == index ? 1U << role : 0;
  }
  return roles;
}

void AppendWithRoles(vtkDataSetAttributes* attributes, vtkAbstractArray* array, Roles roles)
{
  AppendArray(attributes, array);
  for (int role = 0; role < RoleCount; ++role)
  {
    if ((roles >> role & 1) != 0 && !attributes->GetAbstractAttribute(role))
    {
      attributes->SetActiveAttribute(attributes->GetNumberOfArrays() - 1, role);
    }
  }
}

// The test goes by name too, since a role is lost in some files, and old VTKs have none for ranks.
bool IsIdsOrFlags(vtkAbstractArray* array, Roles roles)
{
  const auto isAmong = [](const char* text, std::initializer_list<std::string_view> words)
  { return text && std::find(words.begin(), words.end(), text) != words.end(); };
  for (int role = 0; role < RoleCount; ++role)
  {
    if ((roles >> role & 1) != 0 &&
      isAmong(vtkDataSetAttributes::GetAttributeTypeAsString(role),
        { "GlobalIds", "PedigreeIds", "ProcessIds" }))
    {
      return true;
    }
  }
  return isAmong(array->GetName(),
    { vtkDataSetAttributes::GhostArrayName(), "ProcessId", "vtkProcessId", "PointProcessIds",
      "vtkOriginalProcessIds", "vtkOriginalPointIds", "vtkOriginalCellIds" });
}

}

// What an array is to its data set: the active scalars, the global ids, and so on.
#pragma once

class vtkAbstractArray;
class vtkDataSetAttributes;

namespace vtkwinnow
{

/// A bit for each of vtkDataSetAttributes::AttributeTypes.
using Roles = unsigned;

Roles RolesOf(vtkDataSetAttributes* attributes, int index);
/// For a name that is not there yet. A role that another array has stays with that one.
void AppendWithRoles(vtkDataSetAttributes* attributes, vtkAbstractArray* array, Roles roles);
/// Whether a mean of its values would make no sense.
bool IsIdsOrFlags(vtkAbstractArray* array, Roles roles);

}

// The blocks of an input, whether it is composite or not.
#pragma once

#include <vector>

class vtkDataObject;

namespace vtkwinnow
{

struct Leaf
{
  vtkDataObject* Data;
  /// Leaves with one number, on any rank, are pieces of one mesh.
  int Mesh;
};

enum class Tables
{
  Taken,
  Refused
};

/// Throws InvalidInput for a leaf of a type that the filter cannot read.
std::vector<Leaf> LeavesOf(vtkDataObject* input, Tables tables);

}

// The blocks of an input, whether it is composite or not.
#pragma once

#include <vtkSmartPointer.h>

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

/// A data set of the given type or, for a composite input, what can hold such data sets.
vtkSmartPointer<vtkDataObject> NewOutputLike(vtkDataObject* input, int dataSetType);

/// Gives a composite output the input's structure and field data, and these blocks for its leaves.
void AssembleBlocks(vtkDataObject* input, const std::vector<vtkSmartPointer<vtkDataObject>>& blocks,
  vtkDataObject* output);

}

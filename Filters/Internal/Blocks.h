// The blocks of an input, whether it is composite or not.
#pragma once

#include <vtkSmartPointer.h>

#include <functional>
#include <vector>

class vtkDataObject;
class vtkDataSet;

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

struct BlockPair
{
  vtkDataSet* Input;
  vtkDataSet* Output;
};

using NewBlock = std::function<vtkSmartPointer<vtkDataObject>(vtkDataObject* input)>;

/// Gives a composite output the input's structure, with an empty block for each leaf. Throws
/// InvalidInput unless all leaves are data sets.
std::vector<BlockPair> PairBlocks(
  vtkDataObject* input, vtkDataObject* output, const NewBlock& newBlock);

}

// The blocks of an input, whether it is composite or not.
#pragma once

#include "WinnowFiltersModule.h"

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
  unsigned FlatIndex = 0;
  const char* Name = "";
  /// Of a partitioned data set or of AMR.
  bool IsPartition = false;
};

/// Whether it has points or rows.
bool HoldsData(const Leaf& leaf);

enum class Tables
{
  Taken,
  Refused
};

/// Whether it is a data set of a type that the filters take.
WINNOWFILTERS_EXPORT bool IsReadable(vtkDataObject* leaf);
WINNOWFILTERS_EXPORT bool HasCurvedCells(vtkDataObject* leaf);

/// Throws InvalidInput for a leaf of a type that the filter cannot read.
std::vector<Leaf> LeavesOf(vtkDataObject* input, Tables tables);
std::vector<vtkDataSet*> DataSetsOf(vtkDataObject* input);
/// The node at which each Mesh from 1 on begins. It may be null, or composite.
std::vector<Leaf> MeshesOf(vtkDataObject* input);

}

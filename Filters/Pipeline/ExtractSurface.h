// The surface of one block, for the two filters that make it.
#pragma once

#include "../Bridge/Block.h"
#include "Executor.h"

#include <winnow/operations/Surface.h>

#include <vtkAlgorithm.h>

class vtkPolyData;

namespace vtkwinnow
{

struct SurfaceRequest
{
  /// The cells that count, if they are not hidden.
  winnow::Rule Keeps;
  winnow::SurfaceOptions Options;
  /// Whether limits or excluded faces are set.
  bool Clips = false;
  bool RemovesGhostInterfaces = true;
  bool IgnoresCellOrder = false;
  int SubdivisionLevel = 1;
  int Precision = vtkAlgorithm::DEFAULT_PRECISION;
  /// Each is optional.
  const char* PointIdsName = nullptr;
  const char* CellIdsName = nullptr;
  vtkPolyData* Excluded = nullptr;
};

Workload SurfaceWorkload(vtkDataSet* leaf);

/// The block's output is polydata or, to take curved faces undivided, an unstructured grid.
void ExtractSurface(Block& block, const winnow::CellSet& cells, const SurfaceRequest& request);

/// Asks the input for a further layer of ghost cells, if a piece of it is wanted.
void RequestGhostLayer(vtkInformation* inputInfo, vtkInformation* outputInfo);

}

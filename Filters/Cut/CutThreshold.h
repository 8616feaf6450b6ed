// The threshold with CutCells on.
#pragma once

#include "../Read/Criteria.h"
#include "BlockCut.h"

namespace vtkwinnow
{

struct CutThreshold
{
  Criteria Tests;
  bool Invert;
  bool DropsNaN;
  CutOptions Options;
};

/// These two take the place of MapBlocks and MapSurfaces.
void MapCutCells(
  Run& run, vtkDataObject* output, const Pieces& pieces, const CutThreshold& request);
void MapCutSurfaces(
  Run& run, vtkDataObject* output, const Pieces& pieces, const CutThreshold& request);

}

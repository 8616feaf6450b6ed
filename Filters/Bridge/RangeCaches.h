// Filling VTK's caches of ranges and bounds, which it would otherwise fill on one thread.
#pragma once

#include "WinnowFiltersModule.h"

class vtkPolyData;

namespace vtkwinnow
{

struct Block;

/// For a complete output, with the ranges that were found as it was written. `forParaView` measures
/// the other arrays too, since ParaView asks for them all.
void CacheRanges(Block& block, bool forParaView);

/// For polydata whose cells use every point.
WINNOWFILTERS_EXPORT void CacheCellBounds(vtkPolyData* poly);

}

// What a composite mapper draws a group of like blocks with.
#pragma once

#include "vtkWinnowCompositeMapper.h"

namespace vtkwinnow
{

#if WINNOW_VTK_HAS_DELEGATORS
using Batch = vtkCompositePolyDataMapperDelegator;
#else
using Batch = vtkCompositeMapperHelper2;
#endif

/// Either may be null.
Batch* NewBatch(std::shared_ptr<Report> report, std::shared_ptr<const Origins> origins);

}

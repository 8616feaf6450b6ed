// Building a composite like another, as the pipeline would for a stock filter.
#pragma once

#include "WinnowFiltersModule.h"

class vtkCompositeDataIterator;
class vtkCompositeDataSet;
class vtkDataObject;

namespace vtkwinnow
{

WINNOWFILTERS_EXPORT bool IsAmr(vtkDataObject* data);
void CopyStructure(vtkCompositeDataSet* input, vtkCompositeDataSet* output);
void SetBlock(vtkCompositeDataSet* output, vtkCompositeDataIterator* at, vtkDataObject* block);

}

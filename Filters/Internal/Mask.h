// A threshold's mask mode: the input itself, with what fails hidden by ghost flags.
#pragma once

#include <winnow/Selection.h>

#include <vtkSmartPointer.h>

class vtkDataObject;

namespace vtkwinnow
{

struct BlockRun;

vtkSmartPointer<vtkDataObject> NewMaskOutput(vtkDataObject* input);

/// `items` is vtkDataObject::POINT or CELL.
void Mask(BlockRun& block, int items, const winnow::Selection& kept, bool passOriginalIds);

}

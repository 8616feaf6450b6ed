// Arrays that a merge has filled where blocks lacked them. They carry a mark, so that a later merge
// tells their fillers from values. Filters copy it with the array; files do not keep it.
#pragma once

#include <winnow/Array.h>

class vtkAbstractArray;
class vtkFieldData;

namespace vtkwinnow
{

void MarkAsFilled(vtkAbstractArray* array);
/// False for null.
bool IsFilled(vtkAbstractArray* array);
bool HasFilledArrays(vtkFieldData* fields);
/// A byte for each tuple, which is 0 if it is all fillers: no text, and NaN, or -1 for ids.
winnow::Array FindValues(vtkAbstractArray* array, winnow::Id tuples, bool areIds);

}

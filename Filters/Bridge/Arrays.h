// Between VTK's arrays and Core's.
#pragma once

#include "WinnowFiltersModule.h"

#include <winnow/Array.h>

#include <vtkIdTypeArray.h>
#include <vtkSmartPointer.h>

#include <string>

namespace vtkwinnow
{

/// "the array 'name'", for messages.
std::string Describe(vtkAbstractArray* array);

/// Throws InvalidInput if the array has fewer tuples.
void RequireTuples(vtkAbstractArray* array, winnow::Id tuples);

/// The first tuples of an array. Interleaved and per-component storage is read in place; anything
/// else is copied, bits as bytes.
WINNOWFILTERS_EXPORT winnow::Array ViewArray(vtkDataArray* array, winnow::Id tuples);

/// VTK_FLOAT and the like.
int DataTypeOf(winnow::ValueType type);

/// A new VTK array that shares the values of a packed host array, which must have an Owner. Given
/// `like`, it is of that array's class or, if that is not interleaved, of its value type.
WINNOWFILTERS_EXPORT vtkSmartPointer<vtkDataArray> Adopt(
  const winnow::Array& values, const char* name = nullptr, vtkDataArray* like = nullptr);
/// Ids of 32 bits are widened.
vtkSmartPointer<vtkIdTypeArray> AdoptIds(const winnow::Array& ids, const char* name = nullptr);

/// Gives the output the array's name, component names, lookup table and information.
void LabelAs(vtkAbstractArray* array, vtkAbstractArray* output);

}

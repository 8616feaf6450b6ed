// Taking tensors from other libraries and giving them back, by the DLPack protocol.
#pragma once

#include <winnow/Tensor.h>

namespace vtkwinnow
{

/// Where the arrays are for which __dlpack_device__ gives this. Throws InvalidInput for a device
/// that is not Winnow's.
winnow::Location LocationOfDevice(int type, int ordinal);

/// Consumes a Python capsule of either kind. The producer's deleter runs when the last copy of the
/// tensor's Owner goes. Needs the GIL.
winnow::Tensor TakeTensor(void* capsule, winnow::Location where);

/// A new Python capsule that shares the values. Needs the GIL.
void* GiveTensor(const winnow::Tensor& tensor, bool versioned);

}

#include "QuickRanges.h"

#include "Arrays.h"

#include <winnow/HostParallel.h>
#include <winnow/ValueRanges.h>

#include <vtkCharArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkLongArray.h>
#include <vtkLongLongArray.h>
#include <vtkShortArray.h>
#include <vtkSignedCharArray.h>
#include <vtkTypeFloat32Array.h>
#include <vtkTypeFloat64Array.h>
#include <vtkTypeInt16Array.h>
#include <vtkTypeInt32Array.h>
#include <vtkTypeInt64Array.h>
#include <vtkTypeInt8Array.h>
#include <vtkTypeUInt16Array.h>
#include <vtkTypeUInt32Array.h>
#include <vtkTypeUInt64Array.h>
#include <vtkTypeUInt8Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnsignedIntArray.h>
#include <vtkUnsignedLongArray.h>
#include <vtkUnsignedLongLongArray.h>
#include <vtkUnsignedShortArray.h>

#include <typeinfo>

using winnow::Array, winnow::Id, winnow::Interval;

namespace vtkwinnow
{
namespace
{

using Ghosts = const unsigned char*;

/// Fills in the ranges as VTK lays them out. False where VTK's answer is a quirk of its own: with
/// no values, with huge or infinite ones, and with integer squares that lose digits. So what it
/// finds is the finite range too.
bool FindPlainRanges(
  vtkDataArray* array, bool ofMagnitude, double* output, Ghosts ghosts, unsigned char skipped)
{
  const Array values = ViewArray(array, array->GetNumberOfTuples());
  const Array flags = ghosts ? Array::Of(ghosts, values.Tuples) : Array{};
  std::vector<Interval> ranges;
  winnow::WithThreadLimit([&] { ranges = FindRanges(values, ofMagnitude, flags, skipped); });
  const double most = values.Type == winnow::ValueType::Float32
    ? VTK_FLOAT_MAX
    : (ofMagnitude && !IsFloatingPoint(values.Type) ? 0x1p53 : VTK_DOUBLE_MAX);
  for (const auto& [least, greatest] : ranges)
  {
    if (!(-most < least && least <= greatest && greatest < most))
    {
      return false;
    }
    *output++ = ofMagnitude ? std::sqrt(least) : least;
    *output++ = ofMagnitude ? std::sqrt(greatest) : greatest;
  }
  return true;
}

/// It keeps the name and the NewInstance of its base, so nothing else can tell them apart.
template <typename Base>
class WithQuickRanges final : public Base
{
public:
  static vtkDataArray* NewIfLike(vtkDataArray* like)
  {
    if (typeid(*like) != typeid(Base) && typeid(*like) != typeid(WithQuickRanges))
    {
      return nullptr;
    }
    auto* array = new WithQuickRanges;
    array->InitializeObjectBase();
    return array;
  }

protected:
  bool ComputeScalarRange(double* ranges, Ghosts ghosts, unsigned char skipped) override
  {
    return FindPlainRanges(this, false, ranges, ghosts, skipped) ||
      Base::ComputeScalarRange(ranges, ghosts, skipped);
  }
  bool ComputeFiniteScalarRange(double* ranges, Ghosts ghosts, unsigned char skipped) override
  {
    return FindPlainRanges(this, false, ranges, ghosts, skipped) ||
      Base::ComputeFiniteScalarRange(ranges, ghosts, skipped);
  }
  bool ComputeVectorRange(double* range, Ghosts ghosts, unsigned char skipped) override
  {
    return FindPlainRanges(this, true, range, ghosts, skipped) ||
      Base::ComputeVectorRange(range, ghosts, skipped);
  }
  bool ComputeFiniteVectorRange(double* range, Ghosts ghosts, unsigned char skipped) override
  {
    return FindPlainRanges(this, true, range, ghosts, skipped) ||
      Base::ComputeFiniteVectorRange(range, ghosts, skipped);
  }

  bool ComputeScalarRange(double* ranges) override
  {
    return FindPlainRanges(this, false, ranges, nullptr, 0) || Base::ComputeScalarRange(ranges);
  }
  bool ComputeFiniteScalarRange(double* ranges) override
  {
    return FindPlainRanges(this, false, ranges, nullptr, 0) ||
      Base::ComputeFiniteScalarRange(ranges);
  }
  bool ComputeVectorRange(double* range) override
  {
    return FindPlainRanges(this, true, range, nullptr, 0) || Base::ComputeVectorRange(range);
  }
  bool ComputeFiniteVectorRange(double* range) override
  {
    return FindPlainRanges(this, true, range, nullptr, 0) || Base::ComputeFiniteVectorRange(range);
  }
};

template <typename... Classes>
vtkDataArray* NewIfLikeOneOf(vtkDataArray* like)
{
  vtkDataArray* array = nullptr;
  ((array = array ? array : WithQuickRanges<Classes>::NewIfLike(like)), ...);
  return array;
}

}

vtkSmartPointer<vtkDataArray> NewWithQuickRanges(vtkDataArray* like)
{
  vtkDataArray* array = NewIfLikeOneOf<vtkFloatArray, vtkDoubleArray, vtkCharArray,
    vtkSignedCharArray, vtkUnsignedCharArray, vtkShortArray, vtkUnsignedShortArray, vtkIntArray,
    vtkUnsignedIntArray, vtkLongArray, vtkUnsignedLongArray, vtkLongLongArray,
    vtkUnsignedLongLongArray, vtkIdTypeArray, vtkTypeFloat32Array, vtkTypeFloat64Array,
    vtkTypeInt8Array, vtkTypeUInt8Array, vtkTypeInt16Array, vtkTypeUInt16Array, vtkTypeInt32Array,
    vtkTypeUInt32Array, vtkTypeInt64Array, vtkTypeUInt64Array>(like);
  return vtk::TakeSmartPointer(array ? array : like->NewInstance());
}

}

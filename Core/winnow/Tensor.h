// Values as other libraries hold them: along any number of axes, with any strides, on either side.
#pragma once

#include <winnow/Array.h>

namespace winnow
{

struct WINNOW_CORE_EXPORT Tensor
{
  /// How values are stored that have no type of their own.
  enum class Coding : std::uint8_t
  {
    Plain,
    /// A UInt8 that is 0 or 1.
    Boolean,
    /// 16 bits that are read as a Float32.
    Half,
    BrainFloat
  };

  Id Count() const;
  /// The axes from that of the longest stride to that of the shortest.
  std::vector<int> AxesInMemoryOrder() const;
  /// The same values, with these axes in the places 0, 1, ...
  Tensor Transposed(const std::vector<int>& axes) const;

  ValueType Type = ValueType::Float64;
  Coding Stored = Coding::Plain;
  Location Where = Location::Host;
  /// The value whose indices are all 0. It need not be aligned.
  const void* First = nullptr;
  std::vector<Id> Shape;
  /// In values, and of any sign.
  std::vector<Id> Strides;
  /// Optional: keeps the values alive.
  std::shared_ptr<const void> Owner;
};

/// The values in the order of their indices, the last varying fastest, where the tensor is. They
/// are shared if an Array can describe them, and otherwise copied there.
WINNOW_CORE_EXPORT Array Flatten(const Tensor& tensor, int components = 1);
/// The same, always as a copy, for a context that works where the tensor is.
WINNOW_CORE_EXPORT Array PackTensor(Context& context, const Tensor& tensor);

/// A packed array in another type, where the context works. The values must be within its range.
WINNOW_CORE_EXPORT Array CastValues(Context& context, const Array& array, ValueType type);

/// Replaces each of the packed integers `ids` by that entry of `newIds`, in a new array of their
/// own type. The ids are not trusted: the next wait throws if one is outside `newIds`.
WINNOW_CORE_EXPORT Array LookUpIds(Context& context, const Array& ids, const Array& newIds);

}

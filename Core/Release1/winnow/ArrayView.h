// Host arrays as Core sees them: described, never owned or written.
#pragma once

#include <winnow/Residence.h>
#include <winnow/ValueType.h>

#include <memory>
#include <type_traits>
#include <vector>

namespace winnow
{

struct ArrayOrigin;

struct ArrayView
{
  ValueType Type = ValueType::Float64;
  Id Tuples = 0;
  /// The first value of each component. This covers interleaved and per-component storage.
  std::vector<const void*> Columns;
  /// Values from one tuple to the next.
  Id Stride = 1;
  /// Optional: where a device copy is looked for and left.
  std::shared_ptr<Residence> Home;
  /// Optional: how to make the device copy without sending these values.
  std::shared_ptr<const ArrayOrigin> Origin;
  /// Optional: keeps the values alive.
  std::shared_ptr<const void> Owner;

  int Components() const { return static_cast<int>(this->Columns.size()); }
  Id TupleBytes() const { return this->Components() * SizeOf(this->Type); }

  /// Whether the components of a tuple follow each other.
  bool IsInterleaved() const
  {
    for (int component = 1; component < this->Components(); ++component)
    {
      if (this->Columns[component] !=
        static_cast<const char*>(this->Columns[0]) + component * SizeOf(this->Type))
      {
        return false;
      }
    }
    return true;
  }
  /// Whether the values form one block with no gaps.
  bool IsPacked() const { return this->Stride == this->Components() && this->IsInterleaved(); }

  template <typename T>
  T Get(Id tuple, int component = 0) const
  {
    return static_cast<const T*>(this->Columns[component])[tuple * this->Stride];
  }
};

/// The array is the tuples of Source that a Selection, at home in Selected, kept.
struct ArrayOrigin
{
  ArrayView Source;
  std::shared_ptr<Residence> Selected;
};

template <typename T>
ArrayView InterleavedView(const T* values, Id tuples, int components = 1)
{
  ArrayView view;
  view.Type = ValueTypeOf<T>();
  view.Tuples = tuples;
  view.Stride = components;
  for (int component = 0; component < components; ++component)
  {
    view.Columns.push_back(values ? values + component : nullptr);
  }
  return view;
}

/// One number a tuple: the array's only component, or the magnitude of all.
struct Scalars
{
  ArrayView Array;
  bool Magnitude = false;
};

}

// Portals on Arrays, whose types are known only at run time. All threads take the same branch, so
// one kernel serves every type. Each throws InvalidInput if its array is not where the context
// works, and needs the array to outlive it.
#pragma once

#include <winnow/Bits.h>
#include <winnow/Buffer.h>
#include <winnow/IdLists.h>
#include <winnow/SampleSet.h>

#include <algorithm>
#include <cmath>

WINNOW_NAMESPACE_BEGIN

/// An array that shares a buffer's values.
template <typename T>
Array ArrayOf(const Context& context, const Buffer<T>& buffer, int components = 1)
{
  Array array = Array::Of(buffer.begin(), buffer.size() / components, components);
  array.Where = context.GetLocation();
  array.Owner = buffer.GetMemory();
  return array;
}

/// Typed portals on all the values of a packed array of T.
template <typename T>
WritePortal<T> WriterOf(const Context& context, const Array& array)
{
  return { RequireOn(context, array).Data<T>(), array.Tuples * array.Components };
}
template <typename T>
ReadPortal<T> ReaderOf(const Context& context, const Array& array)
{
  return { RequireOn(context, array).Data<T>(), array.Tuples * array.Components };
}

struct ArrayPortal
{
  ArrayPortal(const Context& context, const Array& array)
    : First(RequireOn(context, array).First)
    , Columns(array.Columns ? array.Columns->data() : nullptr)
    , Stride(array.Stride)
    , Components(array.Components)
    , Type(array.Type)
  {
  }

  /// False for an optional array that is not there.
  WINNOW_HD bool Exists() const { return this->Components > 0; }

  /// T must be the array's own type.
  template <typename T>
  WINNOW_HD T Get(Id tuple, int component = 0) const
  {
    const T* column = this->Columns ? static_cast<const T*>(this->Columns[component])
                                    : static_cast<const T*>(this->First) + component;
    return detail::LoadReadOnly(column + tuple * this->Stride);
  }

  WINNOW_HD double AsDouble(Id tuple, int component = 0) const
  {
    return Dispatch(this->Type,
      [&](auto zero) { return static_cast<double>(this->Get<decltype(zero)>(tuple, component)); });
  }

  WINNOW_HD Word Key(Id tuple, int component = 0) const
  {
    return Dispatch(
      this->Type, [&](auto zero) { return KeyOf(this->Get<decltype(zero)>(tuple, component)); });
  }

  WINNOW_HD Position AsPosition(Id tuple) const
  {
    if (this->Type == ValueType::Float32 && !this->Columns)
    {
      return { this->Get<float>(tuple, 0), this->Get<float>(tuple, 1), this->Get<float>(tuple, 2) };
    }
    return { this->AsDouble(tuple, 0), this->AsDouble(tuple, 1), this->AsDouble(tuple, 2) };
  }

  WINNOW_HD double Magnitude(Id tuple) const
  {
    const double squares = this->SumOfSquares(tuple, 1);
    if (squares > 0x1p-900 && squares < 0x1p+900)
    {
      return std::sqrt(squares);
    }
    const double scale = squares < 1 ? 0x1p+600 : 0x1p-600;
    return std::sqrt(this->SumOfSquares(tuple, scale)) / scale;
  }

  const void* First;
  const void* const* Columns;
  Id Stride;
  int Components;
  ValueType Type;

private:
  WINNOW_HD double SumOfSquares(Id tuple, double scale) const
  {
    double sum = 0;
    for (int component = 0; component < this->Components; ++component)
    {
      const double value = this->AsDouble(tuple, component) * scale;
      sum += value * value;
    }
    return sum;
  }
};

/// Packed ids of 32 or 64 bits.
class IdPortal
{
public:
  IdPortal(const Context& context, const Array& ids)
    : Values(RequireOn(context, ids).Data<void>())
    , Wide(SizeOf(ids.Type) == sizeof(Id))
  {
  }

  WINNOW_HD Id Get(Id index) const
  {
    return this->Wide ? static_cast<const Id*>(this->Values)[index]
                      : static_cast<const std::int32_t*>(this->Values)[index];
  }
  WINNOW_HD void Set(Id index, Id id) const
  {
    if (this->Wide)
    {
      static_cast<Id*>(this->Values)[index] = id;
    }
    else
    {
      static_cast<std::int32_t*>(this->Values)[index] = static_cast<std::int32_t>(id);
    }
  }
  /// Starts a CPU's load of an id that is needed soon. A GPU has other threads to run meanwhile.
  WINNOW_HD void Prefetch([[maybe_unused]] Id index) const
  {
#ifndef __CUDA_ARCH__
    __builtin_prefetch(static_cast<const char*>(this->Values) + index * (this->Wide ? 8 : 4));
    // Otherwise GCC takes this function for one with no effect, and drops the calls.
    asm volatile("");
#endif
  }

private:
  void* Values;
  bool Wide;
};

struct IdListPortal
{
  IdListPortal(const Context& context, const IdLists& lists)
    : Ids(context, lists.Ids)
    , Offsets(context, lists.Offsets)
    , Size(lists.Size)
  {
  }

  /// Where a list's ids are in Ids.
  WINNOW_HD Span Entries(Id list) const
  {
    return this->Size > 0 ? Span{ list * this->Size, (list + 1) * this->Size }
                          : Span{ this->Offsets.Get(list), this->Offsets.Get(list + 1) };
  }

  IdPortal Ids;
  IdPortal Offsets;
  Id Size;
};

struct SamplePortal
{
  SamplePortal(const Context& context, const SampleSet& samples)
    : Values(context, samples.Values)
    , Magnitude(samples.Magnitude)
    , Ghosts(context, samples.Ghosts)
    , SkippedBits(samples.SkippedBits)
  {
  }

  WINNOW_HD double Get(Id tuple) const
  {
    return this->Magnitude ? this->Values.Magnitude(tuple) : this->Values.AsDouble(tuple);
  }
  WINNOW_HD bool IsSkipped(Id tuple) const
  {
    return this->Ghosts.Exists() &&
      (this->Ghosts.Get<std::uint8_t>(tuple) & this->SkippedBits) != 0;
  }

  ArrayPortal Values;
  bool Magnitude;
  ArrayPortal Ghosts;
  std::uint8_t SkippedBits;
};

class SizePortal
{
public:
  SizePortal(const Context& context, const CellSizes& sizes)
    : Stored(ReaderOf<double>(context, sizes.Stored))
    , X(ReaderOf<double>(context, sizes.Widths[0]))
    , Y(ReaderOf<double>(context, sizes.Widths[1]))
    , Z(ReaderOf<double>(context, sizes.Widths[2]))
    , First(sizes.First)
  {
  }

  /// 1 if there are no sizes.
  WINNOW_HD double Get(Id tuple) const
  {
    if (this->X.size() == 0)
    {
      return this->Stored.size() > 0 ? this->Stored.Get(tuple) : 1;
    }
    const Id cell = this->First + tuple;
    const Id row = cell / this->X.size();
    const Id layer = row / this->Y.size();
    return this->X.Get(cell - row * this->X.size()) * this->Y.Get(row - layer * this->Y.size()) *
      this->Z.Get(layer);
  }
  WINNOW_HD bool Exists() const { return this->X.size() > 0 || this->Stored.size() > 0; }

  /// Calls visit(index in the span, size) for each. A lattice divides once for each of its rows.
  template <typename Visit>
  void ForEach(Span tuples, const Visit& visit) const
  {
    for (Id index = 0; this->X.size() == 0 && index < tuples.Size(); ++index)
    {
      visit(index, this->Get(tuples.Begin + index));
    }
    for (Id index = 0; this->X.size() > 0 && index < tuples.Size();)
    {
      const Id cell = this->First + tuples.Begin + index;
      const Id row = cell / this->X.size();
      const double y = this->Y.Get(row % this->Y.size());
      const double z = this->Z.Get(row / this->Y.size());
      const Id start = row * this->X.size() - cell + index;
      for (const Id end = std::min(tuples.Size(), start + this->X.size()); index < end; ++index)
      {
        visit(index, this->X.Get(index - start) * y * z);
      }
    }
  }

private:
  ReadPortal<double> Stored;
  ReadPortal<double> X;
  ReadPortal<double> Y;
  ReadPortal<double> Z;
  Id First;
};

struct WeightPortal
{
  WeightPortal(const Context& context, const SampleSet& samples)
    : Weights(context, samples.Weights)
    , Sizes(context, samples.Sizes)
    , Exists(samples.IsWeighted())
  {
  }

  WINNOW_HD double Get(Id tuple) const
  {
    return (this->Weights.Exists() ? this->Weights.AsDouble(tuple) : 1) * this->Sizes.Get(tuple);
  }

  ArrayPortal Weights;
  SizePortal Sizes;
  bool Exists;
};

WINNOW_NAMESPACE_END

#include "Backends.h"

#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Schedule.h>

#include <limits>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct TensorAxis
{
  Id Size;
  /// In values, of the tensor and of the copy.
  Id From;
  Id To;
};

/// From the last to the first, without those of one value, and with those that continue each other
/// as one.
std::vector<TensorAxis> AxesOf(const Tensor& tensor)
{
  std::vector<TensorAxis> axes;
  Id packed = 1;
  for (std::size_t axis = tensor.Shape.size(); axis-- > 0; packed *= tensor.Shape[axis])
  {
    if (!axes.empty() && axes.back().From * axes.back().Size == tensor.Strides[axis])
    {
      axes.back().Size *= tensor.Shape[axis];
    }
    else if (tensor.Shape[axis] > 1)
    {
      axes.push_back({ tensor.Shape[axis], tensor.Strides[axis], packed });
    }
  }
  return axes.empty() ? std::vector<TensorAxis>{ { 1, 1, 1 } } : axes;
}

WINNOW_HD inline float FromHalf(std::uint32_t bits)
{
  const std::uint32_t shifted = (bits & 0x7FFF) << 13;
  const float size = (bits & 0x7C00) == 0x7C00 ? BitCast<float>(shifted | 0x7F800000)
                                               : BitCast<float>(shifted) * 0x1p112F;
  return (bits & 0x8000) != 0 ? -size : size;
}

/// Each item copies a short run along the last axis. The items follow the tensor's memory, so that
/// a transposition uses all of each cache line that it reads.
template <typename Bits>
struct PackRuns
{
  static constexpr Id Run = 16;
  static constexpr int MostAxes = 8;

  PackRuns(const Tensor& tensor, void* packed)
    : From(static_cast<const char*>(tensor.First))
    , To(packed)
    , Stored(tensor.Stored)
    , IsAligned(reinterpret_cast<std::uintptr_t>(tensor.First) % sizeof(Bits) == 0)
  {
    std::vector<TensorAxis> axes = AxesOf(tensor);
    if (axes.size() > MostAxes)
    {
      throw InvalidInput("an array with gaps along more than 8 axes must be made contiguous first");
    }
    this->Last = axes.front();
    axes.front() = { DivideUp(this->Last.Size, Run), this->Last.From * Run, Run };
    std::stable_sort(axes.begin(), axes.end(),
      [](TensorAxis a, TensorAxis b) { return std::abs(a.From) < std::abs(b.From); });
    for (const TensorAxis& axis : axes)
    {
      this->Axes[this->AxisCount++] = axis;
      this->Items *= axis.Size;
    }
  }

  WINNOW_HD void operator()(Id item) const
  {
    Id from = 0;
    Id to = 0;
    for (int axis = 0; axis < this->AxisCount; ++axis)
    {
      const Id index = item % this->Axes[axis].Size;
      item /= this->Axes[axis].Size;
      from += index * this->Axes[axis].From;
      to += index * this->Axes[axis].To;
    }
    const Id left = this->Last.Size - to % this->Last.Size;
    for (const Id end = to + (left < Run ? left : Run); to < end; ++to, from += this->Last.From)
    {
      this->Store(to, this->Load(this->From + from * Id{ sizeof(Bits) }));
    }
  }

  WINNOW_HD Bits Load(const char* place) const
  {
    if (this->IsAligned)
    {
      return *reinterpret_cast<const Bits*>(place);
    }
    // Volatile, or a compiler may join the bytes into the aligned load above.
    const volatile char* bytes = place;
    Word bits = 0;
    for (std::size_t byte = 0; byte < sizeof(Bits); ++byte)
    {
      bits |= Word{ static_cast<std::uint8_t>(bytes[byte]) } << (8 * byte);
    }
    return static_cast<Bits>(bits);
  }

  WINNOW_HD void Store(Id index, Bits bits) const
  {
    if (sizeof(Bits) != 2 || this->Stored == Tensor::Coding::Plain)
    {
      static_cast<Bits*>(this->To)[index] = bits;
      return;
    }
    const auto wide = static_cast<std::uint32_t>(bits);
    static_cast<float*>(this->To)[index] =
      this->Stored == Tensor::Coding::Half ? FromHalf(wide) : BitCast<float>(wide << 16);
  }

  const char* From;
  void* To;
  Tensor::Coding Stored;
  bool IsAligned;
  TensorAxis Last{};
  TensorAxis Axes[MostAxes]{};
  int AxisCount = 0;
  Id Items = 1;
};

/// Calls call(Bits{}) with the unsigned type of that many bytes.
template <typename Call>
void WithBits(Id bytes, const Call& call)
{
  switch (bytes)
  {
    case 1:
      return call(std::uint8_t{});
    case 2:
      return call(std::uint16_t{});
    case 4:
      return call(std::uint32_t{});
    default:
      return call(Word{});
  }
}

template <typename Bits>
struct LookUp
{
  WINNOW_HD void operator()(Id entry) const
  {
    if (const Word id = this->Ids[entry]; id < this->Limit)
    {
      this->Output[entry] = static_cast<Bits>(this->NewIds.Get(static_cast<Id>(id)));
      return;
    }
    this->Errors.Raise("an index is negative, or not below the number of points");
  }

  const Bits* Ids;
  Word Limit;
  IdPortal NewIds;
  Bits* Output;
  ErrorSink Errors;
};

struct CastValue
{
  WINNOW_HD void operator()(Id index) const
  {
    // Only integers that a double cannot hold need the second way.
    const bool whole = !IsFloatingPoint(this->Input.Type) && !IsFloatingPoint(this->Type);
    const double value = whole ? 0 : this->Input.AsDouble(index);
    const Word key = whole ? this->Input.Key(index) : 0;
    Dispatch(this->Type,
      [&](auto zero)
      {
        using T = decltype(zero);
        static_cast<T*>(this->Output)[index] = whole ? static_cast<T>(key) : static_cast<T>(value);
      });
  }

  ArrayPortal Input;
  ValueType Type;
  void* Output;
};

}

Array Compiled::PackTensor(Context& context, const Tensor& tensor)
{
  RequireOn(context, { tensor.Type, 0, 1, 1, nullptr, {}, tensor.Where, {}, {} });
  Array packed = Array::Allocate(context, tensor.Type, tensor.Count());
  const auto pack = [&](auto zero)
  {
    const PackRuns<decltype(zero)> runs(tensor, packed.Data<void>());
    Schedule(context, runs.Items, runs);
  };
  if (packed.Tuples > 0)
  {
    WithBits(tensor.Stored >= Tensor::Coding::Half ? 2 : SizeOf(tensor.Type), pack);
  }
  return packed;
}

Array Compiled::CastValues(Context& context, const Array& array, ValueType type)
{
  if (array.Type == type)
  {
    return array;
  }
  Array cast = Array::Allocate(context, type, array.Tuples, array.Components);
  Array values = array;
  values.Stride = values.Components = 1;
  Schedule(context, array.Tuples * array.Components,
    CastValue{ { context, values }, type, cast.Data<void>() });
  return cast;
}

Array Compiled::LookUpIds(Context& context, const Array& ids, const Array& newIds)
{
  Array found = Array::Allocate(context, ids.Type, ids.Tuples, ids.Components);
  // As unsigned numbers, the negative ones are above the greatest of their type.
  const double greatest = Dispatch(ids.Type,
    [](auto zero) { return static_cast<double>(std::numeric_limits<decltype(zero)>::max()); });
  const auto limit = static_cast<Word>(std::min(static_cast<double>(newIds.Tuples), greatest + 1));
  WithBits(SizeOf(ids.Type),
    [&](auto zero)
    {
      using Bits = decltype(zero);
      Schedule(context, ids.Tuples * ids.Components,
        LookUp<Bits>{ RequireOn(context, ids).Data<Bits>(), limit, { context, newIds },
          found.Data<Bits>(), context.GetErrorSink() });
    });
  return found;
}

WINNOW_NAMESPACE_END

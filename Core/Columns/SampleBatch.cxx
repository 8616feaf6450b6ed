#include "SampleBatch.h"

namespace winnow
{

template <typename Real>
void ConvertValues(const StridedValues& from, Real* output)
{
  Dispatch(from.Type,
    [&](auto zero)
    {
      Vectorised(
        [output, from, values = static_cast<const decltype(zero)*>(from.First)]
        {
          for (Id index = 0; index < from.Count; ++index)
          {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
            output[index] = static_cast<Real>(values[index * from.Stride]);
          }
        });
    });
}

template void ConvertValues(const StridedValues&, float*);
template void ConvertValues(const StridedValues&, double*);
template void ConvertValues(const StridedValues&, Id*);

const Id* ReadWholeNumbers(const StridedValues& from, Id* room)
{
  if (!IsFloatingPoint(from.Type))
  {
    if (SizeOf(from.Type) == sizeof(Id) && from.Stride == 1)
    {
      return static_cast<const Id*>(from.First);
    }
    ConvertValues(from, room);
    return room;
  }
  double reals[BatchSize];
  ConvertValues(from, reals);
  const Id others = Vectorised(
    [room, values = &reals[0], count = from.Count]
    {
      Id sum = 0;
      for (Id index = 0; index < count; ++index)
      {
        const int whole = static_cast<int>(std::fabs(values[index]) < 0x1p+31 ? values[index] : 0);
        room[index] = whole;
        sum += whole != values[index] ? 1 : 0;
      }
      return sum;
    });
  return others == 0 ? room : nullptr;
}

void SetWhereFlagged(const StridedValues& bytes, std::uint8_t bits, int key, int* keys)
{
  Vectorised(
    [=, flags = static_cast<const std::uint8_t*>(bytes.First)]
    {
      for (Id index = 0; index < bytes.Count; ++index)
      {
        const int old = keys[index];
        keys[index] = (flags[index * bytes.Stride] & bits) != 0 ? key : old;
      }
    });
}

}

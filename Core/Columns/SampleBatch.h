// On the host: samples as plain numbers, a batch at a time, so that the branches on their type and
// layout are outside the loops, and those vectorise.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Vectorised.h>

namespace winnow
{

constexpr Id BatchSize = 256;

/// At most BatchSize values.
struct StridedValues
{
  const void* First;
  Id Count;
  Id Stride;
  ValueType Type;
};

/// To float or double or, from integers, to Id.
template <typename Real>
void ConvertValues(const StridedValues& from, Real* output);
/// The values themselves or `room`. Null unless all are whole, and any reals fit an int.
const Id* ReadWholeNumbers(const StridedValues& from, Id* room);
void SetWhereFlagged(const StridedValues& bytes, std::uint8_t bits, int key, int* keys);

}

WINNOW_NAMESPACE_BEGIN

/// How many samples a functor takes at once, and those of one call.
constexpr Id StepSize = CompiledBackend == Backend::CPU ? BatchSize : 1;
WINNOW_HD inline Span TuplesOfStep(Id step, Id count)
{
  const Id end = (step + 1) * StepSize;
  return { step * StepSize, end < count ? end : count };
}

/// Starts loading the tuples that come two batches later, while these are worked on.
inline void PrefetchAfter(const ArrayPortal& array, Span tuples)
{
  constexpr Id line = 64;
  const Id step = array.Stride * SizeOf(array.Type);
  const auto ahead =
    reinterpret_cast<std::uintptr_t>(array.First) + (tuples.End + BatchSize) * step;
  for (Id byte = 0; step <= line && byte < tuples.Size() * step; byte += line)
  {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end, as a pointer must not.
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + byte), 0, 2);
  }
  // Otherwise GCC takes this function for one with no effect, and drops the calls.
  asm volatile("");
}

inline StridedValues BatchOf(const ArrayPortal& array, Span tuples)
{
  PrefetchAfter(array, tuples);
  return { static_cast<const char*>(array.First) + tuples.Begin * array.Stride * SizeOf(array.Type),
    tuples.Size(), array.Stride, array.Type };
}

/// Gives the samples that are skipped this key.
inline void KeySkipped(const SamplePortal& samples, Span tuples, int key, int* keys)
{
  if (samples.Ghosts.Exists())
  {
    SetWhereFlagged(BatchOf(samples.Ghosts, tuples), samples.SkippedBits, key, keys);
  }
}

/// As ArrayPortal::Magnitude gives them.
inline void ReadMagnitudes(const ArrayPortal& array, Span tuples, double* output)
{
  PrefetchAfter(array, tuples);
  const auto ofVectors = [tuples, output](const auto* xyz)
  {
    double least = HUGE_VAL;
    double total = 0;
#ifndef __CUDACC__
#pragma omp simd reduction(min : least) reduction(+ : total)
#endif
    for (Id index = 0; index < tuples.Size(); ++index)
    {
      const double x = xyz[3 * index];
      const double y = xyz[3 * index + 1];
      const double z = xyz[3 * index + 2];
      const double squares = x * x + y * y + z * z;
      output[index] = std::sqrt(squares);
      const double size = std::fabs(x) + std::fabs(y) + std::fabs(z) > 0 ? squares : 1;
      least = size < least ? size : least;
      total += squares;
    }
    // Otherwise some squares may have vanished or overflowed.
    return least > 0x1p-900 && total < 0x1p+900;
  };
  const bool isDone = array.Components == 3 && array.Stride == 3 && !array.Columns &&
    IsFloatingPoint(array.Type) &&
    Vectorised(
      [ofVectors, first = array.First, type = array.Type, start = 3 * tuples.Begin]
      {
        return type == ValueType::Float32 ? ofVectors(static_cast<const float*>(first) + start)
                                          : ofVectors(static_cast<const double*>(first) + start);
      });
  for (Id index = 0; !isDone && index < tuples.Size(); ++index)
  {
    output[index] = array.Magnitude(tuples.Begin + index);
  }
}

/// Returns the array's own values if they are in that form, else `room`, which it fills.
template <typename Real>
const Real* ReadBatch(const ArrayPortal& array, Span tuples, Real* room)
{
  const StridedValues batch = BatchOf(array, tuples);
  if (array.Type == ValueTypeOf<Real>() && array.Stride == 1)
  {
    return static_cast<const Real*>(batch.First);
  }
  ConvertValues(batch, room);
  return room;
}

/// As SamplePortal::Get gives them.
inline const double* ReadDoubles(const SamplePortal& samples, Span tuples, double* room)
{
  if (!samples.Magnitude)
  {
    return ReadBatch(samples.Values, tuples, room);
  }
  ReadMagnitudes(samples.Values, tuples, room);
  return room;
}

/// As WeightPortal::Get gives them, for samples that have weights or sizes.
inline const double* ReadWeights(const WeightPortal& portal, Span tuples, double* room)
{
  const double* weights =
    portal.Weights.Exists() ? ReadBatch(portal.Weights, tuples, room) : nullptr;
  if (!portal.Sizes.Exists() && weights)
  {
    return weights;
  }
  portal.Sizes.ForEach(
    tuples, [&](Id index, double size) { room[index] = weights ? weights[index] * size : size; });
  return room;
}

/// Calls visit(values) for at most BatchSize samples, as floats where those hold them exactly.
template <typename Visit>
auto WithBatch(const SamplePortal& samples, Span tuples, const Visit& visit)
{
  const ValueType type = samples.Values.Type;
  if (!samples.Magnitude && (type == ValueType::Float32 || SizeOf(type) <= 2))
  {
    float room[BatchSize];
    return visit(ReadBatch(samples.Values, tuples, room));
  }
  double room[BatchSize];
  return visit(ReadDoubles(samples, tuples, room));
}

WINNOW_NAMESPACE_END

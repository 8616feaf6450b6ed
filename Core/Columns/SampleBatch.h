// On the host: samples as plain numbers, a batch at a time, so that the branches on their type and
// layout are outside the loops, and those vectorise.
#pragma once

#include <winnow/ArrayPortal.h>

WINNOW_NAMESPACE_BEGIN

constexpr Id BatchSize = 256;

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
}

/// As ArrayPortal::Magnitude gives them.
inline void ReadMagnitudes(const ArrayPortal& array, Span tuples, double* output)
{
  PrefetchAfter(array, tuples);
  const auto ofVectors = [&](const auto* xyz)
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
    (array.Type == ValueType::Float32
        ? ofVectors(static_cast<const float*>(array.First) + 3 * tuples.Begin)
        : ofVectors(static_cast<const double*>(array.First) + 3 * tuples.Begin));
  for (Id index = 0; !isDone && index < tuples.Size(); ++index)
  {
    output[index] = array.Magnitude(tuples.Begin + index);
  }
}

/// Returns the array's own values if they are in that form, else `room`, which it fills.
template <typename Real>
const Real* ReadBatch(const ArrayPortal& array, Span tuples, Real* room)
{
  PrefetchAfter(array, tuples);
  if (array.Type == ValueTypeOf<Real>() && array.Stride == 1)
  {
    return static_cast<const Real*>(array.First) + tuples.Begin;
  }
  Dispatch(array.Type,
    [&](auto zero)
    {
      const auto* values = static_cast<const decltype(zero)*>(array.First);
      for (Id index = 0; index < tuples.Size(); ++index)
      {
        room[index] = static_cast<Real>(values[(tuples.Begin + index) * array.Stride]);
      }
    });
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
  if (!samples.Magnitude)
  {
    return visit(ReadBatch(samples.Values, tuples, room));
  }
  ReadMagnitudes(samples.Values, tuples, room);
  return visit(static_cast<const double*>(room));
}

WINNOW_NAMESPACE_END

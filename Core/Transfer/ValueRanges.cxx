#include "MeasuringWriter.h"
#include "TupleCopy.h"

#include <winnow/HostParallel.h>

#include <algorithm>
#include <limits>

namespace winnow
{
namespace
{

using Limits = ValueRanges::Limits;

void Widen(Limits& limits, double least, double greatest)
{
  limits.Least = least < limits.Least ? least : limits.Least;
  limits.Greatest = greatest > limits.Greatest ? greatest : limits.Greatest;
}

/// A compiler would not vectorise this by itself, for fear of NaN. Three vectors hold whole tuples
/// of the usual sizes, so each lane stays with one component.
template <typename T>
void AddValues(const T* values, Id count, int components, Limits* limits)
{
  typedef T Lanes __attribute__((vector_size(16))); // NOLINT(modernize-use-using): GCC needs it
  constexpr int lanes = sizeof(Lanes) / sizeof(T);
  constexpr int step = 3 * lanes;
  Id done = 0;
  if (step % components == 0 && count >= step)
  {
    using Type = std::numeric_limits<T>;
    const Lanes top = Lanes{} + (Type::has_infinity ? Type::infinity() : Type::max());
    const Lanes bottom = Lanes{} + static_cast<T>(Type::has_infinity ? -top[0] : Type::lowest());
    Lanes least[] = { top, top, top };
    Lanes greatest[] = { bottom, bottom, bottom };
    for (; done + step <= count; done += step)
    {
      for (Id part = 0; part < 3; ++part)
      {
        Lanes next;
        std::memcpy(&next, values + done + part * lanes, sizeof(next));
        least[part] = next < least[part] ? next : least[part];
        greatest[part] = next > greatest[part] ? next : greatest[part];
      }
    }
    for (int lane = 0; lane < step; ++lane)
    {
      const Id part = lane / lanes;
      Widen(limits[lane % components], static_cast<double>(least[part][lane % lanes]),
        static_cast<double>(greatest[part][lane % lanes]));
    }
  }
  for (; done < count; done += components)
  {
    for (int component = 0; component < components; ++component)
    {
      const auto value = static_cast<double>(values[done + component]);
      Widen(limits[component], value, value);
    }
  }
}

template <typename T, typename Size>
void AddSquares(const T* values, Id tuples, Size components, Limits& limits)
{
  constexpr Id batch = 768;
  std::array<double, batch> squares;
  for (Id first = 0; first < tuples; first += batch)
  {
    const Id count = std::min(batch, tuples - first);
    for (Id tuple = 0; tuple < count; ++tuple)
    {
      double sum = 0;
      for (int component = 0; component < components; ++component)
      {
        const auto value = static_cast<double>(values[(first + tuple) * components + component]);
        sum += value * value;
      }
      squares[tuple] = sum;
    }
    AddValues(squares.data(), count, 1, &limits);
  }
}

}

void ValueRanges::Add(const Array& tuples)
{
  const int components = tuples.Components;
  this->OfComponents.resize(components);
  Dispatch(tuples.Type,
    [&](auto zero)
    {
      const auto* values = tuples.Data<const decltype(zero)>();
      AddValues(values, tuples.Tuples * components, components, this->OfComponents.data());
      if (components == 3)
      {
        AddSquares(values, tuples.Tuples, std::integral_constant<int, 3>{}, this->OfSquares);
      }
      else if (components > 1)
      {
        AddSquares(values, tuples.Tuples, components, this->OfSquares);
      }
    });
}

void ValueRanges::Add(const ValueRanges& others)
{
  this->OfComponents.resize(std::max(this->OfComponents.size(), others.OfComponents.size()));
  auto own = this->OfComponents.begin();
  for (const Limits& other : others.OfComponents)
  {
    Widen(*own++, other.Least, other.Greatest);
  }
  Widen(this->OfSquares, others.OfSquares.Least, others.OfSquares.Greatest);
}

ValueRanges FindRanges(const Array& array, const Array& ghosts, std::uint8_t skipped)
{
  SharedRanges shared;
  const Id bytes = array.TupleBytes();
  const Id batch = DivideUp(StreamWriter::MostBytes, bytes);
  const auto* flags = ghosts.Data<const std::uint8_t>();
  ForEachSpan(array.Tuples, LightGrain,
    [&](Span span)
    {
      ValueRanges own;
      const Array kept = flags || !array.IsPacked()
        ? Array::Allocate(array.Type, std::min(batch, span.Size()), array.Components)
        : Array{};
      for (Id first = span.Begin; first < span.End; first += batch)
      {
        const Array part = array.Slice({ first, std::min(first + batch, span.End) });
        Id count = 0;
        if (kept)
        {
          ForEachPart(part, kept.Data<void>(),
            [&](const auto& copy)
            {
              count = 0;
              for (Id tuple = 0; tuple < part.Tuples; ++tuple)
              {
                copy(tuple, count);
                count += flags && (flags[first + tuple] & skipped) != 0 ? 0 : 1;
              }
            });
        }
        own.Add(kept ? kept.Slice({ 0, count }) : part);
      }
      shared.Add(own);
    });
  return shared.Total;
}

}

#include "TupleCopy.h"

#include <winnow/HostParallel.h>
#include <winnow/ValueRanges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <mutex>

namespace winnow
{
namespace
{

/// A compiler would not vectorise this by itself, for fear of NaN. Three vectors hold whole tuples
/// of the usual sizes, so each lane stays with one component.
template <typename T>
void AddValues(const T* values, Id count, int components, Interval* limits)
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
      Interval& own = limits[lane % components];
      own = own +
        Interval{ static_cast<double>(least[part][lane % lanes]),
          static_cast<double>(greatest[part][lane % lanes]) };
    }
  }
  for (; done < count; done += components)
  {
    for (int component = 0; component < components; ++component)
    {
      limits[component].Add(static_cast<double>(values[done + component]));
    }
  }
}

template <typename T, typename Size>
void AddSquares(const T* values, Id tuples, Size components, Interval& limits)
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

void AddTuples(const Array& packed, bool ofSquares, Interval* ranges)
{
  const int components = packed.Components;
  Dispatch(packed.Type,
    [&](auto zero)
    {
      const auto* values = packed.Data<const decltype(zero)>();
      if (!ofSquares)
      {
        AddValues(values, packed.Tuples * components, components, ranges);
      }
      else if (components == 3)
      {
        AddSquares(values, packed.Tuples, std::integral_constant<int, 3>{}, *ranges);
      }
      else
      {
        AddSquares(values, packed.Tuples, components, *ranges);
      }
    });
}

/// Copies the tuples that are not skipped to the start of `room`.
Array PackShown(const Array& tuples, const std::uint8_t* ghosts, std::uint8_t skipped, Array room)
{
  ForEachPart(tuples, room.Data<void>(),
    [&](const auto& copy)
    {
      Id count = 0;
      for (Id tuple = 0; tuple < tuples.Tuples; ++tuple)
      {
        copy(tuple, count);
        count += ghosts && (ghosts[tuple] & skipped) != 0 ? 0 : 1;
      }
      room.Tuples = count;
    });
  return room;
}

}

std::vector<Interval> FindRanges(
  const Array& array, bool ofSquares, const Array& ghosts, std::uint8_t skipped)
{
  std::vector<Interval> ranges(ofSquares ? 1 : array.Components);
  std::mutex mutex;
  const auto* flags = ghosts.Data<const std::uint8_t>();
  const bool packs = flags || !array.IsPacked();
  const Id batch = packs ? DivideUp(8192, array.TupleBytes()) : LightGrain;
  ForEachSpan(array.Tuples, LightGrain,
    [&](Span span)
    {
      std::vector<Interval> own(ranges.size());
      const Array room = packs ? Array::Allocate(array.Type, batch, array.Components) : Array{};
      for (Id first = span.Begin; first < span.End; first += batch)
      {
        const Array part = array.Slice({ first, std::min(first + batch, span.End) });
        AddTuples(packs ? PackShown(part, flags ? flags + first : nullptr, skipped, room) : part,
          ofSquares, own.data());
      }
      const std::lock_guard lock(mutex);
      for (std::size_t index = 0; index < own.size(); ++index)
      {
        ranges[index] = ranges[index] + own[index];
      }
    });
  return ranges;
}

}

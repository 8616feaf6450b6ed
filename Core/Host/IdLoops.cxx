#include "IdLoops.h"

#include <winnow/Errors.h>
#include <winnow/HostParallel.h>

#include <atomic>
#include <string>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace winnow
{
namespace
{

template <typename Call>
auto WithIds(const IdsView& ids, const Call& call)
{
  return ids.Wide ? call(static_cast<const Id*>(ids.Values))
                  : call(static_cast<const std::int32_t*>(ids.Values));
}

/// Has its top bit set unless 0 <= id < count. There is no branch, so a loop of these vectorises.
Word OutOfRange(Id id, Id count)
{
  return static_cast<Word>(id) | (static_cast<Word>(count) - 1 - static_cast<Word>(id));
}

void ThrowIfOutOfRange(Word verdicts, const IdsView& ids, Span span, Id pointCount)
{
  for (Id index = span.Begin; static_cast<Id>(verdicts) < 0 && index < span.End; ++index)
  {
    if (const Id id = ids.Get(index); id < 0 || id >= pointCount)
    {
      throw InvalidInput("point id " + std::to_string(id) +
        " in the cells is out of range: there are " + std::to_string(pointCount) + " points");
    }
  }
}

template <typename From, typename To>
Word CopyAndCheck(const From* __restrict ids, Id count, Id pointCount, To* __restrict output)
{
  Word verdicts = 0;
  for (Id index = 0; index < count; ++index)
  {
    verdicts |= OutOfRange(ids[index], pointCount);
    output[index] = static_cast<To>(ids[index]);
  }
  return verdicts;
}

/// Writes valueAt(i) past the cache, which spares reading the lines first.
template <typename ValueAt>
void StreamOut(Id* output, Id count, const ValueAt& valueAt)
{
  Id index = 0;
#ifdef __SSE2__
  constexpr Id worthStreaming = 4096;
  if (count >= worthStreaming)
  {
    if (reinterpret_cast<std::uintptr_t>(output) % sizeof(__m128i) != 0)
    {
      output[index++] = valueAt(0);
    }
    for (; index + 1 < count; index += 2)
    {
      _mm_stream_si128(reinterpret_cast<__m128i*>(output + index),
        _mm_set_epi64x(valueAt(index + 1), valueAt(index)));
    }
    _mm_sfence();
  }
#endif
  for (; index < count; ++index)
  {
    output[index] = valueAt(index);
  }
}

}

void PackIds(const IdsView& ids, Span span, Id pointCount, bool wide, void* output)
{
  const Word verdicts = WithIds(ids,
    [&](const auto* values)
    {
      return wide
        ? CopyAndCheck(values + span.Begin, span.Size(), pointCount, static_cast<Id*>(output))
        : CopyAndCheck(
            values + span.Begin, span.Size(), pointCount, static_cast<std::int32_t*>(output));
    });
  ThrowIfOutOfRange(verdicts, ids, span, pointCount);
}

void WidenIds(const std::int32_t* ids, Id count, Id* output)
{
  StreamOut(output, count, [ids](Id index) { return Id{ ids[index] }; });
}

HostBuffer<Id> Multiples(Id count, Id step)
{
  HostBuffer<Id> multiples(count);
  ForEachSpan(count, LightGrain,
    [&](Span span)
    {
      StreamOut(multiples.data() + span.Begin, span.Size(),
        [first = span.Begin, step](Id index) { return (first + index) * step; });
    });
  return multiples;
}

void CheckPointIds(const IdsView& ids, Span span, Id pointCount)
{
  ForEachSpan(span.Size(), LightGrain,
    [&](Span part)
    {
      const Span indices{ span.Begin + part.Begin, span.Begin + part.End };
      const Word verdicts = WithIds(ids,
        [&](const auto* values)
        {
          Word any = 0;
          for (Id index = indices.Begin; index < indices.End; ++index)
          {
            any |= OutOfRange(values[index], pointCount);
          }
          return any;
        });
      ThrowIfOutOfRange(verdicts, ids, indices, pointCount);
    });
}

Id CheckOffsets(const ListedCells& cells)
{
  if (cells.Count == 0)
  {
    return 0;
  }
  const IdsView& offsets = cells.Offsets;
  if (offsets.Values ? offsets.Count <= cells.Count : cells.CellSize <= 0)
  {
    throw InvalidInput("there are fewer cell offsets than cells");
  }
  const Id end = offsets.Values ? offsets.Get(cells.Count) : cells.Count * cells.CellSize;
  if (end > cells.Connectivity.Count)
  {
    throw InvalidInput("the cell offsets run to " + std::to_string(end) + ", past the end of the " +
      std::to_string(cells.Connectivity.Count) + " point ids");
  }
  if (!offsets.Values)
  {
    return cells.CellSize;
  }
  if (offsets.Get(0) != 0)
  {
    throw InvalidInput("the cell offsets start at " + std::to_string(offsets.Get(0)) + ", not 0");
  }

  const Id firstSize = offsets.Get(1);
  std::atomic<bool> uniform{ true };
  ForEachSpan(cells.Count, LightGrain,
    [&](Span span)
    {
      Word backwards = 0;
      Word differences = 0;
      WithIds(offsets,
        [&](const auto* values)
        {
          for (Id cell = span.Begin; cell < span.End; ++cell)
          {
            const Word next = static_cast<Word>(Id{ values[cell + 1] });
            const Word size = next - static_cast<Word>(Id{ values[cell] });
            backwards |= size | next;
            differences |= size ^ static_cast<Word>(firstSize);
          }
        });
      if (static_cast<Id>(backwards) < 0)
      {
        throw InvalidInput("the cell offsets go backwards");
      }
      if (differences != 0)
      {
        uniform = false;
      }
    });
  return uniform ? firstSize : 0;
}

}

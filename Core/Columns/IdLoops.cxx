#include "IdLoops.h"

#include <winnow/Errors.h>
#include <winnow/HostParallel.h>
#include <winnow/StreamWriter.h>

#include <atomic>
#include <string>

namespace winnow
{
namespace
{

template <typename Call>
auto WithIds(const Array& ids, const Call& call)
{
  return ids.TupleBytes() == sizeof(Id) ? call(ids.Data<Id>()) : call(ids.Data<std::int32_t>());
}

/// Calls visit(index, id) for each id, then throws unless all were from 0 to limit - 1.
template <typename Visit>
void CheckEach(const Array& ids, Id limit, const std::string& what, Visit visit)
{
  const Id verdicts = WithIds(ids,
    [count = ids.Tuples, last = static_cast<Word>(limit) - 1, visit](const auto* values)
    {
      // An id out of range sets the sign bit. There is no branch, so the loop vectorises.
      Word signs = 0;
      for (Id index = 0; index < count; ++index)
      {
        const auto id = static_cast<Word>(Id{ values[index] });
        signs |= id | (last - id);
        visit(index, values[index]);
      }
      return static_cast<Id>(signs);
    });
  for (Id index = 0; verdicts < 0 && index < ids.Tuples; ++index)
  {
    if (const Id id = ids.IdAt(index); id < 0 || id >= limit)
    {
      std::string message = what + " id " + std::to_string(id) + " in the cells is out of range";
      throw InvalidInput(message += ": there are " + std::to_string(limit) + " " + what + "s");
    }
  }
}

/// Writes valueAt(i) for each i in the span.
template <typename T, typename ValueAt>
void StreamOut(T* output, Span span, Id wholeBytes, const ValueAt& valueAt)
{
  constexpr Id batch = StreamWriter::MostBytes / sizeof(T) / 4;
  StreamWriter writer(output + span.Begin, wholeBytes);
  for (Id first = span.Begin; first < span.End; first += batch)
  {
    T* room = reinterpret_cast<T*>(writer.Room());
    const Id count = std::min(batch, span.End - first);
    for (Id index = 0; index < count; ++index)
    {
      room[index] = static_cast<T>(valueAt(first + index));
    }
    writer.Advance(count * Id{ sizeof(T) });
  }
}

/// Checks the offsets, and returns the size that all lists have, or 0.
Id CommonSize(const Array& offsets, Id count)
{
  if (offsets.IdAt(0) != 0)
  {
    throw InvalidInput("the cell offsets start at " + std::to_string(offsets.IdAt(0)) + ", not 0");
  }
  const Id firstSize = offsets.IdAt(1);
  std::atomic<bool> uniform{ true };
  ForEachSpan(count, LightGrain,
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

void PackIds(const Array& ids, Id limit, ValueType type, void* output, Id shift)
{
  const auto pack = [&](auto* packed)
  {
    CheckEach(ids, limit, "point", [packed, shift](Id index, Word id)
      { packed[index] = static_cast<std::decay_t<decltype(*packed)>>(id + shift); });
  };
  if (type == ValueType::Int64)
  {
    pack(static_cast<Id*>(output));
  }
  else
  {
    pack(static_cast<std::int32_t*>(output));
  }
}

Array Sequence(Id count, Id step, ValueType type)
{
  Array sequence = Array::Allocate(type, count);
  const auto fill = [&](auto* values)
  {
    ForEachSpan(count, LightGrain, [&](Span span)
      { StreamOut(values, span, sequence.Bytes(), [step](Id index) { return index * step; }); });
  };
  WithIds(sequence, fill);
  return sequence;
}

void CopyIds(const Array& ids, const Array& whole, Id first)
{
  WithIds(ids,
    [&](const auto* from)
    {
      WithIds(whole,
        [&](auto* to)
        {
          StreamOut(
            to + first, { 0, ids.Tuples }, whole.Bytes(), [from](Id index) { return from[index]; });
        });
    });
}

void CheckIds(const IdLists& lists, const char* what)
{
  ForEachSpan(lists.Ids.Tuples, LightGrain,
    [&](Span span) { CheckEach(lists.Ids.Slice(span), lists.Limit, what, [](Id, Id) {}); });
}

IdLists CheckOffsets(IdLists lists)
{
  if (lists.HasCheckedOffsets || lists.Count == 0)
  {
    return lists.Count > 0 ? lists : IdLists{ 0, 0, lists.Limit, {}, {}, true };
  }
  if (lists.Size <= 0 && lists.Offsets.Tuples <= lists.Count)
  {
    throw InvalidInput("there are fewer cell offsets than cells");
  }
  const Id end = lists.OffsetOf(lists.Count);
  if (end > lists.Ids.Tuples)
  {
    throw InvalidInput("the cell offsets run to " + std::to_string(end) + ", past the end of the " +
      std::to_string(lists.Ids.Tuples) + " point ids");
  }
  lists.Size = lists.Size > 0 ? lists.Size : CommonSize(lists.Offsets, lists.Count);
  lists.Offsets = lists.Size > 0 ? Array{} : lists.Offsets.Slice({ 0, lists.Count + 1 });
  lists.Ids.Tuples = end;
  lists.HasCheckedOffsets = true;
  return lists;
}

IdLists IdLists::Slice(Span lists) const
{
  const Id first = this->OffsetOf(lists.Begin);
  IdLists slice{ lists.Size(), this->Size, this->Limit,
    this->Ids.Slice({ first, this->OffsetOf(lists.End) }),
    this->Offsets.Slice({ lists.Begin, lists.End + 1 }), true };
  if (slice.Offsets && first > 0)
  {
    slice.Offsets = Array::Allocate(ValueType::Int64, slice.Count + 1);
    ForEachIndex(slice.Count + 1, [&, offsets = slice.Offsets.Data<Id>()](Id list)
      { offsets[list] = this->Offsets.IdAt(lists.Begin + list) - first; });
  }
  return slice;
}

}

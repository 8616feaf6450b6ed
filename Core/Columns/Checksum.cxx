#include "Checksum.h"

#include "Runtime/DeviceMemory.h"
#include "Runtime/Hash.h"
#include "TupleCopy.h"

#include <winnow/HostParallel.h>
#include <winnow/Stopwatch.h>

namespace winnow
{
namespace
{

Word SumBytes(const Array& array)
{
  constexpr Id width = sizeof(Word);
  std::atomic<Word> total{ 0 };
  // The grain is a multiple of eight tuples, so that each span begins with a word.
  ForEachSpan(array.Tuples, LightGrain / 2,
    [&](Span span)
    {
      Array part = array.Slice(span);
      if (!part.IsPacked())
      {
        part = Array::Allocate(array.Type, span.Size(), array.Components);
        PackTuples(array.Slice(span), part.Data<void>());
      }
      const char* bytes = part.Data<const char>();
      const Id first = span.Begin * array.TupleBytes() / width;
      const auto term = [=](Id index, Id size)
      {
        Word value = 0;
        std::memcpy(&value, bytes + index * width, size);
        return ChecksumTerm(first + index, value);
      };
      const Id words = part.Bytes() / width;
      Word sum = part.Bytes() % width > 0 ? term(words, part.Bytes() % width) : 0;
      for (Id index = 0; index < words; ++index)
      {
        sum += term(index, width);
      }
      total += sum;
    });
  return total;
}

template <typename IdAt>
Word SumTerms(Id count, const IdAt& idAt)
{
  std::atomic<Word> total{ 0 };
  ForEachSpan(count, LightGrain,
    [&total, idAt](Span span)
    {
      Word sum = 0;
      for (Id index = span.Begin; index < span.End; ++index)
      {
        sum += ChecksumTerm(index, idAt(index));
      }
      total += sum;
    });
  return total;
}

Word SumIds(const Array& ids)
{
  if (SizeOf(ids.Type) == sizeof(Id))
  {
    return SumBytes(ids);
  }
  return SumTerms(ids.Tuples,
    [values = ids.Data<const std::int32_t>()](Id index) { return Id{ values[index] }; });
}

/// Lists of one size give that size, as on the host, even if the copy has offsets.
Word SumSizes(Context& context, const IdLists& copy)
{
  if (copy.Size > 0)
  {
    return copy.Size;
  }
  const Word sum = Checksum(context, copy.Offsets, true);
  const Id size = copy.Count > 0 ? copy.Ids.Tuples / copy.Count : 0;
  const bool areEven = size > 0 && size * copy.Count == copy.Ids.Tuples &&
    sum == SumTerms(copy.Count + 1, [size](Id list) { return list * size; });
  return areEven ? size : sum;
}

/// Reads the host's values once for each doubt, however many ask.
template <typename Sum>
Word Remembered(CacheEntry* entry, const Sum& sum)
{
  // 0 stands for never.
  const Word doubts = DeviceMemory::Get().Doubts + 1;
  if (entry && entry->SummedAt == doubts)
  {
    return entry->HostSum;
  }
  const Word value = sum();
  if (entry)
  {
    entry->HostSum = value;
    entry->SummedAt = doubts;
  }
  return value;
}

Word SumOnHost(const Array& array)
{
  return Remembered(array.Entry.get(), [&] { return SumBytes(array); });
}

Word SumOnHost(const IdLists& lists)
{
  return Remembered(lists.Ids.Entry.get(),
    [&]
    {
      const IdLists checked = CheckOffsets(lists);
      return Mix(SumIds(checked.Ids), checked.Size > 0 ? checked.Size : SumIds(checked.Offsets));
    });
}

Word SumOnHost(const CellSet& cells)
{
  Word sum = Mix(SumOnHost(cells.Corners), static_cast<Word>(cells.OnlyType));
  sum = cells.Types ? Mix(sum, SumOnHost(cells.Types)) : sum;
  if (cells.Faces)
  {
    sum =
      Mix(Mix(sum, SumOnHost(cells.Faces->FacesOfCells)), SumOnHost(cells.Faces->PointsOfFaces));
  }
  return sum;
}

template <typename Agrees>
bool ConfirmBy(CacheEntry& entry, const Agrees& agrees)
{
  const Word doubts = DeviceMemory::Get().Doubts;
  if (entry.TrustedAt < doubts && !agrees())
  {
    DeviceMemory::Get().Drop(entry);
    return false;
  }
  entry.TrustedAt = doubts;
  return true;
}

}

bool Confirm(Context& context, const Array& host, const Array& copy)
{
  const Stopwatch stopwatch(context.GetTransferTimes().Upload);
  // What Winnow has made for itself may have no values on the host.
  return (!host.First && !host.Made) ||
    ConfirmBy(*host.Entry, [&] { return SumOnHost(host) == Checksum(context, copy, false); });
}

bool Confirm(Context& context, const IdLists& host, const IdLists& copy)
{
  const Stopwatch stopwatch(context.GetTransferTimes().Upload);
  return ConfirmBy(*host.Ids.Entry, [&]
    { return SumOnHost(host) == Mix(Checksum(context, copy.Ids, true), SumSizes(context, copy)); });
}

void ConfirmSource(CacheEntry& entry, const CellSet& cells)
{
  ConfirmBy(entry,
    [&]
    {
      const Word sum = SumOnHost(cells);
      return entry.HostSum.exchange(sum) == sum;
    });
  if (entry.HostSum == 0 && !cells.Corners.IsOnDevice() && cells.Types.Where == Location::Host)
  {
    entry.HostSum = SumOnHost(cells);
  }
}

}

// From components to the regions that a user asked for, and on to the cells.
#include "Columns/HostGather.h"
#include "Runtime/Environment.h"

#include <winnow/StreamWriter.h>
#include <winnow/operations/Regions.h>

#include <numeric>

namespace winnow
{
namespace
{

using Keeping = RegionChoice::Keeping;
using Order = RegionChoice::Order;

/// By the ids from before any sorting.
std::vector<bool> Choose(
  const std::vector<Id>& regions, const RegionTotal* totals, const RegionChoice& choice)
{
  std::vector<bool> kept(regions.size(), choice.Keeps == Keeping::All);
  if (choice.Keeps == Keeping::Largest && !regions.empty())
  {
    const auto isSmaller = [totals](Id a, Id b) { return totals[a].Size < totals[b].Size; };
    kept[std::max_element(regions.begin(), regions.end(), isSmaller) - regions.begin()] = true;
  }
  for (const Id id : choice.Specified)
  {
    if (choice.Keeps == Keeping::Specified && id >= 0 && id < static_cast<Id>(kept.size()))
    {
      kept[id] = true;
    }
  }
  return kept;
}

template <typename T>
void SpreadIds(const Components& found, const Id* regions, const Array& output)
{
  const GatherMap& present = found.Cells;
  ForEachSpan(present.Flags.Tuples, LightGrain / WordBits,
    [&](Span words)
    {
      StreamWriter writer(output.Data<T>() + words.Begin * WordBits, output.Bytes());
      Id node = present.Starts.IdAt(words.Begin);
      for (Id word = words.Begin; word < words.End; ++word)
      {
        T* const room = reinterpret_cast<T*>(writer.Room());
        const Id count = std::min(WordBits, output.Tuples - word * WordBits);
        std::fill_n(room, count, -1);
        ForEachInWord(present.Flags.Data<Word>(), word, [&](Id cell)
          { room[cell % WordBits] = static_cast<T>(regions[found.Ids.IdAt(node++)]); });
        writer.Advance(count * Id{ sizeof(T) });
      }
    });
}

}

Numbering NumberRegions(const Array& totalArray, const RegionChoice& choice)
{
  const auto* totals = totalArray.Data<RegionTotal>();
  Numbering numbering{ Array::Allocate(ValueType::Int64, totalArray.Tuples) };
  Id* ids = numbering.Ids.Data<Id>();
  const bool isSeeded = choice.Keeps == Keeping::Seeded;
  const bool isFinal =
    isSeeded || (choice.Keeps == Keeping::All && choice.Numbers == Order::ByLowestCell);
  std::vector<Id> regions;
  for (Id component = 0; component < totalArray.Tuples; ++component)
  {
    const RegionTotal& total = totals[component];
    const bool counts = total.Size >= choice.LeastSize && (!isSeeded || total.Seeds > 0);
    ids[component] = counts ? (isSeeded ? 0 : numbering.Count) : -1;
    numbering.Count = std::max(numbering.Count, ids[component] + 1);
    if (counts && !isFinal)
    {
      regions.push_back(component);
    }
  }

  const std::vector<bool> kept = Choose(regions, totals, choice);
  if (choice.Numbers != Order::ByLowestCell)
  {
    std::stable_sort(regions.begin(), regions.end(),
      [totals](Id a, Id b) { return totals[a].Size < totals[b].Size; });
  }
  if (choice.Numbers == Order::Descending)
  {
    std::reverse(regions.begin(), regions.end());
  }
  for (Id place = 0; place < static_cast<Id>(regions.size()); ++place)
  {
    Id& id = ids[regions[place]];
    id = kept[id] ? place : -1;
  }
  return numbering;
}

Array FlagKept(const Components& found, const Numbering& numbering)
{
  const Id* regions = numbering.Ids.Data<Id>();
  if (std::none_of(regions, regions + found.Count(), [](Id region) { return region < 0; }))
  {
    return found.Cells.Flags;
  }
  Array flags = Array::Allocate(ValueType::UInt64, found.Cells.Flags.Tuples);
  ForEachBlockOfWords(found.Cells,
    [&](Span words, Id node)
    {
      for (Id word = words.Begin; word < words.End; ++word)
      {
        Word bits = 0;
        ForEachInWord(found.Cells.Flags.Data<Word>(), word, [&](Id cell)
          { bits |= Word{ regions[found.Ids.IdAt(node++)] >= 0 } << cell % WordBits; });
        flags.Data<Word>()[word] = bits;
      }
    });
  return flags;
}

Array LabelCells(const Components& found, const Numbering& numbering)
{
  const bool wide = numbering.Count > INT32_MAX;
  RequireHostBytes(found.Cells.SourceCount * (wide ? 8 : 4), "the regions' labels");
  Array labels =
    Array::Allocate(wide ? ValueType::Int64 : ValueType::Int32, found.Cells.SourceCount);
  (wide ? SpreadIds<Id> : SpreadIds<std::int32_t>)(found, numbering.Ids.Data<Id>(), labels);
  return labels;
}

Array LabelCells(const Components& found, const Numbering& numbering, const GatherMap& cells)
{
  Context host(Location::Host);
  Array labels = SourceIds(host, cells);
  ForEachIndex(labels.Tuples, [&, ids = labels.Data<Id>()](Id cell)
    { ids[cell] = numbering.Ids.IdAt(found.Ids.IdAt(MappedBefore(found.Cells, ids[cell]))); });
  return labels;
}

}

// From components to the regions that a user asked for, and on to the cells.
#include "Columns/HostGather.h"
#include "Runtime/Environment.h"

#include <winnow/ArrayPortal.h>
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
  ForEachSpan(flags.Tuples, LightGrain / WordBits,
    [&](Span words)
    {
      for (Id word = words.Begin; word < words.End; ++word)
      {
        Word left = found.Cells.Flags.Data<Word>()[word];
        Word bits = 0;
        for (Word heads = found.Heads.Flags.Data<Word>()[word] & (left - 1); left != 0;
          heads &= heads - 1)
        {
          const Word run = left & ~heads & (heads - 1);
          bits |= regions[ComponentOf(found, word * WordBits + LowestBit(left))] >= 0 ? run : 0;
          left ^= run;
        }
        flags.Data<Word>()[word] = bits;
      }
    });
  return flags;
}

Array LabelCells(const Components& found, const Numbering& numbering)
{
  const bool wide = numbering.Count > INT32_MAX;
  RequireHostBytes(found.Cells.SourceCount * (wide ? 8 : 4), "the regions' labels");
  Context host(Location::Host);
  const Array ofRuns =
    Array::Allocate(wide ? ValueType::Int64 : ValueType::Int32, found.Ids.Tuples);
  ForEachIndex(ofRuns.Tuples,
    [ids = IdPortal(host, ofRuns), components = IdPortal(host, found.Ids),
      regions = numbering.Ids.Data<Id>()](Id run) { ids.Set(run, regions[components.Get(run)]); });
  return SpreadOverRuns(host, ofRuns, found.Heads, found.Cells.Flags, -1);
}

Array LabelCells(const Components& found, const Numbering& numbering, const GatherMap& cells)
{
  Context host(Location::Host);
  Array labels = SourceIds(host, cells);
  ForEachIndex(labels.Tuples, [&, ids = labels.Data<Id>()](Id cell)
    { ids[cell] = numbering.Ids.IdAt(ComponentOf(found, ids[cell])); });
  return labels;
}

}

// The volume, area or length of each region. Every sum goes in the order of the cells.
#include "Columns/HostGather.h"
#include "Mesh/CellShapes.h"
#include "Runtime/Environment.h"

#include <winnow/ArrayPortal.h>
#include <winnow/operations/Regions.h>

namespace winnow
{
namespace
{

/// Some of a component or a region.
struct MeasuredPart
{
  Id Whole;
  RegionMeasure Measure;
};

void AddMeasure(RegionMeasure& total, RegionMeasure more)
{
  if (more.Dimension > total.Dimension)
  {
    total = { 0, more.Dimension };
  }
  total.Size += more.Dimension == total.Dimension && std::isfinite(more.Size) ? more.Size : 0;
}

bool AreOfOneSize(const CellSizes& sizes)
{
  return sizes.Widths[0] &&
    std::all_of(sizes.Widths.begin(), sizes.Widths.end(),
      [](const Array& axis)
      {
        const double* widths = axis.Data<double>();
        return std::equal(widths + 1, widths + axis.Tuples, widths);
      });
}

}

std::vector<RegionMeasure> MeasureComponents(
  const Components& found, const CellSet& cells, const CellSizes& sizes, const Array& ghosts)
{
  std::vector<RegionMeasure> measures(found.Count());
  const SizePortal sizeOf(Context(Location::Host), sizes);
  const int only = ShapeOf(cells.OnlyType).Dimension;
  if (AreOfOneSize(sizes))
  {
    ForEachIndex(found.Count(),
      [&, one = sizeOf.Get(0)](Id component)
      {
        const Id count = found.Totals.Data<RegionTotal>()[component].Size;
        AddMeasure(
          measures[component], { one * static_cast<double>(count), count > 0 ? only : -1 });
      });
    return measures;
  }

  constexpr Id grain = LightGrain / WordBits;
  std::vector<std::vector<MeasuredPart>> spans(DivideUp(found.Cells.Flags.Tuples, grain));
  ForEachSpan(found.Cells.Flags.Tuples, grain,
    [&](Span words)
    {
      std::vector<MeasuredPart>& parts = spans[words.Begin / grain];
      const auto add = [&](Id cell)
      {
        if (ghosts && (ghosts.Get<std::uint8_t>(cell) & DuplicateCell) != 0)
        {
          return;
        }
        if (const Id own = ComponentOf(found, cell); parts.empty() || parts.back().Whole != own)
        {
          parts.push_back({ own, {} });
        }
        AddMeasure(parts.back().Measure,
          { sizeOf.Get(cell),
            cells.Types ? ShapeOf(cells.Types.Get<CellType>(cell)).Dimension : only });
      };
      for (Id word = words.Begin; word < words.End; ++word)
      {
        ForEachInWord(found.Cells.Flags.Data<Word>(), word, add);
      }
    });
  for (const std::vector<MeasuredPart>& parts : spans)
  {
    for (const auto& [component, measure] : parts)
    {
      AddMeasure(measures[component], measure);
    }
  }
  return measures;
}

void AddUpSizes(
  const Ranks& ranks, const std::vector<RegionPiece>& pieces, std::vector<Numbering>& numberings)
{
  std::vector<MeasuredPart> parts;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const Id* region = numberings[index].Ids.Data<Id>();
    for (const RegionMeasure& measure : pieces[index].Measures)
    {
      parts.push_back({ *region++, measure });
    }
  }
  std::vector<RegionMeasure> totals(numberings.back().Count);
  for (const auto& [region, measure] : ranks.Gather(parts))
  {
    if (region >= 0)
    {
      AddMeasure(totals[region], measure);
    }
  }
  const Array sizes = Array::Allocate(ValueType::Float64, numberings.back().Count);
  ForEachIndex(
    sizes.Tuples, [&](Id region) { sizes.Data<double>()[region] = totals[region].Size; });
  for (Numbering& numbering : numberings)
  {
    numbering.Sizes = sizes;
  }
}

Array SizeCells(const Components& found, const Numbering& numbering)
{
  RequireHostBytes(found.Cells.SourceCount * Id{ sizeof(double) }, "the regions' sizes");
  Context host(Location::Host);
  const Array ofRuns = Array::Allocate(ValueType::Float64, found.Ids.Tuples);
  ForEachIndex(ofRuns.Tuples,
    [&](Id run)
    {
      const Id region = numbering.Ids.IdAt(found.Ids.IdAt(run));
      ofRuns.Data<double>()[run] = region < 0 ? 0 : numbering.Sizes.Get<double>(region);
    });
  return SpreadOverRuns(host, ofRuns, found.Heads, found.Cells.Flags, 0);
}

}

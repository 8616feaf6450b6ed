// Release 1.0's functions: convert the request, call today's, convert the result.
#include "Convert.h"

#include <winnow/GroupStatistics.h>
#include <winnow/Histogram.h>
#include <winnow/HostParallel.h>
#include <winnow/Merge.h>
#include <winnow/Threshold.h>
#include <winnow/Transfer.h>

namespace winnow
{

using namespace release1;

namespace
{

Rule ToRule(Context& context, const Condition& condition)
{
  Rule rule = condition.Is == Condition::Kind::Value
    ? Rule::On(ToArray(context, condition.Values.Array), condition.Test, condition.Values.Magnitude)
    : Rule::Of(static_cast<Rule::Kind>(condition.Is), {});
  for (const Condition& part : condition.Parts)
  {
    rule.Parts.push_back(ToRule(context, part));
  }
  return rule;
}

CellSet ToCells(const Mesh& mesh)
{
  if (const auto* listed = std::get_if<ListedCells>(&mesh.Cells))
  {
    return CellSet::Of(ToLists(*listed, mesh.PointCount));
  }
  const auto& lattice = std::get<LatticeCells>(mesh.Cells);
  CellSet cells = CellSet::Of(LatticeCells{ lattice.Dimensions, lattice.Winding });
  RequireShape(
    Array::Of<char>(nullptr, mesh.PointCount), cells.PointCount(), 1, "the grid's point list");
  return cells;
}

Array TypesOfKinds(const Array& kinds, Id count)
{
  RequireShape(kinds, count, 1, "the list of cell kinds");
  Array types = Array::Allocate(ValueType::UInt8, count);
  ForEachIndex(count,
    [&](Id cell)
    {
      const auto kind = kinds.Get<PolyKind>(cell);
      types.Data<CellType>()[cell] = kind == PolyKind::Deleted ? CellType::Empty : TypeOf(kind);
    });
  types.Entry = kinds.Entry;
  return types;
}

std::vector<SampleSet> ToSampleSets(
  Context& context, const std::vector<HistogramPiece>& pieces, bool weighted)
{
  std::vector<SampleSet> sets;
  for (const HistogramPiece& piece : pieces)
  {
    SampleSet& set = sets.emplace_back(ToSamples(context, piece));
    set.Weights = weighted ? ToArray(context, piece.Weights) : Array{};
    for (const std::optional<ArrayView>& summed : piece.Summed)
    {
      set.Summed.push_back(ToArray(context, summed));
    }
  }
  return sets;
}

}

HostBuffer<Id> Multiples(Id count, Id step)
{
  return ToBuffer<Id>(Sequence(count, step));
}

Id CheckOffsets(const ListedCells& cells)
{
  return CheckOffsets(ToLists(cells, 0)).Size;
}

void CheckPointIds(const IdsView& ids, Span span, Id pointCount)
{
  CheckIds(ToLists({ span.End, ids, {}, 1, {} }, pointCount).Slice(span));
}

HostBuffer<char> Gather(const ArrayView& array, const Selection& selection)
{
  const Array flags = Array::Allocate(ValueType::UInt64, WordCount(selection.Items()));
  ForEachIndex(flags.Tuples, [&](Id word) { flags.Data<Word>()[word] = selection.GetWord(word); });
  Context host(Location::Host);
  return ToBuffer<char>(Gather(host, ToArray(array), Compact(host, flags, selection.Items())));
}

HostBuffer<char> Gather(const ArrayView& array, const HostBuffer<Id>& ids)
{
  Context host(Location::Host);
  return ToBuffer<char>(
    Gather(host, ToArray(array), GatherMap::Of(Array::Of(ids.data(), ids.size()), array.Tuples)));
}

HostBuffer<char> Average(const ArrayView& array, const Groups& groups)
{
  return ToBuffer<char>(Average(ToArray(array),
    { groups.Offsets.size() - 1, 0, array.Tuples,
      Array::Of(groups.Members.data(), groups.Members.size()),
      Array::Of(groups.Offsets.data(), groups.Offsets.size()) }));
}

ThresholdResult Threshold(Context& context, const ThresholdRequest& request)
{
  Extraction extraction = ThresholdFromHost(
    context, ToCells(request.Input), ToRule(context, request.Keep), request.KeepOnDevice);
  ThresholdResult result;
  result.Unchanged = extraction.Unchanged;
  if (result.Unchanged)
  {
    const Id count = extraction.Cells.Count;
    HostBuffer<Word> all(WordCount(count));
    ForEachIndex(all.size(), [&](Id word) { all[word] = LowBits(count - word * WordBits); });
    result.Cells = Selection(std::move(all), count);
    return result;
  }
  result.Cells = ToSelection(std::move(extraction.Cells));
  result.Points = ToSelection(std::move(extraction.Points));
  result.NewCellsHome = HomeOf(extraction.NewCells.Corners.Ids);
  result.NewCells = ToCellList(std::move(extraction.NewCells.Corners));
  return result;
}

Selection SelectCells(Context& context, const ThresholdRequest& request)
{
  return { ToBuffer<Word>(
             SelectCellsFromHost(context, ToCells(request.Input), ToRule(context, request.Keep))),
    request.Input.CellCount() };
}

Selection SelectPoints(Context& context, const ThresholdRequest& request)
{
  return ToSelection(SelectPointsFromHost(
    context, ToCells(request.Input), ToRule(context, request.Keep), request.KeepOnDevice));
}

MergeResult Merge(Context& context, const MergeRequest& request)
{
  CellSet cells = CellSet::Of(ToLists(request.Cells, request.Points.Tuples));
  MergeOptions options{ request.Tolerance, request.ToleranceIsRelative, request.RemoveUnused };
  if (const auto& rules = request.Collapse)
  {
    cells.IsPolyData = true;
    cells.OnlyType = TypeOf(rules->Kind);
    cells.Types = rules->Kinds ? TypesOfKinds(ToArray(*rules->Kinds), cells.Count()) : Array{};
    options.LinesToPoints = rules->LinesToPoints;
    options.PolysToLines = rules->PolysToLines;
    options.StripsToPolys = rules->StripsToPolys;
  }
  const MergeJob job{ ToArray(context, request.Points), cells, options,
    ToArray(context, request.MustMatch), ToArray(context, request.Ghosts), {}, request.WantMap,
    request.WantGroups, false, request.KeepOnDevice };
  MergeOutput output = MergeFromHost(context, job);

  MergeResult result;
  IdLists& corners = output.NewCells.Corners;
  result.NewCellsHome = HomeOf(corners.Ids);
  if (output.Cells.Ids)
  {
    result.CellOrder = ToBuffer<Id>(std::move(output.Cells.Ids));
    for (Id kind = 0, first = 0; kind < PolyKindCount; first += output.KindCounts[kind++])
    {
      result.NewCells.push_back(
        ToCellList(corners.Slice({ first, first + output.KindCounts[kind] })));
    }
  }
  else
  {
    result.NewCells.resize(request.Collapse ? PolyKindCount : 1);
    result.NewCells[request.Collapse ? static_cast<int>(request.Collapse->Kind) : 0] =
      ToCellList(std::move(corners));
  }
  result.Points = ToSelection(std::move(output.Points));
  result.Coordinates = ToBuffer<char>(std::move(output.Coordinates));
  result.Ghosts = ToBuffer<std::uint8_t>(std::move(output.Ghosts));
  result.Map = ToBuffer<Id>(std::move(output.Ids));
  Context host(Location::Host);
  result.Members = { ToBuffer<Id>(DownloadIds(host, output.Groups.Offsets)),
    ToBuffer<Id>(DownloadIds(host, output.Groups.Ids)) };
  result.Tolerance = output.Tolerance;
  return result;
}

Interval FindRange(Context& context, const std::vector<HistogramPiece>& pieces, bool positiveOnly)
{
  return FindRangeFromHost(context, ToSampleSets(context, pieces, false), positiveOnly);
}

HistogramResult Histogram(Context& context, const HistogramRequest& request, const Binning& binning)
{
  for (const HistogramPiece& piece : request.Pieces)
  {
    RequireShape(Array::Of<char>(nullptr, static_cast<Id>(piece.Summed.size())),
      request.SummedCount, 1, "the list of a piece's summed arrays");
  }
  const Id columns = request.SummedCount + (request.Weighted ? 1 : 0);
  const BinTotals totals = HistogramFromHost(
    context, ToSampleSets(context, request.Pieces, request.Weighted), binning, columns);
  const Id* counts = totals.Counts.Data<Id>();
  const Id* leftOut = counts + binning.Count;
  HistogramResult result{ { counts, leftOut }, {}, {}, leftOut[AsNonFinite], leftOut[AsOutOfRange],
    leftOut[AsNonPositive] };
  for (Id column = 0, index = 0; column < columns; ++column)
  {
    std::vector<BinSum>& sums =
      column < request.SummedCount ? result.Sums.emplace_back() : result.Weights;
    for (Id bin = 0; bin < binning.Count; ++bin, ++index)
    {
      sums.push_back({ totals.Total(index), totals.Terms.Get<Id>(index) });
    }
  }
  return result;
}

GroupStatisticsResult GroupStatistics(Context& context, const GroupStatisticsRequest& request)
{
  std::vector<SampleSet> pieces;
  for (const LabelledPiece& piece : request.Pieces)
  {
    pieces.emplace_back(ToSamples(context, piece)).Labels = ToArray(context, piece.Labels);
  }
  GroupTable table = GroupStatisticsFromHost(
    context, pieces, { request.UnsignedLabels, request.Fractions, request.WantSortedKeys });
  HostBuffer<GroupSummary> summaries(table.Rows());
  ForEachIndex(table.Rows(),
    [&](Id row)
    {
      const auto scale = table.Scales.Get<double>(row);
      summaries[row] = { table.LabelKeys.Get<Word>(row), table.Firsts.Get<Id>(row),
        table.Counts.Get<Id>(row), table.Sum(row), table.Centers.Get<double>(row),
        table.Deviations.Get<double>(row) / scale,
        table.SquaredDeviations.Get<double>(row) / scale / scale };
    });
  return { std::move(summaries), ToBuffer<double>(std::move(table.Quantiles)),
    ToBuffer<Word>(std::move(table.SortedKeys)), table.NonFinite };
}

}

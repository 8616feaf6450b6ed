#include "Summariser.h"

#include "../Read/Geometry.h"
#include "Shapes.h"

#include <winnow/Joined.h>
#include <winnow/operations/Distributed.h>

#include <numeric>

using winnow::Array, winnow::CellSamples, winnow::Context, winnow::Groups, winnow::Id,
  winnow::KeyKind, winnow::Moments, winnow::SamplePieces, winnow::SampleSet, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

SampleSet WithValues(SampleSet items, const Field& field)
{
  items.Values = field.Values;
  items.Magnitude = field.Magnitude;
  return items;
}

bool IsOnPoints(const Field& field)
{
  return field.Values && field.Association == OnPoints;
}

/// A point array counts by its plain mean over each cell's points.
Field OnTheCells(Context& context, const winnow::CellSet& cells, const Field& field)
{
  if (!IsOnPoints(field))
  {
    return field;
  }
  return { MeanOverCorners(context, cells, field.Values, field.Magnitude), false, OnCells };
}

}

Summariser::Summariser(const winnow::Ranks& ranks, SampledInput& blocks,
  const SampleRequest& request, const GroupLabels& labels, int component, StatisticsTable& table)
  : Ranks(ranks)
  , Blocks(blocks)
  , Table(table)
  , Pieces(blocks.GetLeaves().size())
{
  SamplePieces weights(this->Pieces.size());
  const SamplePieces counted = blocks.ReadEach(
    [&](Block& block, const SampledLeaf& leaf, std::size_t index)
    {
      Piece& piece = this->Pieces[index];
      const auto readItems = [&](int association, Id count)
      {
        SampleSet items = ReadItems(block, association, count);
        items.Labels = labels.Read(block, leaf, count);
        return items;
      };
      piece.Association = leaf.Association;
      piece.Own = readItems(leaf.Association, leaf.Count);
      if (leaf.UsesCells)
      {
        piece.Geometry =
          leaf.Geometry ? *leaf.Geometry : winnow::CellGeometry{ ReadCells(block), {}, {} };
        piece.Cells = leaf.Association == OnCells
          ? piece.Own
          : readItems(OnCells, piece.Geometry.Cells.Count());
      }
      piece.Columns = ReadFurtherArrays(block, leaf, table.Further);
      piece.Columns.insert(piece.Columns.begin(), ReadValues(block, leaf, component));
      piece.Weights = ReadWeights(block, leaf);
      if (leaf.Weights)
      {
        weights[index] = ReadItems(block, leaf.Weights.Association, leaf.Weights.Tuples);
        weights[index].Weights = piece.Weights.Values;
      }
      return piece.Own;
    });
  blocks.NoteValues(component);
  if (request.Weights)
  {
    blocks.RequireSoundWeights(weights);
  }
  Id unsignedLabels = 0;
  for (std::size_t index = 0; index < counted.size(); ++index)
  {
    this->Pieces[index].Own = counted[index];
    unsignedLabels += counted[index].Labels.Type == ValueType::UInt64;
  }
  std::size_t column = 1;
  for (const auto& [name, components] : table.Further)
  {
    const auto lacks = [column](const Piece& piece) { return !piece.Columns[column].Values; };
    blocks.Note(ranks.Total(std::count_if(this->Pieces.begin(), this->Pieces.end(), lacks)),
      "block", "without '" + name + "'");
    column += components;
  }
  table.Summaries.resize(column);
  table.UnsignedLabels = ranks.Total(unsignedLabels) > 0;
}

bool Summariser::Piece::IsAveraged(std::size_t column) const
{
  return IsOnPoints(this->Columns[column]) && this->Association == OnCells;
}

/// Integers, if some have 64 bits and one type holds them all.
KeyKind Summariser::ChooseKeys(std::size_t column) const
{
  constexpr std::size_t types = static_cast<int>(ValueType::Float64) + 1;
  std::vector<Id> counts(types);
  SamplePieces pieces;
  for (const Piece& piece : this->Pieces)
  {
    if (const Field& field = piece.Columns[column]; field.Values)
    {
      const bool isDouble = field.Magnitude || piece.IsAveraged(column);
      counts[static_cast<int>(isDouble ? ValueType::Float64 : field.Values.Type)] +=
        field.Values.Tuples;
      pieces.push_back(
        WithValues(field.Association == piece.Association ? piece.Own : piece.Cells, field));
    }
  }
  this->Ranks.Sum(counts);
  const auto has = [&](auto... type) { return (counts[static_cast<int>(type)] + ...) > 0; };
  if (has(ValueType::Float32, ValueType::Float64) || !has(ValueType::Int64, ValueType::UInt64))
  {
    return KeyKind::Double;
  }
  if (!has(ValueType::UInt64))
  {
    return KeyKind::Signed;
  }
  winnow::Interval range{ 0, 0 };
  if (has(ValueType::Int8, ValueType::Int16, ValueType::Int32, ValueType::Int64))
  {
    this->Blocks.Compute([&](Context& context) { range = FindRange(context, pieces, false); });
    range = EncloseOverRanks(this->Ranks, range);
  }
  if (range.Lower >= 0)
  {
    return KeyKind::Unsigned;
  }
  return range.Upper < 0x1p+63 ? KeyKind::Signed : KeyKind::Double;
}

void Summariser::AddPlain(Context& context, const Groups& groups)
{
  // All columns go through in one pass. Those of cells, beside counted points, are further pieces.
  SamplePieces pieces;
  SamplePieces ofCells;
  for (const Piece& piece : this->Pieces)
  {
    const auto onOwn = [&](std::size_t column)
    {
      const Field& field = piece.Columns[column];
      return piece.IsAveraged(column) ? OnTheCells(context, piece.Geometry.Cells, field) : field;
    };
    SampleSet& own = pieces.emplace_back(WithValues(piece.Own, onOwn(0)));
    SampleSet cells = piece.Cells;
    for (std::size_t column = 1; column < piece.Columns.size(); ++column)
    {
      const Field field = onOwn(column);
      const bool isOwn = field.Association == piece.Association;
      own.Summed.push_back(isOwn ? field.Values : Array{});
      cells.Summed.push_back(isOwn ? Array{} : field.Values);
    }
    if (std::any_of(cells.Summed.begin(), cells.Summed.end(),
          [](const Array& array) { return static_cast<bool>(array); }))
    {
      ofCells.push_back(WithValues(cells, Unknown(OnCells, cells.Count())));
    }
  }
  pieces.insert(pieces.end(), ofCells.begin(), ofCells.end());

  StatisticsTable& table = this->Table;
  const bool hasExtremes = table.Wants("min") || table.Wants("max");
  const bool hasMoments = hasExtremes || table.Wants("stddev") || !table.Fractions.empty();
  const auto columns = static_cast<Id>(table.Summaries.size());
  const Array rows = hasMoments ? GroupStatistics(context, groups, pieces, columns)
                                : SumValues(context, groups, pieces, columns);
  for (Id column = table.HasValues ? 0 : 1; column < columns; ++column)
  {
    const Array own = rows.Slice({ column * groups.Count(), (column + 1) * groups.Count() });
    ValueSummary& summary = table.Summaries[column];
    (hasMoments ? summary.Plain : summary.Sums) = Download(context, own);
    if (!table.Fractions.empty())
    {
      this->AddQuantiles(context, groups, pieces, own, column);
    }
    if (hasExtremes)
    {
      this->AddExtremes(context, groups, column);
    }
  }
}

void Summariser::AddQuantiles(Context& context, const Groups& groups, const SamplePieces& pieces,
  const Array& moments, std::size_t column)
{
  SamplePieces alone;
  for (std::size_t index = 0; index < (column > 0 ? pieces.size() : this->Pieces.size()); ++index)
  {
    SampleSet samples = pieces[index];
    samples = column > 0 ? WithValues(samples, { samples.Summed[column - 1] }) : samples;
    samples.Summed.clear();
    if (samples.Values)
    {
      alone.push_back(samples);
    }
  }
  // Across ranks, the quantiles are searched for in each rank's sorted values.
  this->Table.Summaries[column].Quantiles = Download(context,
    this->Ranks.Count() > 1
      ? SortValues(context, groups, alone, this->Keys[column])
      : FindQuantiles(context, groups, alone, moments, this->Table.Fractions, this->Keys[column]));
}

void Summariser::AddExtremes(Context& context, const Groups& groups, std::size_t column)
{
  std::vector<CellSamples> averaged;
  for (const Piece& piece : this->Pieces)
  {
    if (piece.IsAveraged(column))
    {
      averaged.push_back({ piece.Cells, piece.Geometry, WithValues({}, piece.Columns[column]) });
    }
  }
  this->Table.Summaries[column].Extremes =
    Download(context, FindExtremes(context, groups, averaged));
}

void Summariser::AddWeighted(Context& context, const Groups& groups, std::size_t column)
{
  SamplePieces pieces;
  for (const Piece& piece : this->Pieces)
  {
    if (const Field& field = piece.Columns[column]; field.Values)
    {
      const bool areAlike =
        field.Association == piece.Association && piece.Weights.Association == piece.Association;
      const auto moved = [&](const Field& from)
      { return areAlike ? from : OnTheCells(context, piece.Geometry.Cells, from); };
      pieces.push_back(WithValues(areAlike ? piece.Own : piece.Cells, moved(field)));
      pieces.back().Weights = moved(piece.Weights).Values;
    }
  }
  this->Table.Summaries[column].Weighted =
    Download(context, GroupStatistics(context, groups, pieces));
}

void Summariser::AddBySize(Context& context, const Groups& groups)
{
  // Sizes are measured once for all columns that are not integrated.
  std::vector<winnow::CellSizes> sizes(this->Pieces.size());
  for (std::size_t column = 0; column < this->Table.Summaries.size(); ++column)
  {
    std::vector<CellSamples> pieces;
    for (const Piece& piece : this->Pieces)
    {
      const Field& field = piece.Columns[column];
      winnow::CellSizes& own = sizes[pieces.size()];
      if (!own && !IsOnPoints(field) && !IsOnPoints(piece.Weights))
      {
        own = SizesOf(context, piece.Geometry);
      }
      CellSamples& samples = pieces.emplace_back(CellSamples{ piece.Cells, piece.Geometry });
      samples.Cells.Sizes = own;
      // A block that lacks the array still has a say in its groups' dimensions.
      SampleSet& valued = IsOnPoints(field) ? samples.OnPoints : samples.Cells;
      valued = WithValues(valued, field.Values ? field : Unknown(OnCells, piece.Cells.Count()));
      (IsOnPoints(piece.Weights) ? samples.OnPoints : samples.Cells).Weights = piece.Weights.Values;
    }
    this->Table.Summaries[column].Weighted = Download(context, SumBySize(context, groups, pieces));
  }
}

std::vector<CellSamples> Summariser::ListCells() const
{
  std::vector<CellSamples> cells(this->Pieces.size());
  std::transform(this->Pieces.begin(), this->Pieces.end(), cells.begin(),
    [](const Piece& piece) { return CellSamples{ piece.Cells, piece.Geometry }; });
  return cells;
}

void Summariser::SummariseOwn(Context& context)
{
  StatisticsTable& table = this->Table;
  SamplePieces items;
  for (const Piece& piece : this->Pieces)
  {
    items.push_back(piece.Own);
  }
  Groups groups = FindGroups(context, items, table.UnsignedLabels);
  table.Groups = table.Rows = Download(context, groups.Labels);
  const Id samples = groups.Samples;
  // A block may have no point of its own, and yet add its cells to a row.
  for (const Piece& piece : this->Pieces)
  {
    if (piece.Cells.Values && piece.Association != OnCells)
    {
      items.push_back(piece.Cells);
    }
  }
  if (items.size() > this->Pieces.size())
  {
    groups = FindGroups(context, items, table.UnsignedLabels);
    table.Groups = Download(context, groups.Labels);
  }

  if (table.HasValues || !table.Further.empty())
  {
    this->AddPlain(context, groups);
  }
  const ValueSummary& first = table.Summaries[0];
  table.Counted = 0;
  for (Id row = 0; table.HasValues && row < groups.Count(); ++row)
  {
    table.Counted += first.Sums ? first.Sums.Data<winnow::Total>()[row].Count
                                : first.Plain.Data<Moments>()[row].Used;
  }
  table.NonFinite = table.HasValues ? samples - table.Counted : 0;
  if (table.IsWeightedBySize)
  {
    this->AddBySize(context, groups);
  }
  else if (table.IsWeighted)
  {
    for (std::size_t column = 0; column < table.Summaries.size(); ++column)
    {
      this->AddWeighted(context, groups, column);
    }
  }
  if (table.HasGeometry || table.HasShapes)
  {
    table.Geometry = Download(context, SumGeometry(context, groups, this->ListCells()));
  }
  if (table.Wants("axes"))
  {
    table.Positions = Download(context, SumPositions(context, groups, this->ListCells()));
  }
  if (table.HasShapes)
  {
    table.Skins = Download(context, SumVoxelSkins(context, groups, this->Shapes));
  }
}

void Summariser::AddUpRanks()
{
  StatisticsTable& table = this->Table;
  const winnow::Ranks& ranks = this->Ranks;
  const winnow::RowPlaces places = PlaceRows(ranks, table.Groups);
  table.Groups = places.Labels;
  table.Rows = PlaceRows(ranks, table.Rows).Labels;
  table.Counted = ranks.Total(table.Counted);
  table.NonFinite = ranks.Total(table.NonFinite);
  const auto addUp = [&](auto nothing, Array& rows)
  { rows = rows ? winnow::AddUpRows<decltype(nothing)>(ranks, places, rows) : rows; };
  for (std::size_t column = 0; column < table.Summaries.size(); ++column)
  {
    ValueSummary& summary = table.Summaries[column];
    if (summary.Quantiles)
    {
      summary.Quantiles = QuantilesOverRanks(
        ranks, places, summary.Plain, summary.Quantiles, table.Fractions, this->Keys[column]);
    }
    addUp(winnow::Total{}, summary.Sums);
    addUp(Moments{}, summary.Plain);
    addUp(Moments{}, summary.Weighted);
    addUp(winnow::Interval{}, summary.Extremes);
  }
  addUp(winnow::GroupGeometry{}, table.Geometry);
  addUp(winnow::PositionMoments{}, table.Positions);
  addUp(winnow::GroupSkin{}, table.Skins);
}

void Summariser::Summarise()
{
  StatisticsTable& table = this->Table;
  for (std::size_t column = 0; !table.Fractions.empty() && column < table.Summaries.size();
    ++column)
  {
    this->Keys.push_back(this->ChooseKeys(column));
  }
  if (table.HasShapes)
  {
    this->Shapes = ReadShapePieces(
      this->Ranks, this->Blocks.GetInput(), this->Blocks.GetLeaves(), this->ListCells());
  }
  this->Blocks.Compute([&](Context& context) { this->SummariseOwn(context); });
  if (this->Ranks.Count() > 1)
  {
    this->AddUpRanks();
  }
  if (table.HasShapes)
  {
    const Array others =
      SumOtherSkins(this->Ranks, table.Groups, table.UnsignedLabels, this->Shapes);
    auto* skins = others.Data<winnow::GroupSkin>();
    std::transform(
      skins, skins + others.Tuples, table.Skins.Data<winnow::GroupSkin>(), skins, std::plus{});
    table.Skins = others;
  }
}

}

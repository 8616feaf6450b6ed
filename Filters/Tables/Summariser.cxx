#include "Summariser.h"

#include "../Read/Geometry.h"

#include <winnow/Joined.h>
#include <winnow/operations/Distributed.h>

using winnow::Context, winnow::GroupRows, winnow::Id, winnow::KeyKind, winnow::SampleSet,
  winnow::ValueType;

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

/// A point array counts by its plain mean over each cell's points.
Field OnTheCells(Context& context, const winnow::CellSet& cells, const Field& field)
{
  if (!field.Values || field.Association != OnPoints)
  {
    return field;
  }
  return { MeanOverCornersFromHost(context, cells, field.Values, field.Magnitude), false, OnCells };
}

}

Summariser::Summariser(const winnow::Ranks& ranks, SampledInput& blocks,
  const SampleRequest& request, const GroupLabels& labels, int component,
  const OtherArrays& further, std::vector<double> fractions)
  : Ranks(ranks)
  , Blocks(blocks)
  , Options{ false, std::move(fractions), ranks.Count() > 1 }
  , Pieces(blocks.GetLeaves().size())
{
  std::vector<SampleSet> weights(this->Pieces.size());
  const std::vector<SampleSet> counted = blocks.ReadEach(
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
      piece.Columns = ReadFurtherArrays(block, leaf, further);
      piece.Columns.insert(piece.Columns.begin(), ReadValues(block, leaf, component));
      piece.Weights = ReadWeights(block, leaf);
      if (leaf.Weights)
      {
        weights[index] = ReadItems(block, leaf.Weights.Association, leaf.Weights.Tuples);
        weights[index].Weights = piece.Weights.Values;
      }
      return piece.Own;
    });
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
  for (const auto& [name, components] : further)
  {
    const auto lacks = [column](const Piece& piece) { return !piece.Columns[column].Values; };
    blocks.Note(ranks.Total(std::count_if(this->Pieces.begin(), this->Pieces.end(), lacks)),
      "block", "without '" + name + "'");
    column += components;
  }
  this->Options.UnsignedLabels = ranks.Total(unsignedLabels) > 0;
}

template <typename Row, typename Sum>
GroupRows Summariser::AddUp(const Sum& sum) const
{
  std::vector<GroupRows> rows(this->Pieces.size());
  this->Blocks.Compute(
    [&](Context& context)
    {
      for (std::size_t index = 0; index < rows.size(); ++index)
      {
        context.Progress(0.7);
        rows[index] = sum(context, this->Pieces[index]);
      }
    });
  return winnow::AddUpRows<Row>(this->Ranks, rows);
}

/// Integers, if some have 64 bits and one type holds them all.
KeyKind Summariser::ChooseKeys(const std::vector<SampleSet>& pieces) const
{
  constexpr std::size_t types = static_cast<int>(ValueType::Float64) + 1;
  std::vector<Id> counts(types);
  for (const SampleSet& piece : pieces)
  {
    const ValueType type = piece.Magnitude ? ValueType::Float64 : piece.Values.Type;
    counts[static_cast<int>(type)] += piece.Count();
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
    this->Blocks.Compute(
      [&](Context& context) { range = FindRangeFromHost(context, pieces, false); });
    range = EncloseOverRanks(this->Ranks, range);
  }
  if (range.Lower >= 0)
  {
    return KeyKind::Unsigned;
  }
  return range.Upper < 0x1p+63 ? KeyKind::Signed : KeyKind::Double;
}

void Summariser::AddPlain(std::size_t column, ValueSummary& summary) const
{
  const auto isAveraged = [column](const Piece& piece)
  {
    const Field& field = piece.Columns[column];
    return field.Values && field.Association == OnPoints && piece.Association == OnCells;
  };
  std::vector<SampleSet> plain;
  this->Blocks.Compute(
    [&](Context& context)
    {
      plain.clear();
      for (const Piece& piece : this->Pieces)
      {
        if (const Field& field = piece.Columns[column]; field.Values)
        {
          plain.push_back(field.Association == piece.Association
              ? WithValues(piece.Own, field)
              : WithValues(piece.Cells, OnTheCells(context, piece.Geometry.Cells, field)));
        }
      }
    });
  winnow::StatisticsOptions options = this->Options;
  options.Keys = this->ChooseKeys(plain);
  // A piece without values has no say in the keys, whatever its type.
  plain.erase(std::remove_if(plain.begin(), plain.end(),
                [](const SampleSet& piece) { return piece.Count() == 0; }),
    plain.end());
  this->Blocks.Compute(
    [&](Context& context) { summary.Plain = GroupStatisticsFromHost(context, plain, options); });
  summary.Plain = TotalOverRanks(this->Ranks, summary.Plain, options.Fractions);
  if (this->Ranks.Total(std::count_if(this->Pieces.begin(), this->Pieces.end(), isAveraged)) > 0)
  {
    summary.Extremes = this->AddUp<winnow::Extremes>(
      [&](Context& context, const Piece& piece)
      {
        return isAveraged(piece) ? FindExtremesFromHost(context, piece.Cells, piece.Geometry.Cells,
                                     WithValues({}, piece.Columns[column]), options.UnsignedLabels)
                                 : GroupRows{};
      });
  }
}

void Summariser::AddWeighted(std::size_t column, bool bySize, ValueSummary& summary)
{
  const auto isOnPoints = [](const Field& field)
  { return field.Values && field.Association == OnPoints; };
  // Sizes are measured once for all columns that are not integrated.
  this->Blocks.Compute(
    [&](Context& context)
    {
      for (Piece& piece : this->Pieces)
      {
        if (bySize && !piece.Cells.Sizes && !isOnPoints(piece.Columns[column]) &&
          !isOnPoints(piece.Weights))
        {
          piece.Cells.Sizes = MeasureCellsFromHost(context, piece.Geometry);
        }
      }
    });
  const bool unsignedLabels = this->Options.UnsignedLabels;
  summary.Weighted = this->AddUp<winnow::WeightedSums>(
    [&](Context& context, const Piece& piece)
    {
      const Field& field = piece.Columns[column];
      const Field& weights = piece.Weights;
      if (bySize)
      {
        SampleSet cells = piece.Cells;
        SampleSet points;
        if (isOnPoints(field))
        {
          points = WithValues({}, field);
        }
        else
        {
          // A block that lacks the array still has a say in its groups' dimensions.
          cells = WithValues(cells, field.Values ? field : Unknown(OnCells, cells.Count()));
        }
        (isOnPoints(weights) ? points : cells).Weights = weights.Values;
        return SumBySizeFromHost(context, cells, piece.Geometry, points, unsignedLabels);
      }
      if (!field.Values)
      {
        return GroupRows{};
      }
      const bool areAlike =
        field.Association == piece.Association && weights.Association == piece.Association;
      const auto moved = [&](const Field& from)
      { return areAlike ? from : OnTheCells(context, piece.Geometry.Cells, from); };
      SampleSet samples = WithValues(areAlike ? piece.Own : piece.Cells, moved(field));
      samples.Weights = moved(weights).Values;
      return SumWeightedFromHost(context, samples, unsignedLabels);
    });
}

GroupRows Summariser::OfGeometry() const
{
  return this->AddUp<winnow::GroupGeometry>(
    [&](Context& context, const Piece& piece)
    {
      return SumGeometryFromHost(
        context, piece.Cells, piece.Geometry, this->Options.UnsignedLabels);
    });
}

}

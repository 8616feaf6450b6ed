#include "StatisticsTable.h"

#include "Columns.h"

#include <vtkStringArray.h>

using winnow::Array, winnow::GroupGeometry, winnow::GroupTable, winnow::Id, winnow::WeightedSums,
  winnow::Word;

namespace vtkwinnow
{
namespace
{

/// The place among `keys` of a row's label, or -1. Mostly they are the rows' own.
Id PlaceOf(const Array& rows, Id row, const Array& keys)
{
  const auto key = rows.Get<Word>(row);
  const Word* first = keys.Data<Word>();
  const Id place = row < keys.Tuples && first[row] == key
    ? row
    : std::lower_bound(first, first + keys.Tuples, key) - first;
  return place < keys.Tuples && first[place] == key ? place : -1;
}

template <typename Row>
const Row& RowOf(const Array& rows, Id row, const winnow::GroupRows& sums, const Row& nothing)
{
  const Id place = PlaceOf(rows, row, sums.LabelKeys);
  return place >= 0 ? sums.Rows.Data<Row>()[place] : nothing;
}

class StatisticsWriter
{
public:
  StatisticsWriter(vtkTable* table, const StatisticsTable& statistics)
    : Statistics(statistics)
    , Rows(statistics.LabelKeys)
    , Output(table, this->Rows.Tuples)
  {
  }

  void AddLabels()
  {
    const auto key = [this](Id row) { return this->Rows.Get<Word>(row); };
    const auto label = [&](Id row) { return static_cast<Id>(key(row) ^ winnow::SignBit); };
    if (this->Statistics.UnsignedLabels)
    {
      this->Output.Add("label", key);
    }
    else
    {
      this->Output.Add("label", label);
    }
    if (const auto& names = this->Statistics.LabelNames)
    {
      const vtkNew<vtkStringArray> column;
      for (Id row = 0; row < this->Rows.Tuples; ++row)
      {
        const auto found = names->find(label(row));
        column->InsertNextValue(found != names->end() ? found->second : std::string());
      }
      this->Output.AddArray("label_name", column);
    }
  }

  void AddPlain(const std::string& prefix, const std::vector<ValueSummary>& parts)
  {
    const auto add = [&](const std::string& name, auto nothing, const auto& valueOf)
    {
      const auto width = static_cast<int>(parts.size());
      const auto valueAt = [&](Id index)
      {
        const GroupTable& groups = parts[index % width].Plain;
        const Id place = PlaceOf(this->Rows, index / width, groups.LabelKeys);
        return place >= 0 ? std::invoke(valueOf, groups, place) : nothing;
      };
      this->Output.Add(prefix + name, valueAt, width);
    };
    const double unknown = NAN;
    add("count", Id{ 0 }, [](const GroupTable& groups, Id row) { return groups.Counts.IdAt(row); });
    add("sum", 0.0, &GroupTable::Sum);
    add("mean", unknown, &GroupTable::Mean);
    add("stddev", unknown,
      [&](const GroupTable& groups, Id row)
      {
        const auto count = static_cast<double>(groups.Counts.IdAt(row));
        const double ofSample = count > 1 ? std::sqrt(count / (count - 1)) : unknown;
        return groups.StandardDeviation(row) * (this->Statistics.IsOfSample ? ofSample : 1);
      });
    for (std::size_t column = 0; column < this->Statistics.Quantiles.size(); ++column)
    {
      const auto width = static_cast<int>(parts.size());
      this->Output.Add(
        prefix + this->Statistics.Quantiles[column], [&](Id index)
        { return this->Quantile(parts[index % width], index / width, column); }, width);
    }
  }

  void AddWeighted(
    const std::string& prefix, const std::vector<ValueSummary>& parts, bool hasValues)
  {
    const auto add = [&](const char* name, const auto& valueOf)
    {
      const auto width = static_cast<int>(parts.size());
      const auto valueAt = [&](Id index) -> double
      {
        return std::invoke(
          valueOf, RowOf(this->Rows, index / width, parts[index % width].Weighted, WeightedSums{}));
      };
      this->Output.Add(prefix + name, valueAt, width);
    };
    add("weight", [](const WeightedSums& sums) { return sums.Weight.Value(); });
    if (hasValues)
    {
      add("weighted_sum", &WeightedSums::Total);
      add("weighted_mean", &WeightedSums::Mean);
      add("weighted_stddev", &WeightedSums::StandardDeviation);
    }
  }

  void AddDimensions()
  {
    this->Output.Add("dimension",
      [&](Id row)
      {
        const auto& geometry = this->Statistics.Geometry;
        WeightedSums nothing{};
        nothing.Dimension = -1;
        return static_cast<Id>(geometry
            ? this->At(*geometry, row).Dimension
            : RowOf(this->Rows, row, this->Statistics.Main.Weighted, nothing).Dimension);
      });
  }

  void AddCellCounts(const winnow::GroupRows& geometry)
  {
    this->Output.Add(
      "count", [&](Id row) { return static_cast<Id>(this->At(geometry, row).Samples); });
  }

  void AddGeometry(const winnow::GroupRows& geometry)
  {
    this->Output.Add("size", [&](Id row) { return this->At(geometry, row).Size; });
    const auto centroid = [&](Id index)
    {
      const GroupGeometry& group = this->At(geometry, index / 3);
      return group.Size > 0 ? group.Moment[index % 3] / group.Size : NAN;
    };
    const auto bound = [&](Id index)
    {
      const GroupGeometry& group = this->At(geometry, index / 6);
      const Id axis = index % 6 / 2;
      return group.Low[axis] <= group.High[axis] ? (index % 2 == 0 ? group.Low : group.High)[axis]
                                                 : NAN;
    };
    this->Output.Add("centroid", centroid, 3);
    this->Output.Add("bounds", bound, 6);
  }

private:
  double Quantile(const ValueSummary& summary, Id row, std::size_t column) const
  {
    const Id place = PlaceOf(this->Rows, row, summary.Plain.LabelKeys);
    const auto count = static_cast<Id>(this->Statistics.Quantiles.size());
    const double plain = place >= 0
      ? summary.Plain.Quantiles.Get<double>(place * count + static_cast<Id>(column))
      : NAN;
    const auto points = RowOf(this->Rows, row, summary.Extremes, winnow::Extremes::OfNothing());
    if (column > 1 || points.Low > points.High)
    {
      return plain;
    }
    return column == 0 ? std::fmin(plain, points.Low) : std::fmax(plain, points.High);
  }

  const GroupGeometry& At(const winnow::GroupRows& geometry, Id row) const
  {
    return RowOf(this->Rows, row, geometry, this->Nothing);
  }

  const StatisticsTable& Statistics;
  const Array& Rows;
  Columns Output;
  GroupGeometry Nothing = GroupGeometry::OfNothing();
};

}

void WriteStatistics(vtkTable* table, const StatisticsTable& statistics)
{
  StatisticsWriter writer(table, statistics);
  writer.AddLabels();
  if (statistics.HasValues)
  {
    writer.AddPlain("", { statistics.Main });
  }
  else
  {
    writer.AddCellCounts(statistics.Geometry.value());
  }
  if (statistics.IsWeighted)
  {
    writer.AddWeighted("", { statistics.Main }, statistics.HasValues);
  }
  if (statistics.Geometry)
  {
    writer.AddGeometry(*statistics.Geometry);
  }
  if (statistics.Geometry || statistics.IsWeightedBySize)
  {
    writer.AddDimensions();
  }
  for (const auto& [name, components] : statistics.Further)
  {
    writer.AddPlain(name + "_", components);
    if (statistics.IsWeighted)
    {
      writer.AddWeighted(name + "_", components, true);
    }
  }
  AddCount(table, "NonFiniteCount", statistics.Main.Plain.NonFinite);
}

}

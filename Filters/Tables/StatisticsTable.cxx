#include "StatisticsTable.h"

#include "Columns.h"

#include <vtkStringArray.h>

using winnow::Array, winnow::GroupGeometry, winnow::Id, winnow::Interval, winnow::Moments,
  winnow::Word;

namespace vtkwinnow
{
namespace
{

class StatisticsWriter
{
public:
  StatisticsWriter(vtkTable* table, const StatisticsTable& statistics)
    : Statistics(statistics)
    , Output(table, statistics.Rows.Tuples)
  {
    const Word* begin = statistics.Groups.Data<Word>();
    const Word* end = begin + statistics.Groups.Tuples;
    const Word* labels = statistics.Rows.Data<Word>();
    for (Id row = 0; labels != begin && row < statistics.Rows.Tuples; ++row)
    {
      const Word* found = std::lower_bound(begin, end, labels[row]);
      this->Places.push_back(found != end && *found == labels[row] ? found - begin : -1);
    }
  }

  void AddLabels()
  {
    const auto key = [this](Id row) { return this->Statistics.Rows.Data<Word>()[row]; };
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
      for (Id row = 0; row < this->Statistics.Rows.Tuples; ++row)
      {
        const auto found = names->find(label(row));
        column->InsertNextValue(found != names->end() ? found->second : std::string());
      }
      this->Output.AddArray("label_name", column);
    }
  }

  /// The next columns are of so many more summaries.
  void BeginArray(const std::string& prefix, int components)
  {
    this->Prefix = prefix;
    this->First += this->Width;
    this->Width = components;
  }

  void AddPlain()
  {
    const auto plain = &ValueSummary::Plain;
    this->Add<Moments>("count", plain, [](const Moments& row) { return row.Used; });
    this->Add<Moments>("sum", plain, std::mem_fn(&Moments::WeightedSum));
    this->Add<Moments>("mean", plain, std::mem_fn(&Moments::Mean));
    this->Add<Moments>("stddev", plain,
      [&](const Moments& row)
      {
        const auto count = static_cast<double>(row.Used);
        const double ofSample = count > 1 ? std::sqrt(count / (count - 1)) : NAN;
        return row.StandardDeviation() * (this->Statistics.IsOfSample ? ofSample : 1);
      });
    for (const auto end : { &Interval::Lower, &Interval::Upper })
    {
      this->Add(end == &Interval::Lower ? "min" : "max",
        [&](const ValueSummary& summary, Id place)
        {
          const Interval range =
            At<Moments>(summary.Plain, place).Range + At<Interval>(summary.Extremes, place);
          return range.IsEmpty() ? NAN : range.*end + 0.0;
        });
    }
    const auto count = static_cast<Id>(this->Statistics.Quantiles.size());
    for (Id column = 0; column < count; ++column)
    {
      this->Add(this->Statistics.Quantiles[column], [&](const ValueSummary& summary, Id place)
        { return place >= 0 ? summary.Quantiles.Data<double>()[place * count + column] : NAN; });
    }
  }

  void AddWeighted(bool hasValues)
  {
    const auto weighted = &ValueSummary::Weighted;
    this->Add<Moments>("weight", weighted, std::mem_fn(&Moments::TotalWeight));
    if (hasValues)
    {
      this->Add<Moments>("weighted_sum", weighted, std::mem_fn(&Moments::WeightedSum));
      this->Add<Moments>("weighted_mean", weighted, std::mem_fn(&Moments::Mean));
      this->Add<Moments>("weighted_stddev", weighted, std::mem_fn(&Moments::StandardDeviation));
    }
  }

  void AddDimensions()
  {
    this->Add("dimension",
      [&](const ValueSummary& summary, Id place)
      {
        return this->Statistics.Geometry
          ? At<GroupGeometry>(this->Statistics.Geometry, place).Dimension
          : At<Moments>(summary.Weighted, place).Dimension;
      });
  }

  void AddCellCounts()
  {
    this->Output.Add("count", [&](Id row) { return this->GeometryOf(row).Samples; });
  }

  void AddGeometry()
  {
    this->Output.Add("size", [&](Id row) { return this->GeometryOf(row).Size; });
    const auto centroid = [&](Id index)
    {
      const GroupGeometry& group = this->GeometryOf(index / 3);
      return group.Size > 0 ? group.Moment[index % 3] / group.Size : NAN;
    };
    const auto bound = [&](Id index)
    {
      const Interval& ends = this->GeometryOf(index / 6).Bounds[index % 6 / 2];
      return ends.IsEmpty() ? NAN : (index % 2 == 0 ? ends.Lower : ends.Upper);
    };
    this->Output.Add("centroid", centroid, 3);
    this->Output.Add("bounds", bound, 6);
  }

private:
  /// Among the groups, or -1.
  Id PlaceOf(Id row) const { return this->Places.empty() ? row : this->Places[row]; }

  template <typename Row>
  static const Row& At(const Array& rows, Id place)
  {
    static constexpr Row nothing{};
    return place >= 0 && rows ? rows.Data<Row>()[place] : nothing;
  }
  const GroupGeometry& GeometryOf(Id row) const
  {
    return At<GroupGeometry>(this->Statistics.Geometry, this->PlaceOf(row));
  }

  /// The column holds valueOf(summary, place), for each component of the array.
  template <typename ValueOf>
  void Add(const std::string& name, const ValueOf& valueOf)
  {
    const ValueSummary* parts = &this->Statistics.Summaries[this->First];
    const Id width = this->Width;
    const auto valueAt = [&](Id index)
    {
      const Id row = width == 1 ? index : index / width;
      return valueOf(parts[index - row * width], this->PlaceOf(row));
    };
    this->Output.Add(this->Prefix + name, valueAt, this->Width);
  }
  template <typename Row, typename ValueOf>
  void Add(const std::string& name, Array ValueSummary::* rows, const ValueOf& valueOf)
  {
    this->Add(name, [&](const ValueSummary& summary, Id place)
      { return valueOf(At<Row>(summary.*rows, place)); });
  }

  const StatisticsTable& Statistics;
  Columns Output;
  /// Empty if the rows are the groups.
  std::vector<Id> Places;
  std::string Prefix;
  int First = 0;
  int Width = 1;
};

}

void WriteStatistics(vtkTable* table, const StatisticsTable& statistics)
{
  StatisticsWriter writer(table, statistics);
  writer.AddLabels();
  if (statistics.HasValues)
  {
    writer.AddPlain();
  }
  else
  {
    writer.AddCellCounts();
  }
  if (statistics.IsWeighted)
  {
    writer.AddWeighted(statistics.HasValues);
  }
  if (statistics.HasGeometry)
  {
    writer.AddGeometry();
  }
  if (statistics.HasGeometry || statistics.IsWeightedBySize)
  {
    writer.AddDimensions();
  }
  for (const auto& [name, components] : statistics.Further)
  {
    writer.BeginArray(name + "_", components);
    writer.AddPlain();
    if (statistics.IsWeighted)
    {
      writer.AddWeighted(true);
    }
  }
  AddCount(table, "NonFiniteCount", statistics.NonFinite);
}

}

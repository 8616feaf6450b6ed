#include "StatisticsTable.h"

#include "Columns.h"
#include "Shapes.h"

#include <vtkStringArray.h>

using winnow::Array, winnow::GroupGeometry, winnow::Id, winnow::Interval, winnow::Moments,
  winnow::Total, winnow::Word;

namespace vtkwinnow
{
namespace
{

std::vector<std::string> PlainColumns()
{
  return { "sum", "mean", "stddev", "min", "max", "median" };
}

bool IsWeightedColumn(const std::string& name)
{
  return name.rfind("weighted_", 0) == 0;
}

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
    if (const auto sums = &ValueSummary::Sums; this->Statistics.Summaries[this->First].*sums)
    {
      this->Add<Total>("count", sums, [](const Total& row) { return row.Count; });
      this->Add<Total>("sum", sums, std::mem_fn(&Total::Value));
      this->Add<Total>("mean", sums, std::mem_fn(&Total::Mean));
      return;
    }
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

  void AddSizes()
  {
    this->AddIfWanted("size", [&](Id row) { return this->GeometryOf(row).Size; });
  }

  void AddPlaces()
  {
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
    this->AddIfWanted("centroid", centroid, 3);
    this->AddIfWanted("bounds", bound, 6);
  }

  void AddShapes()
  {
    const auto shapeOf = [&](Id row)
    {
      const Id place = this->PlaceOf(row);
      return GroupShape{ this->GeometryOf(row),
        At<winnow::PositionMoments>(this->Statistics.Positions, place),
        At<winnow::GroupSkin>(this->Statistics.Skins, place) };
    };
    this->AddIfWanted(
      "equivalent_diameter", [&](Id row) { return shapeOf(row).EquivalentDiameter(); });
    this->AddIfWanted("surface_area", [&](Id row) { return shapeOf(row).SurfaceArea(); });
    this->AddIfWanted("sphericity", [&](Id row) { return shapeOf(row).Sphericity(); });
    if (this->Statistics.Wants("axes"))
    {
      const Array axes =
        Array::Allocate(winnow::ValueType::Float64, this->Statistics.Rows.Tuples, 3);
      winnow::ForEachIndex(axes.Tuples,
        [&](Id row) { std::copy_n(shapeOf(row).Axes().data(), 3, axes.Data<double>() + 3 * row); });
      this->Output.AddArray("axes", Adopt(axes));
    }
    this->AddIfWanted("touches_border", [&](Id row) { return shapeOf(row).Skin.Touches; });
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

  template <typename ValueAt>
  void AddIfWanted(const std::string& name, const ValueAt& valueAt, int components = 1)
  {
    if (this->Statistics.Wants(name))
    {
      this->Output.Add(this->Prefix + name, valueAt, components);
    }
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
    this->AddIfWanted(name, valueAt, this->Width);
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

bool NeedValues(const std::vector<std::string>& names)
{
  const std::vector<std::string> plain = PlainColumns();
  return std::any_of(names.begin(), names.end(), IsWeightedColumn) ||
    std::find_first_of(names.begin(), names.end(), plain.begin(), plain.end()) != names.end();
}

void StatisticsTable::Choose(const std::vector<std::string>& names)
{
  struct Family
  {
    std::vector<std::string> Columns;
    bool IsThere;
    const char* Needs;
  };
  const bool hasArrays = this->HasValues || !this->Further.empty();
  const Family families[] = { { PlainColumns(), hasArrays, "an array of values" },
    { { "weight", "weighted_sum", "weighted_mean", "weighted_stddev" }, this->IsWeighted,
      "WeightArray or WeightByCellSize" },
    { { "size", "centroid", "bounds", "dimension" }, this->HasGeometry, "ComputeGeometry" },
    { { "equivalent_diameter", "surface_area", "sphericity", "axes", "touches_border" },
      this->HasShapes, "ComputeShape" } };
  this->Wanted = { this->Quantiles.begin() + 1, this->Quantiles.end() };
  this->Wanted.insert({ "label", "label_name", "count" });
  const auto isNamed = [&](const std::string& column)
  { return std::find(names.begin(), names.end(), column) != names.end(); };
  std::string known = "count";
  for (const Family& family : families)
  {
    // An option that is on adds all of its columns, unless some are named.
    const bool isWhole = &family == families
      ? names.empty()
      : std::none_of(family.Columns.begin(), family.Columns.end(), isNamed);
    for (const std::string& column : family.Columns)
    {
      known.append(", ").append(column);
      const bool isThere = IsWeightedColumn(column)
        ? family.IsThere && hasArrays
        : family.IsThere || (column == "dimension" && this->IsWeightedBySize);
      if (isNamed(column) && !isThere)
      {
        std::string message = "the statistic '" + column;
        throw winnow::InvalidInput(
          message.append("' needs ").append(family.IsThere ? families[0].Needs : family.Needs));
      }
      if (isThere && (isNamed(column) || (isWhole && (family.IsThere || names.empty()))))
      {
        this->Wanted.insert(column);
      }
    }
  }
  const auto unknown = std::find_if_not(
    names.begin(), names.end(), [&](const std::string& name) { return this->Wants(name); });
  if (unknown != names.end())
  {
    throw winnow::InvalidInput("there is no statistic '" + *unknown + "'; choose from " + known +
      ", or add a percentile to Percentiles");
  }
  if (this->IsOfSample && !names.empty() && !this->Wants("stddev"))
  {
    throw winnow::InvalidInput("SampleDeviation has no effect without the statistic 'stddev'");
  }
  if (!this->Wants("median"))
  {
    this->Quantiles.erase(this->Quantiles.begin());
    this->Fractions.erase(this->Fractions.begin());
  }
}

void WriteStatistics(vtkTable* table, const StatisticsTable& statistics)
{
  StatisticsWriter writer(table, statistics);
  writer.AddLabels();
  if (statistics.IsOfRegions)
  {
    writer.AddSizes();
  }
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
  if (!statistics.IsOfRegions)
  {
    writer.AddSizes();
  }
  writer.AddPlaces();
  writer.AddDimensions();
  writer.AddShapes();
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

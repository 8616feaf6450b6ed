// Takes the labels and optional intensities; the spacing, if any; and the properties' names. Gives
// the number of axes, the number of channels or 0, and each property's columns.
#include "Call.h"

#include <winnow/Joined.h>
#include <winnow/operations/GroupColumns.h>
#include <winnow/operations/GroupSums.h>

#include <map>

using winnow::Array, winnow::Figure, winnow::Id, winnow::InvalidInput, winnow::SampleSet,
  winnow::Tensor;

namespace vtkwinnow
{
namespace
{

/// The rows are summed when a property first needs them.
class RegionTable
{
public:
  RegionTable(winnow::Context& context, ArrayCall& call, const Array& labels, const Array& values)
    : Context(context)
    , Call(call)
    , Values(values)
    , Voxels{ SampleSet::Of(winnow::Blank(winnow::ValueType::UInt8, labels.Tuples, 1)), {} }
  {
    const Tensor& image = *call.Arrays[0];
    const std::vector<int> order = image.AxesInMemoryOrder();
    this->Choice.Axes = static_cast<int>(order.size());
    this->Along.resize(order.size());
    winnow::LatticeCells lattice{ { 2, 2, 2 } };
    for (int along = 0; along < this->Choice.Axes; ++along)
    {
      const int axis = order[order.size() - 1 - along];
      this->Along[axis] = along;
      this->Choice.Spacing[along] = call.Numbers.empty() ? 1 : call.Numbers[axis];
      lattice.Dimensions[along] = image.Shape[axis] + 1;
    }
    winnow::LatticePoints points;
    for (int along = 0; along < 3; ++along)
    {
      points.Axes[along] = winnow::Convert<double>(winnow::Sequence(lattice.Dimensions[along], 1));
    }
    this->Voxels.Geometry = { winnow::CellSet::Of(lattice), {}, points };
    this->Voxels.Cells.Labels = labels;
    this->Groups =
      FindGroups(context, this->Voxels.Cells, labels.Type == winnow::ValueType::UInt64, true);
  }

  void Add(const std::string& name, bool needsMoments)
  {
    static constexpr std::pair<const char*, Figure> ofValues[] = {
      { "intensity_mean", Figure::Mean }, { "intensity_min", Figure::Least },
      { "intensity_max", Figure::Greatest }, { "intensity_std", Figure::Deviation }
    };
    for (const auto& [known, figure] : ofValues)
    {
      for (int channel = 0; name == known && channel < this->Values.Components; ++channel)
      {
        this->Give(needsMoments ? figure : Figure::TotalMean, 0, channel);
      }
    }
    if (name == "label")
    {
      this->Give(Figure::Label);
    }
    else if (name == "area" || name == "equivalent_diameter_area")
    {
      this->Give(name == "area" ? Figure::Size : Figure::Diameter);
    }
    else if (name == "bbox")
    {
      this->GiveForEachAxis(Figure::FirstIndex);
      this->GiveForEachAxis(Figure::EndIndex);
    }
    else if (name == "centroid")
    {
      this->GiveForEachAxis(Figure::Centroid);
    }
    else if (name == "centroid_weighted")
    {
      this->GiveForEachAxis(Figure::CentreOfMass, this->Values.Components);
    }
    else if (name == "axis_major_length" || name == "axis_minor_length")
    {
      this->Give(Figure::AxisLength, name == "axis_major_length" ? 0 : this->Choice.Axes - 1);
    }
    for (int which = 0; name == "inertia_tensor_eigvals" && which < this->Choice.Axes; ++which)
    {
      this->Give(Figure::Inertia, which);
    }
  }

private:
  void GiveForEachAxis(Figure figure, int channels = 1)
  {
    for (const int along : this->Along)
    {
      for (int channel = 0; channel < channels; ++channel)
      {
        this->Give(figure, along, channel);
      }
    }
  }

  void Give(Figure figure, int which = 0, int channel = 0)
  {
    winnow::ColumnChoice choice = this->Choice;
    choice.Is = figure;
    choice.Which = which;
    choice.Unsigned = this->Groups.Unsigned;
    Array column = ColumnOf(this->Context, this->RowsFor(figure, channel), choice);
    this->Call.Give(this->Context, column);
  }

  Array RowsFor(Figure figure, int channel)
  {
    // Each kind of row goes by the last of its figures.
    Figure kind = Figure::AxisLength;
    for (const Figure last : { Figure::CentreOfMass, Figure::EndIndex, Figure::Greatest,
           Figure::TotalMean, Figure::Label })
    {
      kind = figure <= last ? last : kind;
    }
    Array& rows = this->Rows[{ kind, channel }];
    rows = rows ? rows : this->Sum(kind, channel);
    return rows;
  }

  Array Sum(Figure kind, int channel)
  {
    if (kind == Figure::Label || this->Groups.Count() == 0)
    {
      return this->Groups.Labels;
    }
    winnow::CellSamples voxels = this->Voxels;
    const Array values =
      this->Values.Components > 1 ? this->Values.Component(channel) : this->Values;
    if (kind <= Figure::Greatest)
    {
      voxels.Cells.Values = values;
      return kind == Figure::TotalMean ? SumValues(this->Context, this->Groups, voxels.Cells)
                                       : GroupStatistics(this->Context, this->Groups, voxels.Cells);
    }
    voxels.Cells.Weights = kind == Figure::CentreOfMass ? values : Array{};
    return kind == Figure::EndIndex ? SumGeometry(this->Context, this->Groups, { voxels })
                                    : SumPositions(this->Context, this->Groups, { voxels });
  }

  winnow::Context& Context;
  ArrayCall& Call;
  Array Values;
  winnow::CellSamples Voxels;
  winnow::Groups Groups;
  winnow::ColumnChoice Choice;
  /// For each axis of the image, the lattice's.
  std::vector<int> Along;
  std::map<std::pair<Figure, int>, Array> Rows;
};

}

void DescribeRegions(ArrayCall& call)
{
  const Tensor& image = call.Arrays.at(0).value();
  const std::optional<Tensor>& intensities = call.Arrays.at(1);
  const std::size_t axes = image.Shape.size();
  if (axes < 2 || axes > 3 || IsFloatingPoint(image.Type))
  {
    throw InvalidInput("labels must hold integers, in 2 or 3 dimensions");
  }
  std::vector<double>& spacing = call.Numbers;
  spacing.resize(spacing.size() == 1 ? axes : spacing.size(), spacing.empty() ? 1 : spacing[0]);
  if ((!spacing.empty() && spacing.size() != axes) ||
    !std::all_of(
      spacing.begin(), spacing.end(), [](double d) { return d > 0 && std::isfinite(d); }))
  {
    throw InvalidInput("spacing needs a positive number for each axis of " + DescribeShape(image));
  }
  const Id channels =
    intensities && intensities->Shape.size() == axes + 1 ? intensities->Shape.back() : 0;
  const Array labels = call.ReadBeside(0, image, "labels");
  const Array values = call.ReadBeside(1, image, "intensity_image", static_cast<int>(channels));
  const bool needsMoments =
    call.Has("intensity_min") || call.Has("intensity_max") || call.Has("intensity_std");

  call.Do({ winnow::Job::GroupStatistics, labels.Tuples },
    [&](winnow::Context& context)
    {
      call.Give(static_cast<Id>(axes));
      call.Give(channels);
      RegionTable table(context, call, ForOneRun(labels), ForOneRun(values));
      for (const std::string& name : call.Words)
      {
        table.Add(name, needsMoments);
      }
    });
}

}

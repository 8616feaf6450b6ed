#include "Backends.h"
#include "Labels.h"
#include "Mesh/CellIntegrator.h"
#include "Mesh/CellPoints.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

struct DescribeListedCell
{
  CellIntegrator Cells;

  WINNOW_HD GroupGeometry operator()(Id cell) const
  {
    GroupGeometry own = GroupGeometry::OfNothing();
    own.Samples = 1;
    own.Dimension = this->Cells.DimensionOf(cell);
    if (const Mass mass = this->Cells.Measure(cell); std::isfinite(mass.Size))
    {
      own.Used = 1;
      own.Size = mass.Size;
      own.Moment[0] = mass.Moment.X;
      own.Moment[1] = mass.Moment.Y;
      own.Moment[2] = mass.Moment.Z;
    }
    const Span entries = this->Cells.Corners.Entries(cell);
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      const Position point = this->Cells.PositionOf(this->Cells.Corners.Ids.Get(entry));
      const double at[] = { point.X, point.Y, point.Z };
      for (int axis = 0; axis < 3; ++axis)
      {
        own.Low[axis] = Minimum{}(own.Low[axis], at[axis]);
        own.High[axis] = Maximum{}(own.High[axis], at[axis]);
      }
    }
    return own;
  }
};

class DescribeLatticeCell
{
public:
  DescribeLatticeCell(const Context& context, const CellGeometry& geometry, const CellSizes& sizes)
    : Sizes(context, sizes)
    , Dimension(ShapeOf(geometry.Cells.OnlyType).Dimension)
  {
    const LatticePoints& lattice = *geometry.Lattice;
    for (int axis = 0; axis < 3; ++axis)
    {
      this->Axes[axis] = ReaderOf<double>(context, lattice.Axes[axis]);
      for (int column = 0; column < 4; ++column)
      {
        this->Turn[axis][column] =
          lattice.Turn ? (*lattice.Turn)[4 * axis + column] : axis == column;
      }
    }
  }

  WINNOW_HD GroupGeometry operator()(Id cell) const
  {
    GroupGeometry own{ 1, 1, this->Dimension, this->Sizes.Get(cell), {}, {}, {} };
    for (const ReadPortal<double>& along : this->Axes)
    {
      const Id cells = Maximum{}(along.size() - 1, Id{ 1 });
      const Id step = cell % cells;
      cell /= cells;
      for (int axis = 0; axis < 3; ++axis)
      {
        const double factor = this->Turn[axis][&along - this->Axes];
        const double from = factor * along.Get(step);
        const double to = factor * along.Get(along.size() > 1 ? step + 1 : step);
        own.Low[axis] += Minimum{}(from, to);
        own.High[axis] += Maximum{}(from, to);
      }
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      own.Low[axis] += this->Turn[axis][3];
      own.High[axis] += this->Turn[axis][3];
      own.Moment[axis] = own.Size * (own.Low[axis] + own.High[axis]) / 2;
    }
    return own;
  }

private:
  SizePortal Sizes;
  double Dimension;
  ReadPortal<double> Axes[3];
  double Turn[3][4]{};
};

struct ExtremesOfCell
{
  CellPoints Cells;
  SamplePortal Values;

  WINNOW_HD Extremes operator()(Id cell) const
  {
    Extremes own = Extremes::OfNothing();
    this->Cells.ForEach(cell,
      [&](Id point)
      {
        if (const double value = this->Values.Get(point); std::isfinite(value))
        {
          own = own + Extremes{ value, value };
        }
      });
    return own;
  }
};

}

GroupRows Compiled::FindExtremes(Context& context, const SampleSet& samples, const CellSet& cells,
  const SampleSet& onPoints, bool unsignedLabels)
{
  detail::RequireSize(samples.Count(), cells.Count(), "the samples of the cells");
  detail::RequireSize(onPoints.Count(), cells.PointCount(), "the samples of the points");
  return SumByLabel<Extremes>(
    context, samples, unsignedLabels, ExtremesOfCell{ { context, cells }, { context, onPoints } });
}

GroupRows Compiled::SumGeometry(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels)
{
  detail::RequireSize(samples.Count(), geometry.Cells.Count(), "the samples of the cells");
  if (geometry.Lattice)
  {
    return SumByLabel<GroupGeometry>(
      context, samples, unsignedLabels, DescribeLatticeCell(context, geometry, samples.Sizes));
  }
  const CellGeometry listed = Listed(context, geometry);
  return SumByLabel<GroupGeometry>(
    context, samples, unsignedLabels, DescribeListedCell{ { context, listed } });
}

WINNOW_NAMESPACE_END

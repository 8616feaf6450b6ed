#include "Backends.h"
#include "GroupKeys.h"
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
    GroupGeometry own;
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
        own.Bounds[axis] = own.Bounds[axis] + Interval{ at[axis], at[axis] };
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
    GroupGeometry own{ 1, 1, this->Dimension, this->Sizes.Get(cell), {},
      { { 0, 0 }, { 0, 0 }, { 0, 0 } } };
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
        own.Bounds[axis].Lower += Minimum{}(from, to);
        own.Bounds[axis].Upper += Maximum{}(from, to);
      }
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      Interval& bounds = own.Bounds[axis];
      bounds = { bounds.Lower + this->Turn[axis][3], bounds.Upper + this->Turn[axis][3] };
      own.Moment[axis] = own.Size * (bounds.Lower + bounds.Upper) / 2;
    }
    return own;
  }

private:
  SizePortal Sizes;
  Id Dimension;
  ReadPortal<double> Axes[3];
  double Turn[3][4]{};
};

template <typename Describe>
struct PlaceCell
{
  Describe Geometry;
  ArrayPortal Weights;

  WINNOW_HD PositionMoments operator()(Id cell) const
  {
    const GroupGeometry own = this->Geometry(cell);
    PositionMoments mass;
    if (own.Size > 0)
    {
      mass.Dimension = own.Dimension;
      mass.Mass = own.Size * (this->Weights.Exists() ? this->Weights.AsDouble(cell) : 1);
      for (int axis = 0; axis < 3; ++axis)
      {
        mass.Origin[axis] = own.Moment[axis] / own.Size;
      }
    }
    return mass;
  }
};

struct ExtremesOfCell
{
  CellPoints Cells;
  SamplePortal Values;

  WINNOW_HD Interval operator()(Id cell) const
  {
    Interval own;
    this->Cells.ForEach(cell,
      [&](Id point)
      {
        if (const double value = this->Values.Get(point); std::isfinite(value))
        {
          own = own + Interval{ value, value };
        }
      });
    return own;
  }
};

template <typename Describe>
void AddDescribed(Context& context, const Groups& groups, const SampleSet& cells,
  const Describe& describe, bool asMasses, const Array& rows)
{
  if (asMasses)
  {
    const PlaceCell<Describe> place{ describe, { context, cells.Weights } };
    AddByLabel<PositionMoments>(context, groups, cells, OneColumn(place), rows);
  }
  else
  {
    AddByLabel<GroupGeometry>(context, groups, cells, OneColumn(describe), rows);
  }
}

Array DescribeGroups(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces, bool asMasses)
{
  const Array rows = asMasses ? EmptyRowsFor<PositionMoments>(context, groups)
                              : EmptyRowsFor<GroupGeometry>(context, groups);
  for (const CellSamples& piece : pieces)
  {
    SampleSet cells = LabelsOf(piece.Cells);
    cells.Weights = asMasses ? piece.Cells.Weights : Array{};
    cells.Sizes = piece.Geometry.Lattice ? SizesOf(context, piece.Geometry) : CellSizes{};
    cells = UploadCells(context, cells, piece);
    if (piece.Geometry.Lattice)
    {
      const CellGeometry there = Upload(context, piece.Geometry);
      AddDescribed(
        context, groups, cells, DescribeLatticeCell(context, there, cells.Sizes), asMasses, rows);
    }
    else
    {
      const CellGeometry listed = Listed(context, piece.Geometry, cells.Count() * KeyedRowsScratch);
      AddDescribed(
        context, groups, cells, DescribeListedCell{ { context, listed } }, asMasses, rows);
    }
  }
  return rows;
}

}

Array Compiled::FindExtremes(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces)
{
  const Array rows = EmptyRowsFor<Interval>(context, groups);
  for (const CellSamples& piece : pieces)
  {
    const SampleSet cells = UploadCells(context, LabelsOf(piece.Cells), piece);
    const SampleSet fields = UploadFields(context, piece);
    const CellSet corners = Upload(context, piece.Geometry.Cells.Bare());
    const ExtremesOfCell rowOf{ { context, corners }, { context, fields } };
    AddByLabel<Interval>(context, groups, cells, OneColumn(rowOf), rows);
  }
  return rows;
}

Array Compiled::SumGeometry(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces)
{
  return DescribeGroups(context, groups, pieces, false);
}

Array Compiled::SumPositions(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces)
{
  return DescribeGroups(context, groups, pieces, true);
}

WINNOW_NAMESPACE_END

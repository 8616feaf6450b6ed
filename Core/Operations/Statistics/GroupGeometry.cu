#include "Backends.h"
#include "GroupKeys.h"
#include "Mesh/CellIntegrator.h"
#include "Mesh/CellPoints.h"
#include "Mesh/SampleTerms.h"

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

struct PlaceListedCell
{
  CellIntegrator Cells;
  ArrayPortal Weights;

  WINNOW_HD PositionMoments operator()(Id cell) const
  {
    PositionMoments mass;
    if (const Mass own = this->Cells.Measure(cell); own.Size > 0 && std::isfinite(own.Size))
    {
      mass.Dimension = this->Cells.DimensionOf(cell);
      mass.Mass = own.Size * (this->Weights.Exists() ? this->Weights.AsDouble(cell) : 1);
      mass.Origin[0] = own.Moment.X / own.Size;
      mass.Origin[1] = own.Moment.Y / own.Size;
      mass.Origin[2] = own.Moment.Z / own.Size;
    }
    return mass;
  }
};

/// The terms of a lattice's cells, for both kinds of row. Those of one run along x are summed in
/// the lattice's own coordinates, and then turned as one.
class LatticeTerms
{
public:
  static constexpr Id LongestRun = 16;

  LatticeTerms(const Context& context, const CellGeometry& geometry, const SampleSet& cells)
    : Weights(context, cells.Weights)
    , Dimension(ShapeOf(geometry.Cells.OnlyType).Dimension)
    , IsTurned(geometry.Lattice->Turn)
  {
    const LatticePoints& lattice = *geometry.Lattice;
    for (int axis = 0; axis < 3; ++axis)
    {
      this->Axes[axis] = ReaderOf<double>(context, lattice.Axes[axis]);
      this->Widths[axis] = ReaderOf<double>(context, cells.Sizes.Widths[axis]);
      for (int column = 0; column < 4; ++column)
      {
        this->Turn[axis][column] =
          lattice.Turn ? (*lattice.Turn)[4 * axis + column] : axis == column;
      }
    }
  }

  template <typename Row>
  WINNOW_HD void operator()(Row& row, Span run) const
  {
    const Box cells{ { this->Widths[0].size(), this->Widths[1].size(), this->Widths[2].size() } };
    while (run.Begin < run.End)
    {
      const Id3 at = cells.PlaceOf(run.Begin);
      const Id count = Minimum{}(run.Size(), cells.Size.X - at.X);
      this->Add(row, at, { run.Begin, run.Begin + count });
      run.Begin += count;
    }
  }

private:
  /// In the order of the indices.
  WINNOW_HD Interval EndsOf(int axis, Id step) const
  {
    const ReadPortal<double>& along = this->Axes[axis];
    return { along.Get(step), along.Get(along.size() > 1 ? step + 1 : step) };
  }
  WINNOW_HD double MiddleOf(int axis, Id step) const
  {
    const Interval ends = this->EndsOf(axis, step);
    return (ends.Lower + ends.Upper) / 2;
  }
  /// One coordinate of the middle of a cell.
  WINNOW_HD double Turned(int axis, Id3 at) const
  {
    const double* turn = this->Turn[axis];
    return turn[0] * this->MiddleOf(0, at.X) + turn[1] * this->MiddleOf(1, at.Y) +
      turn[2] * this->MiddleOf(2, at.Z) + turn[3];
  }

  /// Of some cells along x. The moment is about the middle of the first.
  struct Stretch
  {
    Interval Ends;
    double Length;
    double Moment;
  };

  WINNOW_OUTLINED Stretch StretchOf(Span steps) const
  {
    const double first = this->EndsOf(0, steps.Begin).Lower;
    const double origin = this->MiddleOf(0, steps.Begin);
    Interval ends{ first, first };
    double length = 0;
    double moment = 0;
    for (Id step = steps.Begin; step < steps.End; ++step)
    {
      ends.Add(this->EndsOf(0, step).Upper);
      length += this->Widths[0].Get(step);
      moment += this->Widths[0].Get(step) * (this->MiddleOf(0, step) - origin);
    }
    return { ends, length, moment };
  }

  WINNOW_HD void Add(GroupGeometry& row, Id3 at, Span cells) const
  {
    const Stretch x = this->StretchOf({ at.X, at.X + cells.Size() });
    const Interval box[] = { x.Ends, this->EndsOf(1, at.Y), this->EndsOf(2, at.Z) };
    const double across = this->Widths[1].Get(at.Y) * this->Widths[2].Get(at.Z);
    if (!this->IsTurned && (row.Dimension == this->Dimension || row.Samples == 0))
    {
      // What follows, without the products with 0 and 1.
      const double size = x.Length * across;
      row.Samples += cells.Size();
      row.Used += cells.Size();
      row.Dimension = this->Dimension;
      row.Size += size;
      row.Moment[0] += size * this->MiddleOf(0, at.X) + x.Moment * across;
      row.Moment[1] += size * this->MiddleOf(1, at.Y);
      row.Moment[2] += size * this->MiddleOf(2, at.Z);
      for (int axis = 0; axis < 3; ++axis)
      {
        row.Bounds[axis].Add(box[axis].Lower + 0.0);
        row.Bounds[axis].Add(box[axis].Upper + 0.0);
      }
      return;
    }
    GroupGeometry own{ cells.Size(), cells.Size(), this->Dimension, x.Length * across, {}, {} };
    for (int axis = 0; axis < 3; ++axis)
    {
      const double* turn = this->Turn[axis];
      Interval bounds{ 0, 0 };
      for (int along = 0; along < 3; ++along)
      {
        bounds.Lower += Minimum{}(turn[along] * box[along].Lower, turn[along] * box[along].Upper);
        bounds.Upper += Maximum{}(turn[along] * box[along].Lower, turn[along] * box[along].Upper);
      }
      own.Bounds[axis] = { bounds.Lower + turn[3], bounds.Upper + turn[3] };
      own.Moment[axis] = own.Size * this->Turned(axis, at) + turn[0] * x.Moment * across;
    }
    row = row + own;
  }

  WINNOW_HD void Add(PositionMoments& row, Id3 at, Span cells) const
  {
    const double origin = this->MiddleOf(0, at.X);
    const double across = this->Widths[1].Get(at.Y) * this->Widths[2].Get(at.Z);
    PositionMoments own;
    double first = 0;
    double second = 0;
    for (Id index = 0; index < cells.Size(); ++index)
    {
      const double size = this->Widths[0].Get(at.X + index) * across;
      const double mass =
        size * (this->Weights.Exists() ? this->Weights.AsDouble(cells.Begin + index) : 1);
      const double offset = this->MiddleOf(0, at.X + index) - origin;
      own.Dimension = size > 0 ? this->Dimension : own.Dimension;
      own.Mass += mass;
      first += mass * offset;
      second += mass * offset * offset;
    }
    for (int a = 0; a < 3; ++a)
    {
      own.Origin[a] = this->Turned(a, at);
      own.First[a] = this->Turn[a][0] * first;
      for (int b = a; b < 3; ++b)
      {
        own.Second[PositionMoments::PairOf(a, b)] = this->Turn[a][0] * this->Turn[b][0] * second;
      }
    }
    row = row + own;
  }

  ArrayPortal Weights;
  Id Dimension;
  bool IsTurned;
  ReadPortal<double> Axes[3];
  ReadPortal<double> Widths[3];
  double Turn[3][4]{};
};

struct ExtremesOfCell
{
  CellPoints Cells;
  SamplePortal Values;

  WINNOW_HD Interval operator()(Id cell) const
  {
    Interval own;
    const auto add = [&](double value)
    {
      if (std::isfinite(value))
      {
        own.Add(value);
      }
    };
    if (IsFloatingPoint(this->Values.Values.Type) && !this->Values.Magnitude)
    {
      this->Cells.ForEachReal(cell, this->Values.Values, 0, add);
    }
    else
    {
      this->Cells.ForEach(cell, [&](Id point) { add(this->Values.Get(point)); });
    }
    return own;
  }
};

template <typename Row>
Array DescribeGroups(Context& context, const Groups& groups, const std::vector<CellSamples>& pieces)
{
  constexpr bool asMasses = std::is_same_v<Row, PositionMoments>;
  const Array rows = EmptyRowsFor<Row>(context, groups);
  for (const CellSamples& piece : pieces)
  {
    SampleSet cells = LabelsOf(piece.Cells);
    cells.Weights = asMasses ? piece.Cells.Weights : Array{};
    if (piece.Geometry.Lattice)
    {
      cells.Sizes = SizesOf(context, piece.Geometry);
    }
    cells = UploadCells(context, cells, piece);
    if (piece.Geometry.Lattice)
    {
      const CellGeometry there = Upload(context, piece.Geometry);
      const std::vector<LatticeTerms> terms(1, LatticeTerms(context, there, cells));
      AddByLabel<Row>(context, groups, cells, terms, rows);
      continue;
    }
    const CellGeometry listed = Listed(context, piece.Geometry, cells.Count() * KeyedRowsScratch);
    if constexpr (asMasses)
    {
      const PlaceListedCell place{ { context, listed }, { context, cells.Weights } };
      AddByLabel<Row>(context, groups, cells, OneColumn(place), rows);
    }
    else
    {
      const DescribeListedCell describe{ { context, listed } };
      AddByLabel<Row>(context, groups, cells, OneColumn(describe), rows);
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
  return DescribeGroups<GroupGeometry>(context, groups, pieces);
}

Array Compiled::SumPositions(
  Context& context, const Groups& groups, const std::vector<CellSamples>& pieces)
{
  return DescribeGroups<PositionMoments>(context, groups, pieces);
}

WINNOW_NAMESPACE_END

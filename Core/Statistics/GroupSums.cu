#include "../Backends.h"
#include "../Mesh/CellMeasurer.h"
#include "Labels.h"

#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Adds up rowOf(tuple) for each label.
template <typename Row, typename RowOf>
GroupRows SumByLabel(Context& context, const SampleSet& piece, bool unsignedLabels, RowOf rowOf)
{
  piece.CheckedTupleBytes();
  const SamplePortal samples(context, piece);
  const LabelReader reader{ { context, piece.Labels }, unsignedLabels, context.GetErrorSink() };
  const GatherMap counted = CompactIf(context, piece.Count(),
    [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple) && !reader.IsNaN(tuple); });
  Buffer<Word> keyBuffer(context, counted.Count);
  Buffer<Word> tupleBuffer(context, counted.Count);
  const auto keys = keyBuffer.Writer();
  const auto tuples = tupleBuffer.Writer();
  ForEachMapped(context, counted,
    [=] WINNOW_HD(Id from, Id to)
    {
      keys.Set(to, reader.KeyOf(from));
      tuples.Set(to, from);
    });
  SortByVaryingBits(context, keys, tuples);

  const Id count = detail::CountRuns(context, keys);
  const GroupRows rows{ Array::Allocate(context, ValueType::UInt64, count),
    Array::Allocate(context, ValueType::Float64, count, sizeof(Row) / sizeof(double)) };
  ReduceByKey(context, keys, Transformed(tuples, rowOf), WriterOf<Word>(context, rows.LabelKeys),
    WritePortal<Row>(rows.Rows.Data<Row>(), count), Plus{});
  return rows;
}

struct WeighValue
{
  SamplePortal Samples;
  WeightPortal Weights;

  WINNOW_HD WeightedSums operator()(Id tuple) const
  {
    const double value = this->Samples.Get(tuple);
    const double weight = this->Weights.Get(tuple);
    return std::isfinite(value) && std::isfinite(weight) && weight > 0
      ? WeightedSums{ weight, weight * value, value, 0 }
      : WeightedSums{};
  }
};

struct DescribeListedCell
{
  CellMeasurer Measure;
  IdListPortal Corners;
  ArrayPortal Points;

  WINNOW_HD GroupGeometry operator()(Id cell) const
  {
    GroupGeometry own = GroupGeometry::OfNothing();
    own.Cells = 1;
    if (const Mass mass = this->Measure(cell); std::isfinite(mass.Size))
    {
      own.Size = mass.Size;
      own.Moment[0] = mass.Moment.X;
      own.Moment[1] = mass.Moment.Y;
      own.Moment[2] = mass.Moment.Z;
    }
    const Span entries = this->Corners.Entries(cell);
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      const Position point = this->Points.AsPosition(this->Corners.Ids.Get(entry));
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
  DescribeLatticeCell(const Context& context, const LatticePoints& lattice, const CellSizes& sizes)
    : Sizes(context, sizes)
  {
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
    GroupGeometry own{ 1, this->Sizes.Get(cell), {}, {}, {} };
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
  ReadPortal<double> Axes[3];
  double Turn[3][4]{};
};

}

GroupRows Compiled::SumWeighted(Context& context, const SampleSet& samples, bool unsignedLabels)
{
  return SumByLabel<WeightedSums>(
    context, samples, unsignedLabels, WeighValue{ { context, samples }, { context, samples } });
}

GroupRows Compiled::SumGeometry(
  Context& context, const SampleSet& samples, const CellGeometry& geometry, bool unsignedLabels)
{
  detail::RequireSize(samples.Count(), geometry.Cells.Count(), "the samples of the cells");
  if (geometry.Lattice)
  {
    return SumByLabel<GroupGeometry>(context, samples, unsignedLabels,
      DescribeLatticeCell(context, *geometry.Lattice, samples.Sizes));
  }
  CellGeometry listed = geometry;
  const IdLists& corners = listed.Cells.Corners = CornersOf(context, geometry.Cells);
  return SumByLabel<GroupGeometry>(context, samples, unsignedLabels,
    DescribeListedCell{ { context, listed }, { context, corners }, { context, geometry.Points } });
}

WINNOW_NAMESPACE_END

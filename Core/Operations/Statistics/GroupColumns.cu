#include "Backends.h"

#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Schedule.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct ReadFigure
{
  WINNOW_HD void operator()(Id row) const
  {
    if (this->Is == Figure::Label)
    {
      static_cast<Word*>(this->Column)[row] = this->At<Word>(row) ^ this->Flipped;
    }
    else if (this->IsWhole)
    {
      static_cast<Id*>(this->Column)[row] = static_cast<Id>(this->Of(row));
    }
    else
    {
      static_cast<double*>(this->Column)[row] = this->Of(row);
    }
  }

  template <typename Row>
  WINNOW_HD const Row& At(Id row) const
  {
    return static_cast<const Row*>(this->Rows)[row];
  }

  WINNOW_HD double Of(Id row) const
  {
    if (this->Is <= Figure::TotalMean)
    {
      const auto& total = this->At<Total>(row);
      return this->Is == Figure::TotalCount
        ? static_cast<double>(total.Count)
        : (this->Is == Figure::TotalSum ? total.Value() : total.Mean());
    }
    if (this->Is <= Figure::Greatest)
    {
      return this->Of(this->At<Moments>(row));
    }
    return this->Is <= Figure::EndIndex ? this->Of(this->At<GroupGeometry>(row))
                                        : this->Of(this->At<PositionMoments>(row));
  }

  WINNOW_HD double Of(const Moments& row) const
  {
    const auto count = static_cast<double>(row.Used);
    switch (this->Is)
    {
      case Figure::Count:
        return count;
      case Figure::Weight:
        return row.TotalWeight();
      case Figure::Sum:
        return row.WeightedSum();
      case Figure::Mean:
        return row.Mean();
      case Figure::Deviation:
        return row.StandardDeviation();
      case Figure::SampleDeviation:
        return count > 1 ? row.StandardDeviation() * std::sqrt(count / (count - 1)) : NAN;
      default:
        return row.Range.IsEmpty()
          ? NAN
          : (this->Is == Figure::Least ? row.Range.Lower : row.Range.Upper) + 0.0;
    }
  }

  WINNOW_HD double Of(const GroupGeometry& row) const
  {
    constexpr double pi = 3.14159265358979323846;
    const double size = row.Size * this->Spacing[0] * this->Spacing[1] * this->Spacing[2];
    switch (this->Is)
    {
      case Figure::Size:
        return size;
      case Figure::Diameter:
        return this->Axes == 3 ? std::cbrt(6 * size / pi) : std::sqrt(4 * size / pi);
      case Figure::Centroid:
        return (row.Moment[this->Which] - row.Size / 2) / row.Size * this->Spacing[this->Which];
      case Figure::FirstIndex:
        return row.Bounds[this->Which].Lower;
      default:
        return row.Bounds[this->Which].Upper;
    }
  }

  WINNOW_HD double Of(const PositionMoments& row) const
  {
    if (this->Is == Figure::CentreOfMass)
    {
      return (row.Centroid(this->Which) - 0.5) * this->Spacing[this->Which];
    }
    double covariance[3][3];
    for (int a = 0; a < 3; ++a)
    {
      for (int b = 0; b < 3; ++b)
      {
        covariance[a][b] = row.Covariance(a, b) * this->Spacing[a] * this->Spacing[b];
      }
    }
    const Vec<double, 3> spread = Eigenvalues(covariance);
    if (this->Is == Figure::AxisLength)
    {
      return std::sqrt(4 * (this->Axes + 2) * Maximum{}(spread[this->Which], 0.0));
    }
    double inertia = 0;
    for (int axis = 0; axis < this->Axes; ++axis)
    {
      inertia += axis == this->Axes - 1 - this->Which ? 0 : Maximum{}(spread[axis], 0.0);
    }
    return inertia;
  }

  /// Of a symmetric matrix, from the greatest down, by Jacobi's rotations.
  WINNOW_HD static Vec<double, 3> Eigenvalues(double (&m)[3][3])
  {
    for (int turn = 0; turn < 18; ++turn)
    {
      const int p = turn % 3;
      const int q = (turn + 1) % 3;
      const int r = (turn + 2) % 3;
      if (std::fabs(m[p][q]) <= 0x1p-60 * (std::fabs(m[p][p]) + std::fabs(m[q][q])))
      {
        continue;
      }
      const double slope = (m[q][q] - m[p][p]) / (2 * m[p][q]);
      const double tangent = 1 / (slope + std::copysign(std::sqrt(slope * slope + 1), slope));
      const double cosine = 1 / std::sqrt(tangent * tangent + 1);
      const double withP = m[r][p];
      m[p][p] -= tangent * m[p][q];
      m[q][q] += tangent * m[p][q];
      m[p][q] = m[q][p] = 0;
      m[r][p] = m[p][r] = cosine * (withP - tangent * m[r][q]);
      m[r][q] = m[q][r] = cosine * (m[r][q] + tangent * withP);
    }
    const double low = Minimum{}(m[0][0], m[1][1]);
    const double high = Maximum{}(m[0][0], m[1][1]);
    return { { Maximum{}(high, m[2][2]), Maximum{}(low, Minimum{}(high, m[2][2])),
      Minimum{}(low, m[2][2]) } };
  }

  Figure Is;
  int Which;
  int Axes;
  double Spacing[3];
  Word Flipped;
  bool IsWhole;
  const void* Rows;
  void* Column;
};

}

Array Compiled::ColumnOf(Context& context, const Array& rows, const ColumnChoice& choice)
{
  const Figure figure = choice.Is;
  const bool isWhole = figure == Figure::Label || figure == Figure::TotalCount ||
    figure == Figure::Count || figure == Figure::FirstIndex || figure == Figure::EndIndex;
  const ValueType whole =
    figure == Figure::Label && choice.Unsigned ? ValueType::UInt64 : ValueType::Int64;
  Array column = Array::Allocate(context, isWhole ? whole : ValueType::Float64, rows.Tuples);
  const auto& [x, y, z] = choice.Spacing;
  Schedule(context, rows.Tuples,
    ReadFigure{ figure, choice.Which, choice.Axes, { x, y, z }, choice.Unsigned ? 0 : SignBit,
      isWhole, RequireOn(context, rows).First, column.Data<void>() });
  return column;
}

WINNOW_NAMESPACE_END

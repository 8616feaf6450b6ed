#include "NewPoints.h"

#include <winnow/operations/Distributed.h>

#include <vtkDataSet.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>

using winnow::Id, winnow::Position;

namespace vtkwinnow
{
namespace
{

/// Two faces interpolate their common edge with different rounding, so positions are compared in
/// steps of this power of two.
double StepOfPositions(const winnow::Ranks& ranks, const std::vector<DividedPiece>& pieces)
{
  double largest = 0;
  for (const DividedPiece& piece : pieces)
  {
    const double* bounds = piece.Faces->GetBounds();
    for (int side = 0; side < 6; ++side)
    {
      largest = std::isfinite(bounds[side]) ? std::max(largest, std::fabs(bounds[side])) : largest;
    }
  }
  int exponent = 0;
  std::frexp(-ranks.Least(-largest), &exponent);
  return std::ldexp(1, exponent - 36);
}

winnow::PointsOfPiece NameByPosition(const DividedPiece& piece, double step)
{
  std::vector<Position> places;
  const auto count = static_cast<Id>(piece.NewPoints.size());
  const winnow::Array names = winnow::Array::Allocate(winnow::ValueType::Int64, count);
  for (const Id point : piece.NewPoints)
  {
    double at[3];
    piece.Faces->GetPoint(point, at);
    std::size_t name = 0;
    for (double& along : at)
    {
      along = std::round(along / step);
      name = name * 31 + std::hash<double>{}(along);
    }
    names.Data<Id>()[places.size()] = static_cast<Id>(name >> 1);
    places.push_back({ at[0], at[1], at[2] });
  }
  return { piece.Mesh, count, {}, names,
    [places = std::move(places)](Id point) { return places[point]; }, {} };
}

}

void FlagSharedNewPoints(const winnow::Ranks& ranks, const std::vector<DividedPiece>& pieces)
{
  if (ranks.Total(static_cast<Id>(pieces.size())) < 2)
  {
    return;
  }
  const double step = StepOfPositions(ranks, pieces);
  std::vector<winnow::PointsOfPiece> named;
  ranks.Together(
    [&]
    {
      for (const DividedPiece& piece : pieces)
      {
        named.push_back(NameByPosition(piece, step));
      }
    });
  FlagSharedPoints(ranks, named, false);
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const winnow::Array& copies = named[index].Ghosts;
    vtkUnsignedCharArray* flags = copies ? pieces[index].Faces->AllocatePointGhostArray() : nullptr;
    for (Id point = 0; point < copies.Tuples; ++point)
    {
      flags->SetValue(pieces[index].NewPoints[point], copies.Get<std::uint8_t>(point));
    }
  }
}

}

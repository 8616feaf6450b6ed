// The positions of a mesh's points and a field's values there, for functors.
#pragma once

#include "Mesh/Lattice.h"
#include "Mesh/Vectors.h"

#include <winnow/operations/Cut.h>

WINNOW_NAMESPACE_BEGIN

WINNOW_HD inline Position Turned(const double* turn, const Position& at)
{
  const auto row = [&at](const double* r)
  { return r[0] * at.X + r[1] * at.Y + r[2] * at.Z + r[3]; };
  return { row(turn), row(turn + 4), row(turn + 8) };
}

WINNOW_HD inline double DistanceFromPlane(const Shape& plane, const Position& at)
{
  return Dot(at - plane.Centre, plane.Axis) - plane.Radius;
}

WINNOW_HD inline double DistanceFrom(const Shape& shape, const Position& position)
{
  const Position at = shape.IsTurned ? Turned(shape.Turn, position) : position;
  const Position arm = at - shape.Centre;
  switch (shape.Is)
  {
    case Shape::Kind::Plane:
      return DistanceFromPlane(shape, at);
    case Shape::Kind::Sphere:
      return Length(arm) - shape.Radius;
    case Shape::Kind::Cylinder:
      return Length(Cross(arm, shape.Axis)) - shape.Radius;
    default:
      break;
  }
  const Position gap =
    Position{ std::fabs(arm.X), std::fabs(arm.Y), std::fabs(arm.Z) } - shape.Axis;
  const auto beyond = [](double length) { return length < 0 ? 0 : length; };
  const double outside = Length({ beyond(gap.X), beyond(gap.Y), beyond(gap.Z) });
  return outside == 0 ? Maximum{}(gap.X, Maximum{}(gap.Y, gap.Z)) : outside;
}

/// AsDouble, with the usual types inline.
WINNOW_HD inline double NumberAt(const ArrayPortal& values, Id tuple, int component = 0)
{
  if (values.Type == ValueType::Float32)
  {
    return values.Get<float>(tuple, component);
  }
  return values.Type == ValueType::Float64 ? values.Get<double>(tuple, component)
                                           : values.AsDouble(tuple, component);
}

class PointPortal
{
public:
  PointPortal(const Context& context, const CutMesh& mesh)
    : Stored(context, mesh.Lattice ? Array{} : mesh.Points)
    , IsTurned(mesh.Lattice && mesh.Lattice->Turn)
  {
    if (const std::optional<LatticePoints>& lattice = mesh.Lattice)
    {
      const auto& [x, y, z] = lattice->Axes;
      this->Grid = { { x.Tuples, y.Tuples, z.Tuples } };
      this->X = RequireOn(context, x).Data<double>();
      this->Y = RequireOn(context, y).Data<double>();
      this->Z = RequireOn(context, z).Data<double>();
      std::copy_n(lattice->Turn.value_or(std::array<double, 12>{}).data(), 12, this->Turn);
    }
  }

  WINNOW_HD Position Get(Id point) const
  {
    return this->X ? this->At(this->Grid.PlaceOf(point)) : this->Stored.AsPosition(point);
  }
  WINNOW_HD Position At(Id3 place) const
  {
    const Position at{ this->X[place.X], this->Y[place.Y], this->Z[place.Z] };
    return this->IsTurned ? Turned(this->Turn, at) : at;
  }

  ArrayPortal Stored;
  Box Grid{};
  /// Null if the points are stored.
  const double* X = nullptr;
  const double* Y = nullptr;
  const double* Z = nullptr;
  bool IsTurned;
  double Turn[12] = {};
};

struct FieldPortal
{
  FieldPortal(const Context& context, const CutMesh& mesh, const Field& field)
    : Values(context, field.Values)
    , Magnitude(field.Magnitude)
    , Distance(field.Distance)
    , Points(context, field.Values ? CutMesh{} : mesh)
  {
  }

  WINNOW_HD double Get(Id point) const
  {
    if (!this->Values.Exists())
    {
      return DistanceFrom(this->Distance, this->Points.Get(point));
    }
    return this->Magnitude ? this->Values.Magnitude(point) : NumberAt(this->Values, point);
  }

  ArrayPortal Values;
  bool Magnitude;
  Shape Distance;
  PointPortal Points;
};

WINNOW_NAMESPACE_END

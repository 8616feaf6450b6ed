// The size and the centroid of a listed cell, for functors. All is taken from the cell's first
// point, so that a mesh far from the origin loses no digits.
#pragma once

#include "Faces.h"
#include "Vectors.h"

#include <winnow/operations/Measure.h>

WINNOW_NAMESPACE_BEGIN

struct Mass
{
  WINNOW_HD void Add(double size, const Position& centroid)
  {
    this->Size += size;
    this->Moment = this->Moment + size * centroid;
  }

  double Size;
  /// The size times the centroid.
  Position Moment;
};

class CellMeasurer
{
public:
  /// The cells must be listed.
  CellMeasurer(Context& context, const CellGeometry& geometry)
    : Faces(context, geometry.Cells)
    , Points(context, geometry.Points)
    , Dimension(geometry.Dimension)
    , RefusesFaults(geometry.RefusesFaults)
    , Errors(context.GetErrorSink())
  {
  }

  WINNOW_HD Mass operator()(Id cell) const
  {
    const CellType type = this->Faces.TypeOf(cell);
    if (const char* fault = this->Faces.FaultOf(cell))
    {
      this->RefusesFaults&& type != CellType::Empty ? this->Errors.Raise(fault) : void();
      return {};
    }
    const ListedFace first = this->Faces.Of(cell, 0);
    if (FacesOf(type).Dimension != this->Dimension || first.Size == 0)
    {
      return {};
    }
    const Position apex = this->Points.AsPosition(first[0]);
    Mass mass{};
    if (this->Dimension == 3)
    {
      for (Id number = 0, count = this->Faces.CountOf(cell); number < count; ++number)
      {
        AddCone({ this->Faces.Of(cell, number), this->Points, apex }, mass);
      }
    }
    else
    {
      const Corners corners{ first, this->Points, apex };
      this->Dimension == 2 ? AddArea(corners, type == CellType::TriangleStrip, mass)
                           : AddPath(corners, this->Dimension == 1, mass);
    }
    const double size = std::fabs(mass.Size);
    return { size, (mass.Size < 0 ? -1 : 1) * mass.Moment + size * apex };
  }

private:
  struct Corners
  {
    WINNOW_HD Position operator[](Id corner) const
    {
      return this->Points.AsPosition(this->Face[corner]) - this->Apex;
    }

    ListedFace Face;
    const ArrayPortal& Points;
    Position Apex;
  };

  WINNOW_HD static void AddTetrahedron(Position a, Position b, Position c, Mass& mass)
  {
    mass.Add(Dot(a, Cross(b, c)) / 6, 0.25 * (a + b + c));
  }

  /// Signed, so that the cones of all faces leave the solid, concave or not.
  WINNOW_HD static void AddCone(const Corners& face, Mass& mass)
  {
    const Id size = face.Face.Size;
    if (size == 3)
    {
      AddTetrahedron(face[0], face[1], face[2], mass);
    }
    else if (size == 4)
    {
      // Over a bilinear face, the cone's volume per unit of the face's parameters is bilinear too.
      const Position at[] = { face[0], face[1], face[2], face[3] };
      for (int corner = 0; corner < 4; ++corner)
      {
        const Position& next = at[(corner + 1) % 4];
        const Position& last = at[(corner + 3) % 4];
        mass.Add(Dot(at[corner], Cross(next, last)) / 12,
          1.0 / 12 * (4 * at[corner] + 2 * (next + last) + at[(corner + 2) % 4]));
      }
    }
    else
    {
      Position middle{};
      for (Id corner = 0; corner < size; ++corner)
      {
        middle = middle + 1.0 / static_cast<double>(size) * face[corner];
      }
      for (Id corner = 0; corner < size; ++corner)
      {
        AddTetrahedron(middle, face[corner], face[corner + 1 < size ? corner + 1 : 0], mass);
      }
    }
  }

  /// A triangle of the fan that winds against the whole lies outside a concave polygon.
  WINNOW_HD static void AddArea(const Corners& at, bool isStrip, Mass& mass)
  {
    Position whole{};
    for (Id corner = 2; !isStrip && corner < at.Face.Size; ++corner)
    {
      whole = whole + Cross(at[corner - 1], at[corner]);
    }
    for (Id corner = 2; corner < at.Face.Size; ++corner)
    {
      const Position a = isStrip ? at[corner - 2] : Position{};
      const Position b = at[corner - 1];
      const Position c = at[corner];
      const Position normal = Cross(b - a, c - a);
      mass.Add((Dot(normal, whole) < 0 ? -0.5 : 0.5) * Length(normal), 1.0 / 3 * (a + b + c));
    }
  }

  /// Each vertex has the size 1.
  WINNOW_HD static void AddPath(const Corners& at, bool isLine, Mass& mass)
  {
    for (Id corner = isLine ? 1 : 0; corner < at.Face.Size; ++corner)
    {
      isLine ? mass.Add(Length(at[corner] - at[corner - 1]), 0.5 * (at[corner] + at[corner - 1]))
             : mass.Add(1, at[corner]);
    }
  }

  ListedFaces Faces;
  ArrayPortal Points;
  int Dimension;
  bool RefusesFaults;
  ErrorSink Errors;
};

WINNOW_NAMESPACE_END

// Integrals over a listed cell by its own shape functions, for functors. Positions are taken from
// the cell's first point, so that a mesh far from the origin loses no digits.
#pragma once

#include "Faces.h"
#include "Quadrature.h"

#include <winnow/Interval.h>
#include <winnow/operations/Measure.h>
#include <winnow/primitives/Vectorised.h>

WINNOW_NAMESPACE_BEGIN

struct Mass
{
  double Size;
  /// The size times the centroid.
  Position Moment;
};

/// Uploaded, and with a structured grid's cells as lists.
inline CellGeometry Listed(Context& context, CellGeometry geometry, Id otherBytes)
{
  RequireShape(geometry.Points, geometry.Cells.PointCount(), 3, "the point array");
  geometry = Upload(context, geometry, otherBytes);
  geometry.Cells.Corners = CornersOf(context, geometry.Cells);
  geometry.Cells.Lattice.reset();
  return geometry;
}

/// Returns work(). The CPU compiles it as one piece, for the widest vectors.
template <typename Work>
WINNOW_HD auto InOnePiece(const Work& work)
{
#ifdef __CUDACC__
  return work();
#else
  return Vectorised(work);
#endif
}

class CellIntegrator
{
public:
  /// The geometry must be Listed, and outlive it.
  CellIntegrator(Context& context, const CellGeometry& geometry)
    : Corners(context, geometry.Cells.Corners)
    , Points(context, geometry.Points)
    , Faces(context, geometry.Cells)
    , ShapeOfCell(ReaderOf<std::int32_t>(context, geometry.Curved.ShapeOfCell))
    , Shapes(RequireOn(context, geometry.Curved.Shapes).Data<ShapeTable>())
    , Tables(RequireOn(context, geometry.Curved.Tables).Data<double>())
    , Weights(context, geometry.Curved.Weights)
    , LeastDimension(geometry.LeastDimension)
    , RefusesFaults(geometry.RefusesFaults)
    , Errors(context.GetErrorSink())
  {
  }

  WINNOW_HD CellType TypeOf(Id cell) const { return this->Faces.TypeOf(cell); }
  WINNOW_HD int DimensionOf(Id cell) const { return FacesOf(this->TypeOf(cell)).Dimension; }

  /// A field in such a cell lies between its corners' values, so its mean is to be clamped to them:
  /// the signed parts of a concave one can take it beyond, though never that of a linear field.
  WINNOW_HD bool IsStraight(Id cell) const { return this->TableOf(cell) == nullptr; }

  WINNOW_OUTLINED Position PositionOf(Id point) const { return this->Points.AsPosition(point); }

  /// -1 for a cell that has no size, and so cannot be integrated.
  WINNOW_HD Id FirstPointOf(Id cell) const
  {
    const ShapeTable* shape = this->TableOf(cell);
    const char* fault = this->Faces.FaultOf(cell);
    if (!fault && shape && shape->Samples == 0)
    {
      fault = "the number of points of a curved cell does not fit its type, or its degrees";
    }
    if (fault && this->RefusesFaults && this->TypeOf(cell) != CellType::Empty)
    {
      this->Errors.Raise(fault);
    }
    const Span entries = this->Corners.Entries(cell);
    return fault || entries.Size() == 0 || this->DimensionOf(cell) < this->LeastDimension
      ? -1
      : this->Corners.Ids.Get(entries.Begin);
  }

  /// Calls visit(size, node) as the rules of Quadrature.h do. fill(point, node) gives a point the
  /// parts after its position.
  template <int N, typename Fill, typename Visit>
  WINNOW_HD void Integrate(Id cell, int degree, const Fill& fill, const Visit& visit) const
  {
    const Span entries = this->Corners.Entries(cell);
    const ListedFace all{ this->Corners.Ids, entries.Begin, entries.Size(), 0 };
    const Position origin = this->PositionOf(all[0]);
    const auto read = [&](Id point)
    {
      const Position at = this->PositionOf(point) - origin;
      Node<N> node{ { at.X, at.Y, at.Z } };
      fill(point, node);
      return node;
    };
    const int dimension = this->DimensionOf(cell);
    if (const ShapeTable* shape = this->TableOf(cell))
    {
      this->OnCurved<Node<N>>(*shape, dimension, all, read, visit);
    }
    else if (dimension == 3)
    {
      this->OnSolid<Node<N>>(cell, all, degree, read, visit);
    }
    else
    {
      this->OnSheetOrPath<Node<N>>(cell, all, degree, read, visit);
    }
  }

  /// The commonest cell whose integrals are costly has a short way, with the same results.
  WINNOW_HD bool IsPlainHexahedron(Id cell) const
  {
    return this->TypeOf(cell) == CellType::Hexahedron && this->IsStraight(cell) &&
      this->Corners.Entries(cell).Size() == 8 && this->LeastDimension <= 3 &&
      IsFloatingPoint(this->Points.Type) && !this->Points.Columns;
  }

  /// Integrate, for a degree of up to 2 and up to so many such cells side by side. The last cell
  /// fills any spare lanes. It calls fill(lane, point, node) and visit(lane, size, node), with all
  /// parts of the node taken from those of the cell's first point.
  template <int N, int Width, typename Fill, typename Visit>
  WINNOW_HD void IntegrateHexahedra(Span cells, const Fill& fill, const Visit& visit) const
  {
    using Wide = Node<N * Width>;
    Wide at[8];
    const auto readFrom = [&](const auto* coordinates)
    {
      for (int lane = 0; lane < Width; ++lane)
      {
        const Id first = this->Corners.Entries(Minimum{}(cells.Begin + lane, cells.End - 1)).Begin;
        for (int corner = 0; corner < 8; ++corner)
        {
          const Id point = this->Corners.Ids.Get(first + (HexahedronAsBox >> 4 * corner & 15));
          const auto* own = coordinates + point * this->Points.Stride;
          Node<N> node{ { own[0], own[1], own[2] } };
          fill(lane, point, node);
          for (int part = 0; part < N; ++part)
          {
            at[corner].Part[part * Width + lane] = node.Part[part];
          }
        }
      }
    };
    if (this->Points.Type == ValueType::Float32)
    {
      readFrom(static_cast<const float*>(this->Points.First));
    }
    else
    {
      readFrom(static_cast<const double*>(this->Points.First));
    }
    const Wide origin = at[0];
    for (Wide& corner : at)
    {
      corner = corner - origin;
    }
    OnTrilinear(at, 2,
      [&](double weight, const Wide& node, const Wide& r, const Wide& s, const Wide& t)
      {
#ifndef __CUDACC__
#pragma GCC unroll 1
#endif
        for (int lane = 0; lane < Width; ++lane)
        {
          const auto placeOf = [lane](const Wide& wide) -> Position
          { return { wide.Part[lane], wide.Part[Width + lane], wide.Part[2 * Width + lane] }; };
          Node<N> own{};
          for (int part = 0; part < N; ++part)
          {
            own.Part[part] = node.Part[part * Width + lane];
          }
          visit(lane, weight * Dot(placeOf(r), Cross(placeOf(s), placeOf(t))), own);
        }
      });
  }

  WINNOW_OUTLINED Mass Measure(Id cell) const
  {
    const Id first = this->FirstPointOf(cell);
    if (first < 0)
    {
      return {};
    }
    Mass mass{};
    const auto addTo = [](Mass& sum, double size, const Node<3>& node)
    {
      sum.Size += size;
      sum.Moment = sum.Moment + size * node.At();
    };
    if (this->IsPlainHexahedron(cell))
    {
      mass = InOnePiece(
        [&]
        {
          Mass own{};
          this->IntegrateHexahedra<3, 1>(
            { cell, cell + 1 }, [](int /*lane*/, Id /*point*/, Node<3>& /*node*/) {},
            [&](int /*lane*/, double size, const Node<3>& node) { addTo(own, size, node); });
          return own;
        });
    }
    else
    {
      this->Integrate<3>(
        cell, 1, [](Id /*point*/, Node<3>& /*node*/) {},
        [&](double size, const Node<3>& node) { addTo(mass, size, node); });
    }
    const double size = std::fabs(mass.Size);
    return { size, (mass.Size < 0 ? -1 : 1) * mass.Moment + size * this->PositionOf(first) };
  }

  IdListPortal Corners;

private:
  static constexpr std::uint32_t HexahedronAsBox = 0x67542310;

  WINNOW_HD const ShapeTable* TableOf(Id cell) const
  {
    const int place = this->ShapeOfCell.size() > 0 ? this->ShapeOfCell.Get(cell) : -1;
    return place >= 0 ? this->Shapes + place : nullptr;
  }

  template <typename T, typename Read>
  WINNOW_HD static T MiddleOf(const ListedFace& points, const Read& read)
  {
    T sum{};
    for (Id corner = 0; corner < points.Size; ++corner)
    {
      sum = sum + read(points[corner]);
    }
    return 1 / static_cast<double>(points.Size) * sum;
  }

  template <typename T, typename Read, typename Visit>
  WINNOW_HD void OnSolid(
    Id cell, const ListedFace& all, int degree, const Read& read, const Visit& visit) const
  {
    const CellType linear = ShapeOf(this->TypeOf(cell)).Linear;
    if (linear == CellType::Tetrahedron)
    {
      const T at[] = { read(all[0]), read(all[1]), read(all[2]), read(all[3]) };
      OnTetrahedron(at, degree, visit);
    }
    else if (linear == CellType::Pyramid)
    {
      const T base[] = { read(all[0]), read(all[3]), read(all[2]), read(all[1]) };
      OnCone(read(all[4]), base, degree, visit);
    }
    else if (linear == CellType::Voxel || linear == CellType::Hexahedron ||
      linear == CellType::Wedge)
    {
      // In a voxel's order. A wedge has the shape functions of a hexahedron with a collapsed face.
      ListedFace box = all;
      box.Order = linear == CellType::Voxel ? 0
        : linear == CellType::Wedge         ? 0x55432210
                                            : HexahedronAsBox;
      T at[8];
      for (int corner = 0; corner < 8; ++corner)
      {
        at[corner] = read(box[corner]);
      }
      OnTrilinear(at, degree, [&](double weight, const T& node, const T& r, const T& s, const T& t)
        { visit(weight * Dot(r.At(), Cross(s.At(), t.At())), node); });
    }
    else
    {
      this->OnPolyhedron(cell, MiddleOf<T>(all, read), degree, read, visit);
    }
  }

  /// The cones are signed, so that those of all faces leave the solid, concave or not.
  template <typename T, typename Read, typename Visit>
  WINNOW_HD void OnPolyhedron(
    Id cell, const T& apex, int degree, const Read& read, const Visit& visit) const
  {
    for (Id number = 0, count = this->Faces.CountOf(cell); number < count; ++number)
    {
      const ListedFace face = this->Faces.Of(cell, number);
      if (face.Size == 4)
      {
        const T base[] = { read(face[0]), read(face[1]), read(face[2]), read(face[3]) };
        OnCone(apex, base, degree, visit);
      }
      else if (face.Size >= 3)
      {
        // A triangle is the one part of the fan about its first corner.
        const bool isTriangle = face.Size == 3;
        T at[] = { apex, isTriangle ? read(face[0]) : MiddleOf<T>(face, read), {},
          read(face[isTriangle ? 1 : face.Size - 1]) };
        for (Id corner = isTriangle ? 2 : 0; corner < face.Size; ++corner)
        {
          at[2] = at[3];
          at[3] = read(face[corner]);
          OnTetrahedron(at, degree, visit);
        }
      }
    }
  }

  template <typename T, typename Read, typename Visit>
  WINNOW_HD void OnSheetOrPath(
    Id cell, const ListedFace& all, int degree, const Read& read, const Visit& visit) const
  {
    const CellType type = this->TypeOf(cell);
    const int dimension = this->DimensionOf(cell);
    const ListedFace face = type == CellType::QuadraticPolygon ? all : this->Faces.Of(cell, 0);
    if (dimension < 2)
    {
      T ends[] = { {}, read(face[0]) };
      for (Id corner = dimension; corner < face.Size; ++corner)
      {
        ends[0] = ends[1];
        ends[1] = read(face[corner]);
        if (dimension == 0)
        {
          visit(1.0, ends[1]);
        }
        else
        {
          OnSimplex(ends, Length((ends[1] - ends[0]).At()), degree, visit);
        }
      }
    }
    else if (face.Size <= 3 || type == CellType::TriangleStrip)
    {
      for (Id corner = 2; corner < face.Size; ++corner)
      {
        const T at[] = { read(face[corner - 2]), read(face[corner - 1]), read(face[corner]) };
        OnSimplex(at, Length(Cross((at[1] - at[0]).At(), (at[2] - at[0]).At())) / 2, degree, visit);
      }
    }
    else if (face.Size == 4)
    {
      const T at[] = { read(face[0]), read(face[1]), read(face[2]), read(face[3]) };
      OnQuadrilateral(at, degree, visit);
    }
    else
    {
      // To VTK, a quadratic polygon is straight from each corner to the next edge's node.
      const Id corners = type == CellType::QuadraticPolygon ? DivideUp(face.Size, 2) : 0;
      OnPolygon<T>(
        face.Size, degree, [&](Id place)
        { return read(face[corners > 0 ? place / 2 + place % 2 * corners : place]); }, visit);
    }
  }

  /// A triangle of the fan that winds against the whole lies outside a concave polygon.
  template <typename T, typename CornerAt, typename Visit>
  WINNOW_HD static void OnPolygon(
    Id count, int degree, const CornerAt& cornerAt, const Visit& visit)
  {
    T at[] = { {}, {}, cornerAt(count - 1) };
    Position whole{};
    for (Id corner = 0; corner < count; ++corner)
    {
      const T next = cornerAt(corner);
      whole = whole + Cross(at[2].At(), next.At());
      at[0] = at[0] + next;
      at[2] = next;
    }
    at[0] = 1 / static_cast<double>(count) * at[0];
    for (Id corner = 0; corner < count; ++corner)
    {
      at[1] = at[2];
      at[2] = cornerAt(corner);
      const Position normal = Cross((at[1] - at[0]).At(), (at[2] - at[0]).At());
      OnSimplex(at, (Dot(normal, whole) < 0 ? -0.5 : 0.5) * Length(normal), degree, visit);
    }
  }

  /// In homogeneous coordinates, where all but rational cells have the weights 1.
  template <typename T, typename Read, typename Visit>
  WINNOW_HD void OnCurved(const ShapeTable& shape, int dimension, const ListedFace& all,
    const Read& read, const Visit& visit) const
  {
    struct Weighted
    {
      T Value;
      double Weight;
    };
    const auto readNode = [&](Id node) -> Weighted
    {
      const bool weighs = shape.IsRational != 0 && this->Weights.Exists();
      const double weight = weighs ? this->Weights.AsDouble(all[node]) : 1;
      return { weight * read(all[node]), weight };
    };
    // Every sample needs every node. A GPU would set this room aside for all its threads.
    constexpr Id mostHeld = CompiledBackend == Backend::CUDA ? 1 : 64;
    Weighted held[mostHeld];
    for (Id node = 0; node < shape.Nodes && node < mostHeld; ++node)
    {
      held[node] = readNode(node);
    }
    const double* table = this->Tables + shape.First;
    for (Id sample = 0; sample < shape.Samples; ++sample)
    {
      const double weight = *table++;
      T sum{};
      Position slopes[3]{};
      Node<4> total{};
      for (Id node = 0; node < shape.Nodes; ++node, table += 4)
      {
        const Weighted own = node < mostHeld ? held[node] : readNode(node);
        sum = sum + table[0] * own.Value;
        total = total + own.Weight * Node<4>{ { table[0], table[1], table[2], table[3] } };
        for (int axis = 0; axis < 3; ++axis)
        {
          slopes[axis] = slopes[axis] + table[1 + axis] * own.Value.At();
        }
      }
      const T at = 1 / total.Part[0] * sum;
      for (int axis = 0; axis < 3; ++axis)
      {
        slopes[axis] = 1 / total.Part[0] * (slopes[axis] - total.Part[1 + axis] * at.At());
      }
      const Position side = dimension == 1 ? slopes[0] : Cross(slopes[0], slopes[1]);
      visit(weight * (dimension == 3 ? Dot(side, slopes[2]) : Length(side)), at);
    }
  }

  ArrayPortal Points;
  ListedFaces Faces;
  ReadPortal<std::int32_t> ShapeOfCell;
  const ShapeTable* Shapes;
  const double* Tables;
  ArrayPortal Weights;
  int LeastDimension;
  bool RefusesFaults;
  ErrorSink Errors;
};

WINNOW_NAMESPACE_END

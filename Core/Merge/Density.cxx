// How much of the mesh each point stands for. Cells are measured by their corners.
#include "../Mesh/CellShapes.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

#include <numeric>

namespace winnow
{
namespace
{

Position operator+(const Position& a, const Position& b)
{
  return { a.X + b.X, a.Y + b.Y, a.Z + b.Z };
}

Position operator-(const Position& a, const Position& b)
{
  return { a.X - b.X, a.Y - b.Y, a.Z - b.Z };
}

Position Cross(const Position& a, const Position& b)
{
  return { a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X };
}

double Dot(const Position& a, const Position& b)
{
  return a.X * b.X + a.Y * b.Y + a.Z * b.Z;
}

double Length(const Position& a)
{
  return std::sqrt(Dot(a, a));
}

using Corners = std::vector<Position>;

Position MeanOf(const Corners& corners)
{
  const Position sum = std::accumulate(corners.begin(), corners.end(), Position{},
    [](const Position& a, const Position& b) { return a + b; });
  const auto count = static_cast<double>(std::max<std::size_t>(corners.size(), 1));
  return { sum.X / count, sum.Y / count, sum.Z / count };
}

/// Twice a polygon's area, along its normal.
Position AreaVector(const Corners& polygon)
{
  Position sum{};
  for (std::size_t corner = 2; corner < polygon.size(); ++corner)
  {
    sum = sum + Cross(polygon[corner - 1] - polygon[0], polygon[corner] - polygon[0]);
  }
  return sum;
}

/// Signed. Exact for a flat face, and for a warped quadrilateral.
double ConeVolume(const Position& apex, const Corners& face)
{
  return Dot(MeanOf(face) - apex, AreaVector(face)) / 6;
}

/// One thread's.
class CellMeasurer
{
public:
  CellMeasurer(const Array& points, const CellSet& cells)
    : Points(points.Data<Position>())
    , Cells(cells)
  {
  }

  double SizeOf(Id cell, CellShape shape)
  {
    Corners& corners = this->Read(this->Cells.Corners, cell, this->OfCell);
    if (static_cast<int>(corners.size()) < shape.Corners)
    {
      return 0;
    }
    const std::size_t all = corners.size() / (shape.Linear == CellType::QuadraticPolygon ? 2 : 1);
    corners.resize(shape.Corners > 0 ? shape.Corners : all);
    switch (shape.Dimension)
    {
      case 0:
        return static_cast<double>(corners.size());
      case 1:
        return this->LengthOfLine();
      case 2:
        return this->Area(shape.Linear);
      default:
        return shape.Corners > 0 ? this->VolumeWithin(shape.Faces) : this->VolumeOfPolyhedron(cell);
    }
  }

private:
  Corners& Read(const IdLists& lists, Id list, Corners& corners) const
  {
    corners.clear();
    for (Id entry = lists.OffsetOf(list); entry < lists.OffsetOf(list + 1); ++entry)
    {
      corners.push_back(this->Points[lists.Ids.IdAt(entry)]);
    }
    return corners;
  }

  double LengthOfLine() const
  {
    double length = 0;
    for (std::size_t corner = 1; corner < this->OfCell.size(); ++corner)
    {
      length += Length(this->OfCell[corner] - this->OfCell[corner - 1]);
    }
    return length;
  }

  double Area(CellType type) const
  {
    const Corners& at = this->OfCell;
    // A pixel's corners zigzag as a strip's do.
    if (type != CellType::TriangleStrip && type != CellType::Pixel)
    {
      return Length(AreaVector(at)) / 2;
    }
    double area = 0;
    for (std::size_t corner = 2; corner < at.size(); ++corner)
    {
      area += Length(Cross(at[corner - 1] - at[corner], at[corner - 2] - at[corner])) / 2;
    }
    return area;
  }

  double VolumeWithin(const char* faces)
  {
    double volume = 0;
    for (; *faces != 0; ++faces)
    {
      for (this->OfFace.clear(); *faces != ' '; ++faces)
      {
        this->OfFace.push_back(this->OfCell[CornerOf(*faces)]);
      }
      volume += ConeVolume(this->OfCell[0], this->OfFace);
    }
    return std::abs(volume);
  }

  /// Faces may wind either way, so it is taken to be star-shaped about the mean of its points.
  double VolumeOfPolyhedron(Id cell)
  {
    if (!this->Cells.Faces)
    {
      return 0;
    }
    const auto& [faces, pointsOfFaces] = *this->Cells.Faces;
    const Position middle = MeanOf(this->OfCell);
    double volume = 0;
    for (Id entry = faces.OffsetOf(cell); entry < faces.OffsetOf(cell + 1); ++entry)
    {
      volume += std::abs(
        ConeVolume(middle, this->Read(pointsOfFaces, faces.Ids.IdAt(entry), this->OfFace)));
    }
    return volume;
  }

  const Position* Points;
  const CellSet& Cells;
  Corners OfCell;
  Corners OfFace;
};

/// Listed, and safe to read.
CellSet ListCells(const CellSet& given)
{
  Context host(Location::Host);
  CellSet cells = Upload(host, given);
  cells.Corners = CornersOf(host, cells);
  cells.Types = ListTypes(given);
  return cells;
}

}

Array ShareCellSizes(const Array& points, const CellSet& cells)
{
  RequireShape(points, cells.PointCount(), 3, "the point array");
  const Array positions = Convert<double>(points);
  const CellSet listed = ListCells(cells);
  const auto shapeOf = [&](Id cell) { return ShapeOf(listed.Types.Data<CellType>()[cell]); };
  int highest = 0;
  for (Id cell = 0; cell < listed.Count(); ++cell)
  {
    highest = std::max(highest, shapeOf(cell).Dimension);
  }
  const HostBuffer<double> sizes(listed.Count());
  ForEachSpan(listed.Count(), LightGrain / 16,
    [&](Span span)
    {
      CellMeasurer measurer(positions, listed);
      for (Id cell = span.Begin; cell < span.End; ++cell)
      {
        const CellShape shape = shapeOf(cell);
        sizes[cell] = shape.Dimension == highest ? measurer.SizeOf(cell, shape) : 0;
      }
    });

  // In cell order, so that the rounding does not depend on the threads.
  Array shares = Array::Allocate(ValueType::Float64, points.Tuples);
  std::fill_n(shares.Data<double>(), shares.Tuples, 0);
  const IdLists& corners = listed.Corners;
  for (Id cell = 0; cell < listed.Count(); ++cell)
  {
    const Span entries{ corners.OffsetOf(cell), corners.OffsetOf(cell + 1) };
    for (Id entry = entries.Begin; std::isfinite(sizes[cell]) && entry < entries.End; ++entry)
    {
      shares.Data<double>()[corners.Ids.IdAt(entry)] +=
        sizes[cell] / static_cast<double>(entries.Size());
    }
  }
  return shares;
}

}

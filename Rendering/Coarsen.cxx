#include "Coarsen.h"

#include "Read/Geometry.h"

#include <winnow/ArrayPortal.h>
#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <atomic>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

struct Bins
{
  Array OfPoints;
  /// For each bin, how far its first point is from the end of the points; 0 if it has none.
  std::vector<std::atomic<Id>> First;
};

Bins SortIntoBins(const winnow::ArrayPortal& points, Id count, const double* box, Id divisions)
{
  Bins bins{ Array::Allocate(winnow::ValueType::Int32, count),
    std::vector<std::atomic<Id>>(divisions * divisions * divisions) };
  const auto along = [&](double value, Id axis)
  {
    const double part = (value - box[2 * axis]) / (box[2 * axis + 1] - box[2 * axis]);
    return part > 0 ? std::min(static_cast<Id>(std::min(part, 1.0) * divisions), divisions - 1) : 0;
  };
  winnow::ForEachIndex(count,
    [&](Id point)
    {
      const winnow::Position at = points.AsPosition(point);
      const Id bin = along(at.X, 0) + divisions * (along(at.Y, 1) + divisions * along(at.Z, 2));
      bins.OfPoints.Data<std::int32_t>()[point] = static_cast<std::int32_t>(bin);
      Id known = bins.First[bin].load(std::memory_order_relaxed);
      while (known < count - point && !bins.First[bin].compare_exchange_weak(known, count - point))
      {
      }
    });
  return bins;
}

struct CoarseTriangle
{
  Id Polygon;
  std::int32_t Bins[3];
};

std::vector<CoarseTriangle> JoinBins(const winnow::IdLists& polygons, const std::int32_t* bins)
{
  constexpr Id grain = winnow::LightGrain / 4;
  std::vector<std::vector<CoarseTriangle>> parts(winnow::DivideUp(polygons.Count, grain));
  winnow::ForEachSpan(polygons.Count, grain,
    [&](winnow::Span span)
    {
      const auto binOf = [&](Id corner) { return bins[polygons.Ids.IdAt(corner)]; };
      std::vector<CoarseTriangle> part;
      for (Id polygon = span.Begin; polygon < span.End; ++polygon)
      {
        const Id first = polygons.OffsetOf(polygon);
        for (Id corner = first + 2; corner < polygons.OffsetOf(polygon + 1); ++corner)
        {
          const CoarseTriangle next{ polygon, { binOf(first), binOf(corner - 1), binOf(corner) } };
          if (const auto [a, b, c] = next.Bins; a != b && b != c && c != a)
          {
            part.push_back(next);
          }
        }
      }
      parts[span.Begin / grain] = std::move(part);
    });
  std::vector<CoarseTriangle> all;
  for (const std::vector<CoarseTriangle>& part : parts)
  {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

void WriteCoarse(vtkPolyData* input, int mostDivisions, vtkPolyData* output)
{
  winnow::Context host(winnow::Location::Host);
  Block block = Block::OnItsOwn(host, input);
  const winnow::IdLists polygons = CheckOffsets(ReadCells(block).Corners);
  CheckIds(polygons);
  const Array positions = ReadPoints(block);
  const Id count = positions.Tuples;
  // Few points in many bins would all stay, and many small blocks would take long.
  const Id divisions = std::min<Id>(mostDivisions, 2 + static_cast<Id>(std::cbrt(2.0 * count)));
  const Bins bins =
    SortIntoBins({ host, positions }, count, input->GetPoints()->GetBounds(), divisions);
  const std::vector<CoarseTriangle> triangles =
    JoinBins(polygons, bins.OfPoints.Data<std::int32_t>());

  const vtkNew<vtkIdList> pointIds;
  const vtkNew<vtkIdList> cellIds;
  const vtkNew<vtkIdTypeArray> corners;
  std::vector<vtkIdType> newIds(bins.First.size(), -1);
  for (const CoarseTriangle& triangle : triangles)
  {
    cellIds->InsertNextId(triangle.Polygon);
    for (const std::int32_t bin : triangle.Bins)
    {
      newIds[bin] = newIds[bin] < 0 ? pointIds->InsertNextId(count - bins.First[bin]) : newIds[bin];
      corners->InsertNextValue(newIds[bin]);
    }
  }
  const vtkNew<vtkPoints> points;
  points->SetDataType(input->GetPoints()->GetDataType());
  points->SetNumberOfPoints(pointIds->GetNumberOfIds());
  input->GetPoints()->GetPoints(pointIds, points);
  const vtkNew<vtkCellArray> cells;
  cells->SetData(3, corners);
  output->SetPoints(points);
  output->SetPolys(cells);
  output->GetPointData()->CopyAllocate(input->GetPointData(), pointIds->GetNumberOfIds());
  output->GetPointData()->CopyData(input->GetPointData(), pointIds);
  output->GetCellData()->CopyAllocate(input->GetCellData(), cellIds->GetNumberOfIds());
  output->GetCellData()->CopyData(input->GetCellData(), cellIds);
  output->GetFieldData()->ShallowCopy(input->GetFieldData());
}

}

bool Coarsen(vtkPolyData* input, int divisions, vtkPolyData* output)
{
  if (input->GetNumberOfPolys() == 0 || input->GetNumberOfPolys() != input->GetNumberOfCells() ||
    divisions < 1 || divisions > 1024)
  {
    return false;
  }
  try
  {
    winnow::WithThreadLimit([&] { WriteCoarse(input, divisions, output); });
    return true;
  }
  catch (const std::exception&)
  {
    return false;
  }
}

}

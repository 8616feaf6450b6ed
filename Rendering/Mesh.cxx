#include "Mesh.h"

#include "Read/Geometry.h"

#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Drawing.h>

#include <algorithm>

namespace vtkwinnow
{
namespace
{

struct KnownBounds : vtkPolyData
{
  static bool Has(vtkPolyData* poly)
  {
    return poly->GetMeshMTime() <= poly->*&KnownBounds::CellsBoundsTime;
  }
  static void Set(vtkPolyData* poly, const double* bounds)
  {
    std::copy_n(bounds, 6, poly->*&KnownBounds::CellsBounds);
    (poly->*&KnownBounds::CellsBoundsTime).Modified();
  }
};

void MeasureCellBounds(Contexts& contexts, vtkPolyData* poly, const Origins* origins)
{
  Mesh mesh(contexts, poly, origins);
  const auto [low, high] = BoxOfCorners(mesh.IsOnDevice ? *contexts.Device : contexts.Host,
    mesh.ReadForPoints(poly->GetPoints()->GetData()), mesh.Polygons);
  const double bounds[] = { low.X, high.X, low.Y, high.Y, low.Z, high.Z };
  if (std::all_of(bounds, bounds + 6, [](double bound) { return std::isfinite(bound); }))
  {
    KnownBounds::Set(poly, bounds);
  }
}

}

Contexts::Contexts()
{
  const bool hasGpu = winnow::IsCudaStarted() && winnow::WhyNoCuda().empty();
  if (this->Device.emplace(hasGpu ? winnow::Backend::CUDA : winnow::Backend::CPU)
        .SharesHostMemory())
  {
    this->Device.reset();
  }
}

Mesh::Mesh(Contexts& contexts, vtkPolyData* data, const Origins* origins)
  : Reader(Block::OnItsOwn(contexts.Host, data))
{
  const Origins::Origin* origin = origins ? origins->Find(data) : nullptr;
  if (contexts.Device)
  {
    this->Reader.Cache = origin ? origin->Cache : DataSetCache::Of(data, data);
  }
  this->Polygons = ReadCells(this->Reader).Corners;
  this->IsOnDevice =
    contexts.Device && this->Polygons.Count > 0 && IsCached(*contexts.Device, this->Polygons);
  this->Polygons = this->IsOnDevice ? CheckOffsetsOnce(*contexts.Device, this->Polygons)
                                    : CheckOffsets(this->Polygons);
}

winnow::Array Mesh::ReadForPoints(vtkDataArray* array)
{
  return this->Reader.Read(array, this->Reader.Input->GetNumberOfPoints());
}

winnow::Array Mesh::ReadForPolygons(vtkDataArray* array)
{
  return this->Reader.Read(array, this->Polygons.Count);
}

void FindCellBounds(vtkDataObject* data, const Origins* origins)
{
  std::vector<vtkPolyData*> unknown;
  for (vtkPolyData* poly : vtkCompositeDataSet::GetDataSets<vtkPolyData>(data))
  {
    if (KnownBounds::Has(poly) || !poly->GetPoints() || poly->GetNumberOfPolys() == 0 ||
      poly->GetNumberOfPolys() != poly->GetNumberOfCells())
    {
      continue;
    }
    if (const Origins::Origin* origin = origins ? origins->Find(poly) : nullptr;
      origin && KnownBounds::Has(origin->Data))
    {
      double bounds[6];
      origin->Data->GetCellsBounds(bounds);
      KnownBounds::Set(poly, bounds);
    }
    else
    {
      unknown.push_back(poly);
    }
  }
  if (unknown.empty())
  {
    return;
  }
  try
  {
    winnow::WithThreadLimit(
      [&]
      {
        Contexts contexts;
        for (vtkPolyData* poly : unknown)
        {
          MeasureCellBounds(contexts, poly, origins);
        }
      });
  }
  catch (const std::exception&) // NOLINT(bugprone-empty-catch): VTK then finds them.
  {
  }
}

}

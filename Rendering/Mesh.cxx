#include "Mesh.h"

#include "Read/Geometry.h"

#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Drawing.h>

#include <algorithm>
#include <deque>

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

/// The device takes blocks in turn, and is waited for several times in each.
bool AreManyAndSmall(const std::vector<vtkPolyData*>& blocks)
{
  constexpr winnow::Id many = 16;
  constexpr winnow::Id fewPolygons = 65536;
  winnow::Id count = 0;
  winnow::Id polygons = 0;
  for (vtkPolyData* block : blocks)
  {
    const winnow::Id own = block ? block->GetNumberOfPolys() : 0;
    count += own > 0 ? 1 : 0;
    polygons += own;
  }
  return count >= many && polygons < count * fewPolygons;
}

void MeasureCellBounds(const std::vector<vtkPolyData*>& blocks, const Origins* origins)
{
  Contexts contexts(blocks);
  std::deque<Mesh> meshes;
  std::vector<winnow::Array> points;
  std::vector<winnow::CornerBox> boxes;
  for (vtkPolyData* poly : blocks)
  {
    Mesh& mesh = meshes.emplace_back(contexts, poly, origins);
    points.push_back(mesh.ReadForPoints(poly->GetPoints()->GetData()));
    boxes.push_back(mesh.IsOnDevice ? BoxOfCorners(*contexts.Device, points.back(), mesh.Polygons)
                                    : winnow::CornerBox{});
  }
  winnow::ForEachToTheEnd(static_cast<winnow::Id>(blocks.size()),
    [&](winnow::Id block)
    {
      if (!meshes[block].IsOnDevice)
      {
        winnow::Context host(winnow::Location::Host);
        boxes[block] = BoxOfCorners(host, points[block], meshes[block].Polygons);
      }
    });
  for (std::size_t block = 0; block < blocks.size(); ++block)
  {
    const auto& [low, high] = boxes[block];
    const double bounds[] = { low.X, high.X, low.Y, high.Y, low.Z, high.Z };
    if (std::all_of(bounds, bounds + 6, [](double bound) { return std::isfinite(bound); }))
    {
      KnownBounds::Set(blocks[block], bounds);
    }
  }
}

}

Contexts::Contexts(const std::vector<vtkPolyData*>& blocks)
{
  const bool hasGpu = winnow::IsCudaStarted() && winnow::WhyNoCuda().empty();
  if (this->Device.emplace(hasGpu ? winnow::Backend::CUDA : winnow::Backend::CPU)
        .SharesHostMemory())
  {
    this->Device.reset();
  }
  else if (AreManyAndSmall(blocks))
  {
    this->Device.reset();
    this->WhyOnHost = "the host is quicker for many small blocks";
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
    winnow::WithThreadLimit([&] { MeasureCellBounds(unknown, origins); });
  }
  catch (const std::exception&) // NOLINT(bugprone-empty-catch): VTK then finds them.
  {
  }
}

}

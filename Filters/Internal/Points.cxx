#include "Points.h"

#include "Arrays.h"
#include "Geometry.h"
#include "Run.h"

#include <winnow/HostParallel.h>
#include <winnow/StreamWriter.h>

#include <vtkAlgorithm.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkMatrix4x4.h>
#include <vtkPointSet.h>
#include <vtkPoints.h>
#include <vtkRectilinearGrid.h>

using winnow::HostBuffer;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// The coordinates of an image or a rectilinear grid.
class GridCoordinates
{
public:
  explicit GridCoordinates(vtkDataSet* grid)
    : Size(LatticeOf(grid).Dimensions)
  {
    auto* image = vtkImageData::SafeDownCast(grid);
    auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid);
    this->Turn = image && !image->GetDirectionMatrix()->IsIdentity()
      ? image->GetIndexToPhysicalMatrix()->GetData()
      : nullptr;
    for (int axis = 0; axis < 3; ++axis)
    {
      this->Axes[axis] =
        image ? this->ImageAxis(image, axis) : this->RectilinearAxis(rectilinear, axis);
    }
  }

  /// The points that `kept` has, or all if it is null.
  template <typename T>
  HostBuffer<T> Compute(const winnow::Selection* kept) const
  {
    const Id count = kept ? kept->Count() : this->Size[0] * this->Size[1] * this->Size[2];
    HostBuffer<T> points(3 * count);
    if (!kept)
    {
      winnow::ForEachSpan(count, winnow::LightGrain,
        [&](winnow::Span span)
        {
          Row row;
          for (Id id = span.Begin; id < span.End; ++id)
          {
            this->Write(id, row, &points[3 * id]);
          }
        });
      return points;
    }
    kept->ForEachBlock(
      [&](winnow::Span words, Id rank)
      {
        Row row;
        winnow::StreamWriter writer(&points[3 * rank], points.size() * sizeof(T));
        for (Id word = words.Begin; word < words.End; ++word)
        {
          T* const first = reinterpret_cast<T*>(writer.Room());
          T* next = first;
          kept->ForEachIn({ word, word + 1 },
            [&](Id id) { this->Write(id, row, std::exchange(next, next + 3)); });
          writer.Advance((next - first) * sizeof(T));
        }
      });
    return points;
  }

private:
  /// The row of the last point, which spares the next a division.
  struct Row
  {
    winnow::Span Ids;
    double Y = 0;
    double Z = 0;
  };

  template <typename T>
  void Write(Id id, Row& row, T* point) const
  {
    if (id >= row.Ids.End)
    {
      const Id index = id / this->Size[0];
      row = { { index * this->Size[0], (index + 1) * this->Size[0] },
        this->Axes[1][index % this->Size[1]], this->Axes[2][index / this->Size[1]] };
    }
    const double along[] = { this->Axes[0][id - row.Ids.Begin], row.Y, row.Z };
    if (!this->Turn)
    {
      std::transform(along, along + 3, point, [](double value) { return static_cast<T>(value); });
      return;
    }
    for (Id axis = 0; axis < 3; ++axis)
    {
      const double* turn = this->Turn + 4 * axis;
      point[axis] =
        static_cast<T>(turn[0] * along[0] + turn[1] * along[1] + turn[2] * along[2] + turn[3]);
    }
  }

  HostBuffer<double> ImageAxis(vtkImageData* image, int axis) const
  {
    HostBuffer<double> values(this->Size[axis]);
    const Id first = image->GetExtent()[Id{ 2 } * axis];
    const double origin = this->Turn ? 0 : image->GetOrigin()[axis];
    const double spacing = this->Turn ? 1 : image->GetSpacing()[axis];
    for (Id index = 0; index < values.size(); ++index)
    {
      values[index] = origin + spacing * static_cast<double>(first + index);
    }
    return values;
  }

  HostBuffer<double> RectilinearAxis(vtkRectilinearGrid* grid, int axis) const
  {
    vtkDataArray* arrays[] = { grid->GetXCoordinates(), grid->GetYCoordinates(),
      grid->GetZCoordinates() };
    if (!arrays[axis] || arrays[axis]->GetNumberOfTuples() < this->Size[axis])
    {
      throw winnow::InvalidInput(std::string("the ") + "xyz"[axis] +
        " coordinate array is shorter than its rectilinear grid");
    }
    winnow::ArrayView view = ViewArray(arrays[axis], this->Size[axis]);
    view.Columns.resize(1);
    return Convert<double>(view);
  }

  std::array<Id, 3> Size;
  /// For a turned image, its 4 x 4 matrix; Axes then hold indices.
  const double* Turn = nullptr;
  std::array<HostBuffer<double>, 3> Axes;
};

/// Null if the data set stores none.
vtkDataArray* StoredPoints(vtkDataSet* data)
{
  auto* pointSet = vtkPointSet::SafeDownCast(data);
  return pointSet && pointSet->GetPoints() ? pointSet->GetPoints()->GetData() : nullptr;
}

vtkSmartPointer<vtkDataArray> AsType(const winnow::ArrayView& view, int type)
{
  return type == VTK_DOUBLE ? Adopt(Convert<double>(view), "Points", 3)
                            : Adopt(Convert<float>(view), "Points", 3);
}

vtkSmartPointer<vtkDataArray> PickCoordinates(
  BlockRun& block, const Picks& picks, int precision, HostBuffer<char> gathered)
{
  const int type = precision == vtkAlgorithm::DOUBLE_PRECISION ? VTK_DOUBLE : VTK_FLOAT;
  if (picks.Count == 0)
  {
    return AsType(winnow::InterleavedView<float>(nullptr, 0, 3), type);
  }
  if (vtkDataArray* stored = StoredPoints(block.Input))
  {
    vtkSmartPointer<vtkDataArray> picked =
      vtkDataArray::SafeDownCast(CarryArray(block, stored, picks, std::move(gathered)));
    return precision == vtkAlgorithm::DEFAULT_PRECISION || picked->GetDataType() == type
      ? picked
      : AsType(ViewArray(picked, picks.Count), type);
  }
  if (picks.Means)
  {
    const HostBuffer<char> means = picks.Gather(ViewPoints(block.Reader));
    return AsType(
      winnow::InterleavedView(reinterpret_cast<const double*>(means.data()), picks.Count, 3), type);
  }
  const GridCoordinates grid(block.Input);
  return type == VTK_DOUBLE ? Adopt(grid.Compute<double>(picks.Kept), "Points", 3)
                            : Adopt(grid.Compute<float>(picks.Kept), "Points", 3);
}

}

winnow::ArrayView ViewPoints(BlockReader& reader)
{
  vtkDataSet* data = reader.GetDataSet();
  if (data->GetNumberOfPoints() == 0)
  {
    return winnow::InterleavedView<float>(nullptr, 0, 3);
  }
  if (vtkDataArray* stored = StoredPoints(data))
  {
    return reader.View(stored, data->GetNumberOfPoints());
  }
  winnow::ArrayView view = OwningView(GridCoordinates(data).Compute<double>(nullptr), 3);
  view.Home = reader.HomeOf(data, MeshPoints);
  return view;
}

vtkSmartPointer<vtkPoints> PickPoints(
  BlockRun& block, const Picks& picks, int precision, HostBuffer<char> gathered)
{
  auto points = vtkSmartPointer<vtkPoints>::New();
  const vtkSmartPointer<vtkDataArray> coordinates =
    PickCoordinates(block, picks, precision, std::move(gathered));
  // SetData would give a name to an unnamed array, and this one may be the input's.
  if (coordinates == StoredPoints(block.Input))
  {
    return vtkPointSet::SafeDownCast(block.Input)->GetPoints();
  }
  points->SetData(coordinates);
  return points;
}

}

// Takes the volume, its three spacings, and optionally the level. Gives the vertices and the faces.
#include "Call.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Cut.h>
#include <winnow/operations/Histogram.h>

#include <cmath>

using winnow::Array, winnow::Id, winnow::InvalidInput, winnow::ValueType;

namespace vtkwinnow
{

void MarchingCubes(ArrayCall& call)
{
  const winnow::Tensor& volume = call.Arrays.at(0).value();
  const std::vector<Id>& shape = volume.Shape;
  if (shape.size() != 3 || *std::min_element(shape.begin(), shape.end()) < 2)
  {
    throw InvalidInput(
      "volume must have three axes of 2 or more, not the shape " + DescribeShape(volume));
  }
  // A lattice's first axis varies fastest, and an array's last. This mirrors the triangles too, so
  // they face the higher values, as scikit-image's do.
  winnow::LatticePoints points{ {}, { { 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0 } } };
  for (std::size_t axis = 0; axis < 3; ++axis)
  {
    const double spacing = call.Numbers.at(axis);
    if (spacing <= 0 || !std::isfinite(spacing))
    {
      throw InvalidInput("spacing must be finite and positive");
    }
    Array& places = points.Axes[2 - axis] = Array::Allocate(ValueType::Float64, shape[axis]);
    for (Id index = 0; index < shape[axis]; ++index)
    {
      places.Data<double>()[index] = static_cast<double>(index) * spacing;
    }
  }
  winnow::CutMesh mesh;
  mesh.Cells = winnow::CellSet::Of(winnow::LatticeCells{ { shape[2], shape[1], shape[0] } });
  mesh.Lattice = points;
  mesh.PointType = points.NarrowestType();
  mesh.WantCells = false;
  const Array values = call.Read(volume);

  call.Do({ winnow::Job::ThresholdLattice, values.Tuples },
    [&](winnow::Context& context)
    {
      winnow::ContourJob job{ mesh, { Upload(context, values) }, {} };
      job.Rims.emplace();
      job.Levels.assign(call.Numbers.begin() + 3, call.Numbers.end());
      if (job.Levels.empty())
      {
        winnow::SampleSet samples;
        samples.Values = job.Of.Values;
        const winnow::Interval range = FindRange(context, samples, false);
        job.Levels = { range.IsEmpty() ? 0 : range.Lower / 2 + range.Upper / 2 };
      }
      const winnow::Cut cut = Contour(context, job);
      const Array& ids = cut.NewCells.Corners.Ids;
      const bool narrows = ids.Type != ValueType::Int32 && cut.Points.Tuples <= INT32_MAX;
      call.Give(context, cut.Points);
      call.Give(context, narrows ? CastValues(context, ids, ValueType::Int32) : ids,
        { cut.NewCells.Count(), 3 });
    });
}

}

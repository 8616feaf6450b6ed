// Takes the vertices, optional faces, and the tolerance. Gives the vertices, each old one's new
// index, and any faces.
#include "Call.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

using winnow::Array, winnow::Id, winnow::InvalidInput, winnow::Tensor;

namespace vtkwinnow
{

void MergeVertices(ArrayCall& call)
{
  const Tensor& vertices = call.Arrays.at(0).value();
  const std::optional<Tensor>& faces = call.Arrays.at(1);
  if (vertices.Shape.size() != 2 || vertices.Shape[1] != 3)
  {
    throw InvalidInput("vertices must have the shape (N, 3), not " + DescribeShape(vertices));
  }
  if (faces && (IsFloatingPoint(faces->Type) || faces->Stored != Tensor::Coding::Plain))
  {
    throw InvalidInput("faces must hold integers");
  }
  winnow::MergeJob job{ call.Read(vertices, 3), winnow::CellSet::OfPoints(vertices.Shape[0]), {} };
  job.Options.Tolerance = call.Numbers.at(0);
  job.Options.RemoveUnused = false;
  job.WantIds = true;
  const Array corners = faces ? call.Read(*faces) : Array{};

  call.Do({ winnow::Job::Merge, job.Points.Tuples },
    [&](winnow::Context& context)
    {
      const winnow::Merged merged = Merge(context, job);
      call.Give(context,
        merged.Coordinates ? merged.Coordinates : Take(context, job.Points, merged.Points));
      call.Give(context, CastValues(context, merged.Ids, winnow::ValueType::Int64));
      if (faces)
      {
        Array ids = Upload(context, corners);
        ids = ids.IsPacked() ? ids : Gather(context, ids, winnow::GatherMap::Identity(ids.Tuples));
        call.Give(context, LookUpIds(context, ids, merged.Ids), faces->Shape);
      }
    });
}

}

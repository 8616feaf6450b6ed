// Contours, and carrying the result of any cut along.
#include "Prepare.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

namespace winnow
{

Cut Contour(Context& context, const ContourJob& job)
{
  CutPass pass = BeginPass(context, job.Mesh);
  pass.Of = UploadField(context, job.Mesh, job.Of);
  pass.Levels = LevelsOf(job);
  pass.FacesUp = job.FacesUp;
  pass.Extra = UploadFacets(context, job.Rims ? *job.Rims : FindRims(context, job, pass).Missed);
  Cut cut = RunPass(context, pass, job.Mesh.PointType);
  cut.Normals = job.WantNormals ? NormalsOf(context, cut) : Array{};
  return cut;
}

Cut Download(Context& context, Cut cut)
{
  const IdLists corners = DownloadNarrow(context, std::exchange(cut.NewCells.Corners, {}));
  cut.NewCells = Download(context, cut.NewCells);
  cut.NewCells.Corners = corners;
  cut.Cells = Download(context, cut.Cells);
  cut.Points = Download(context, cut.Points);
  cut.Normals = Download(context, cut.Normals);
  for (BlendMap& map : cut.Blends)
  {
    map = { Download(context, map.Kept), Download(context, map.Ends),
      Download(context, map.Weights), DownloadNarrow(context, map.Means) };
  }
  return cut;
}

Array Blend(Context& context, Array array, const std::vector<BlendMap>& maps)
{
  // Between two maps, integers wait as doubles if those hold them, to be rounded just once.
  const ValueType type = array.Type;
  const bool widens = type < ValueType::Int64;
  for (const BlendMap& map : maps)
  {
    array = BlendOnce(
      context, array, map, widens && &map != &maps.back() ? ValueType::Float64 : type, false);
  }
  return array;
}

GatherMap NearestOf(const std::vector<BlendMap>& maps)
{
  Context host(Location::Host);
  Array ids;
  for (const BlendMap& map : maps)
  {
    const Array kept = SourceIds(host, map.Kept);
    const Array nearest = Array::Allocate(ValueType::Int64, map.Count());
    const Id sources = map.Kept.SourceCount;
    ForEachIndex(map.Count(),
      [&](Id point)
      {
        // As a member of a mean is numbered. A mean goes by its first.
        Id id = point < kept.Tuples ? kept.IdAt(point) : sources + point - kept.Tuples;
        if (const Id mean = id - sources - map.Weights.Tuples; mean >= 0)
        {
          id = map.Means.Ids.IdAt(map.Means.OffsetOf(mean));
        }
        if (const Id edge = id - sources; edge >= 0)
        {
          id = map.Ends.IdAt(2 * edge + (map.Weights.Get<double>(edge) < 0.5 ? 0 : 1));
        }
        nearest.Data<Id>()[point] = ids ? ids.IdAt(id) : id;
      });
    ids = nearest;
  }
  return GatherMap::Of(ids, maps.front().Kept.SourceCount);
}

}

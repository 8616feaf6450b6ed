// The surface of a band: its two contours, and what it has of the mesh's outside.
#include "Prepare.h"

#include <winnow/Transfer.h>

namespace winnow
{
namespace
{

CutPass BeginSurface(Context& context, const ClipJob& job)
{
  if (job.Bands.size() != 1 || job.Others)
  {
    throw InvalidInput("the surface of a clip takes one band, and no other test");
  }
  const auto& [field, bounds] = job.Bands.front();
  CutPass pass = BeginPass(context, job.Mesh);
  pass.Of = UploadField(context, job.Mesh, field);
  pass.Levels = { LevelOf(job.Mesh, field, bounds.Lower),
    LevelOf(job.Mesh, field, bounds.Upper, true) };
  if (bounds.Lower > bounds.Upper)
  {
    pass.Levels = { Level{ -HUGE_VAL }, Level{ -HUGE_VAL } };
  }
  return pass;
}

}

Array FindFlatCells(Context& context, const ClipJob& job)
{
  CutPass pass = BeginSurface(context, job);
  const Id count = job.Mesh.Cells.Count();
  Array flat;
  for (const Level& level : std::exchange(pass.Levels, {}))
  {
    pass.Levels = { level };
    pass.Stages = level.IsStrict ? 1 << 0 : 1 << 1;
    const bool isOpen = level.Value == (level.IsStrict ? HUGE_VAL : -HUGE_VAL);
    if (const Array own = isOpen ? Array{} : FlagFlatCells(context, pass))
    {
      flat = CombineFlags(context, count, Logic::Either, own, flat);
    }
  }
  return flat && Compact(context, flat, count).Count > 0 ? flat : Array{};
}

Cut ClipSurface(Context& context, const ClipJob& job, const Facets& outside,
  const std::optional<FlatParts>& flats)
{
  CutPass pass = BeginSurface(context, job);
  pass.Gives = CutPass::Result::Surface;
  pass.Stages = job.Invert ? 1 << 0 | 1 << 2 : 1 << 1;
  pass.Extra = UploadFacets(context, outside);
  if (flats)
  {
    pass.Flats = { Upload(context, flats->Cells), UploadFacets(context, flats->Outside) };
  }
  return RunPass(context, pass, job.Mesh.PointType);
}

}

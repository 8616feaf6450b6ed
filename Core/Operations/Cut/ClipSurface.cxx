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
  const CutPass band = BeginSurface(context, job);
  const CellSet& cells = band.Mesh.Cells;
  const auto any = [&](const Array& flags, Id count)
  { return flags && Compact(context, flags, count).Count > 0; };
  Array flat;
  for (const Level& level : band.Levels)
  {
    // Nothing is beyond an open end.
    if (level.Value == (level.IsStrict ? HUGE_VAL : -HUGE_VAL))
    {
      continue;
    }
    const Array points = FlagWithin(
      context, band.Mesh, band.Of, { level.Value - level.Slack, level.Value + level.Slack });
    if (any(points, cells.PointCount()))
    {
      CutPass pass = band;
      pass.Levels = { level };
      pass.Stages = level.IsStrict ? 1 << 0 : 1 << 1;
      pass.Present = FlagMixedCells(context, cells, points, 3);
      if (band.Present)
      {
        pass.Present =
          CombineFlags(context, cells.Count(), Logic::Both, pass.Present, band.Present);
      }
      flat =
        CombineFlags(context, cells.Count(), Logic::Either, FlagFlatCells(context, pass), flat);
    }
  }
  return any(flat, cells.Count()) ? flat : Array{};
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

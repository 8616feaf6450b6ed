#include "Prepare.h"

#include "Mesh/Vectors.h"

#include <winnow/Transfer.h>

#include <limits>

namespace winnow
{

bool AlwaysHolds(const Rule& rule)
{
  return rule.Is == Rule::Kind::AllOf &&
    std::all_of(rule.Parts.begin(), rule.Parts.end(), AlwaysHolds);
}

void CheckField(const CutMesh& mesh, const Field& field)
{
  if (field.Values)
  {
    RequireShape(field.Values, mesh.Cells.PointCount(),
      field.Magnitude ? field.Values.Components : 1, "the array to cut by");
    return;
  }
  const Shape& shape = field.Distance;
  if (!std::isfinite(Length(shape.Centre) + Length(shape.Axis) + shape.Radius))
  {
    throw InvalidInput("the place or the size of the shape to cut by is not finite");
  }
}

Level LevelOf(const CutMesh& mesh, const Field& field, double value, bool isStrict)
{
  if (std::isnan(value))
  {
    throw InvalidInput("a value to cut at is NaN");
  }
  if (field.Values || !mesh.Lattice || mesh.Cells.PointCount() == 0)
  {
    return { value, isStrict };
  }
  const bool isPlane = field.Distance.Is == Shape::Kind::Plane && !field.Distance.IsTurned;
  const Position along = isPlane ? field.Distance.Axis : Position{ 1, 1, 1 };
  double reach = 0;
  for (const Id point : { Id{ 0 }, mesh.Cells.PointCount() - 1 })
  {
    const Position at = mesh.Lattice->At(point);
    reach += std::fabs(at.X * along.X) + std::fabs(at.Y * along.Y) + std::fabs(at.Z * along.Z);
  }
  return { value, isStrict,
    std::isfinite(reach) ? 2 * std::numeric_limits<double>::epsilon() * reach : 0 };
}

std::vector<Level> LevelsOf(const ContourJob& job)
{
  std::vector<Level> levels;
  for (auto value = job.Levels.begin(); value != job.Levels.end(); ++value)
  {
    if (std::find(job.Levels.begin(), value, *value) == value)
    {
      levels.push_back(LevelOf(job.Mesh, job.Of, *value));
    }
  }
  return levels;
}

CutMesh WithPointsOn(Context& context, CutMesh mesh)
{
  if (!mesh.Lattice)
  {
    RequireShape(mesh.Points, mesh.Cells.PointCount(), 3, "the array of points");
    mesh.Points = Upload(context, mesh.Points);
    return mesh;
  }
  for (Array& axis : mesh.Lattice->Axes)
  {
    axis = Upload(context, axis);
  }
  return mesh;
}

CutPass BeginPass(Context& context, const CutMesh& mesh)
{
  CellSet typed = mesh.Cells;
  typed.Types = Download(context, typed.Types);
  CutPass pass{ WithPointsOn(context, mesh), {}, DistinctTypes(typed) };
  if (pass.Types.empty())
  {
    pass.Types = { CellType::Empty };
  }
  pass.Mesh.Cells = Upload(context, mesh.Cells);
  if (!AlwaysHolds(mesh.Present))
  {
    pass.Present = SelectCells(context, pass.Mesh.Cells, mesh.Present);
  }
  return pass;
}

Field UploadField(Context& context, const CutMesh& mesh, Field field)
{
  CheckField(mesh, field);
  field.Values = Upload(context, field.Values);
  return field;
}

Facets UploadFacets(Context& context, const Facets& facets)
{
  return facets.Sources.Tuples > 0
    ? Facets{ Upload(context, facets.Cells), Upload(context, facets.Sources) }
    : Facets{};
}

Cut RunPass(Context& context, const CutPass& pass, ValueType pointType, Array* stages)
{
  Cut cut = CutOnce(context, pass, stages);
  cut.Points = BlendPoints(context, pass.Mesh, cut.Blends.front(), pointType);
  return cut;
}

}

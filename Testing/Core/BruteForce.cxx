#include "BruteForce.h"

namespace winnow::test
{
namespace
{

ExpectedMesh KeepPoints(const std::vector<bool>& stays)
{
  ExpectedMesh mesh;
  for (Id point = 0; point < static_cast<Id>(stays.size()); ++point)
  {
    mesh.NewIds.push_back(stays[point] ? static_cast<Id>(mesh.Points.size()) : -1);
    if (stays[point])
    {
      mesh.Points.push_back(point);
    }
  }
  return mesh;
}

}

Lists Renumbered(Lists lists, const Ids& newIds)
{
  for (Ids& list : lists)
  {
    list = Picked(newIds, list);
  }
  return lists;
}

ExpectedMesh ThresholdByLoop(
  const Lists& corners, Id pointCount, bool allCorners, const std::function<bool(Id)>& pointPasses)
{
  Ids cells;
  std::vector<bool> used(pointCount, false);
  for (Id cell = 0; cell < static_cast<Id>(corners.size()); ++cell)
  {
    const Ids& points = corners[cell];
    const Id passing = std::count_if(points.begin(), points.end(), pointPasses);
    if (passing > 0 && (!allCorners || passing == static_cast<Id>(points.size())))
    {
      cells.push_back(cell);
      for (const Id point : points)
      {
        used[point] = true;
      }
    }
  }
  ExpectedMesh mesh = KeepPoints(used);
  mesh.Cells = cells;
  mesh.Corners = Renumbered(Picked(corners, cells), mesh.NewIds);
  return mesh;
}

Ids SurvivorsByLoop(const std::vector<float>& coordinates, double tolerance)
{
  const auto count = static_cast<Id>(coordinates.size()) / 3;
  // Pointers keep the inner loop quick without optimisation.
  const float* const first = coordinates.data();
  Ids survivors(count);
  Ids earlier;
  for (Id point = 0; point < count; ++point)
  {
    earlier.push_back(point);
    const Id* other = earlier.data();
    for (; *other != point; ++other)
    {
      const double x = first[3 * point] - first[3 * *other];
      const double y = first[3 * point + 1] - first[3 * *other + 1];
      const double z = first[3 * point + 2] - first[3 * *other + 2];
      if (x * x + y * y + z * z <= tolerance * tolerance)
      {
        break;
      }
    }
    survivors[point] = *other;
    if (*other != point)
    {
      earlier.pop_back();
    }
  }
  return survivors;
}

ExpectedMesh MergeByLoop(const Lists& corners, const Ids& survivors, bool removeUnused)
{
  std::vector<bool> stays(survivors.size(), false);
  for (const Ids& points : removeUnused ? corners : Lists{ survivors })
  {
    for (const Id point : points)
    {
      stays[survivors[point]] = true;
    }
  }
  ExpectedMesh mesh = KeepPoints(stays);
  mesh.Cells = Tabulate(static_cast<Id>(corners.size()), [](Id cell) { return cell; });
  mesh.NewIds = Picked(mesh.NewIds, survivors);
  mesh.Corners = Renumbered(corners, mesh.NewIds);
  return mesh;
}

}

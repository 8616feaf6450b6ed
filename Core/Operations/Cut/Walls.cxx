// The surface of cut cells has walls where the mesh goes on in another piece.
#include <winnow/Transfer.h>
#include <winnow/operations/Cut.h>

#include <map>
#include <set>

namespace winnow
{
namespace
{

using PointSet = std::set<Id>;

/// For each cell, the points of each of its faces.
std::multimap<Id, PointSet> ByCell(const Facets& facets)
{
  std::multimap<Id, PointSet> found;
  const IdLists& corners = facets.Cells.Corners;
  for (Id facet = 0; facet < corners.Count; ++facet)
  {
    PointSet& points = found.emplace(facets.Sources.IdAt(facet), PointSet{})->second;
    for (Id entry = corners.OffsetOf(facet); entry < corners.OffsetOf(facet + 1); ++entry)
    {
      points.insert(corners.Ids.IdAt(entry));
    }
  }
  return found;
}

template <typename Test>
bool AnyOfCell(const std::multimap<Id, PointSet>& faces, Id cell, const Test& test)
{
  const auto [first, last] = faces.equal_range(cell);
  return std::any_of(first, last, [&](const auto& face) { return test(face.second); });
}

}

GatherMap FacesOffWalls(const Cut& surface, const Facets& ofPiece, const Facets& ofWhole)
{
  Context host(Location::Host);
  std::vector<Array> kept;
  kept.reserve(surface.Blends.size());
  for (const BlendMap& map : surface.Blends)
  {
    kept.push_back(SourceIds(host, map.Kept));
  }
  // Whether a point, after so many maps, is made from the wall's points alone. A mean never is.
  const std::function<bool(std::size_t, Id, const PointSet&)> isOn =
    [&](std::size_t maps, Id point, const PointSet& wall)
  {
    if (maps-- == 0)
    {
      return wall.count(point) > 0;
    }
    const BlendMap& map = surface.Blends[maps];
    const Id edge = point - map.Kept.Count;
    return edge < 0 ? isOn(maps, kept[maps].IdAt(point), wall)
                    : edge < map.Weights.Tuples && isOn(maps, map.Ends.IdAt(2 * edge), wall) &&
        isOn(maps, map.Ends.IdAt(2 * edge + 1), wall);
  };

  const auto own = ByCell(ofPiece);
  const auto outer = ByCell(ofWhole);
  const IdLists& corners = surface.NewCells.Corners;
  Array ids = Array::Allocate(ValueType::Int64, corners.Count);
  ids.Tuples = 0;
  for (Id face = 0; face < corners.Count; ++face)
  {
    const Id cell = surface.Cells.Ids.IdAt(face);
    const auto holds = [&](const PointSet& wall)
    {
      for (Id entry = corners.OffsetOf(face); entry < corners.OffsetOf(face + 1); ++entry)
      {
        if (!isOn(kept.size(), corners.Ids.IdAt(entry), wall))
        {
          return false;
        }
      }
      return true;
    };
    if (!AnyOfCell(own, cell, holds) || AnyOfCell(outer, cell, holds))
    {
      ids.Data<Id>()[ids.Tuples++] = face;
    }
  }
  return GatherMap::Of(ids, corners.Count);
}

}

// Files do not always wind a polyhedron's faces alike. Two that share an edge must pass it in
// opposite directions, so one face decides for all that it reaches.
#include "../Runtime/Hash.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Measure.h>

#include <atomic>

namespace winnow
{
namespace
{

/// Calls visit(entry in FacesOfCells, from, to).
template <typename Visit>
void ForEachSide(const Polyhedra& faces, Id cell, const Visit& visit)
{
  const auto& [ofCells, points] = faces;
  for (Id entry = ofCells.OffsetOf(cell); entry < ofCells.OffsetOf(cell + 1); ++entry)
  {
    const Id face = ofCells.Ids.IdAt(entry);
    const Span corners{ points.OffsetOf(face), points.OffsetOf(face + 1) };
    for (Id corner = corners.Begin; corner < corners.End; ++corner)
    {
      visit(entry, points.Ids.IdAt(corner),
        points.Ids.IdAt(corner + 1 < corners.End ? corner + 1 : corners.Begin));
    }
  }
}

/// Each edge is then passed as often one way as the other, so their hashes cancel.
bool WindsAlike(const Polyhedra& faces, Id cell)
{
  const auto hash = [](Id from, Id to) { return Mix(Mix(Mix(1, from), to), 0); };
  Word sum = 0;
  ForEachSide(faces, cell, [&](Id, Id from, Id to) { sum += hash(from, to) - hash(to, from); });
  return sum == 0;
}

/// The cell must have faces of its own, in order, with 64-bit ids.
void TurnFaces(const Polyhedra& faces, Id cell)
{
  const Id first = faces.FacesOfCells.OffsetOf(cell);
  // The two ends, the face, and whether it passes the edge upwards.
  std::vector<std::array<Id, 4>> sides;
  ForEachSide(faces, cell,
    [&](Id entry, Id from, Id to)
    {
      if (from != to)
      {
        sides.push_back({ std::min(from, to), std::max(from, to), entry - first, from < to });
      }
    });
  std::sort(sides.begin(), sides.end());
  const Id count = faces.FacesOfCells.OffsetOf(cell + 1) - first;
  std::vector<std::vector<std::pair<Id, bool>>> neighbours(count);
  const auto isSameEdge = [&](std::size_t a, std::size_t b)
  {
    return a < sides.size() && b < sides.size() && sides[a][0] == sides[b][0] &&
      sides[a][1] == sides[b][1];
  };
  for (std::size_t side = 0; side < sides.size(); ++side)
  {
    // An edge of more than two faces says nothing.
    if (isSameEdge(side, side + 1) && !isSameEdge(side, side + 2) && !isSameEdge(side, side - 1))
    {
      const bool disagree = sides[side][3] == sides[side + 1][3];
      neighbours[sides[side][2]].emplace_back(sides[side + 1][2], disagree);
      neighbours[sides[side + 1][2]].emplace_back(sides[side][2], disagree);
    }
  }

  std::vector<bool> isSettled(count);
  std::vector<std::pair<Id, bool>> pending;
  for (Id seed = count - 1; seed >= 0; --seed)
  {
    pending.emplace_back(seed, false);
  }
  Id* ids = faces.PointsOfFaces.Ids.Data<Id>();
  while (!pending.empty())
  {
    const auto [face, turns] = pending.back();
    pending.pop_back();
    if (isSettled[face])
    {
      continue;
    }
    isSettled[face] = true;
    if (turns)
    {
      std::reverse(ids + faces.PointsOfFaces.OffsetOf(first + face),
        ids + faces.PointsOfFaces.OffsetOf(first + face + 1));
    }
    for (const auto& [other, disagree] : neighbours[face])
    {
      pending.emplace_back(other, turns != disagree);
    }
  }
}

}

CellSet OrientFaces(CellSet cells)
{
  if (!cells.Faces)
  {
    return cells;
  }
  const Polyhedra given{ CheckOffsets(cells.Faces->FacesOfCells),
    CheckOffsets(cells.Faces->PointsOfFaces) };
  CheckIds(given.FacesOfCells, "face");
  std::atomic<bool> allDo{ true };
  ForEachIndex(cells.Count(),
    [&](Id cell) { allDo && !WindsAlike(given, cell) ? allDo.store(false) : void(); });
  if (allDo)
  {
    return cells;
  }
  Context host(Location::Host);
  Polyhedra turned =
    GatherFaces(host, given, GatherMap::Identity(cells.Count()), Sequence(cells.PointCount(), 1));
  ForEachIndex(
    cells.Count(), [&](Id cell) { WindsAlike(turned, cell) ? void() : TurnFaces(turned, cell); });
  cells.Faces = std::move(turned);
  return cells;
}

}

// Files do not always wind a polyhedron's faces alike. Two that share an edge must pass it in
// opposite directions, so one face decides for all that it reaches, and the volume for them all.
#include "Runtime/Hash.h"
#include "Vectors.h"

#include <winnow/ArrayPortal.h>
#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Measure.h>

#include <atomic>
#include <tuple>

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
bool WindsAlike(const IdListPortal& ofCells, const IdListPortal& points, Id cell)
{
  const auto hashAt = [&](Id entry) { return Mix(Mix(1, points.Ids.Get(entry)), 0); };
  Word sum = 0;
  for (Span entries = ofCells.Entries(cell); entries.Begin < entries.End; ++entries.Begin)
  {
    const Span corners = points.Entries(ofCells.Ids.Get(entries.Begin));
    Word from = corners.Size() > 0 ? hashAt(corners.End - 1) : 0;
    for (Id corner = corners.Begin; corner < corners.End; ++corner)
    {
      const Word to = hashAt(corner);
      sum += from * (to >> 32) - to * (from >> 32);
      from = to;
    }
  }
  return sum == 0;
}

/// A face's side, seen from one of its two ends.
struct Spoke
{
  std::array<double, 3> From;
  std::array<double, 3> To;
  Id Face;
  /// Whether the face passes it in this direction.
  bool Leaves;
  Position Direction;
};

/// By position, since faces need not share their ids. Those from one place come together.
std::vector<Spoke> ListSpokes(const Polyhedra& faces, const ArrayPortal& points, Id cell)
{
  std::vector<Spoke> spokes;
  ForEachSide(faces, cell,
    [&, first = faces.FacesOfCells.OffsetOf(cell)](Id entry, Id from, Id to)
    {
      const Position a = points.AsPosition(from);
      const Position b = points.AsPosition(to);
      if (const double length = Length(b - a); length > 0 && std::isfinite(length))
      {
        const Position along = 1 / length * (b - a);
        spokes.push_back({ { a.X, a.Y, a.Z }, { b.X, b.Y, b.Z }, entry - first, true, along });
        spokes.push_back(
          { { b.X, b.Y, b.Z }, { a.X, a.Y, a.Z }, entry - first, false, -1 * along });
      }
    });
  std::sort(spokes.begin(), spokes.end(), [](const Spoke& a, const Spoke& b)
    { return std::tie(a.From, a.To, a.Face) < std::tie(b.From, b.To, b.Face); });
  return spokes;
}

/// Calls link(a, b) for the spokes from one place that lie on one edge. Where only one of two faces
/// has nodes in their edge, the spokes end apart, but each has the other's direction.
template <typename Link>
void PairSpokes(const Spoke* begin, const Spoke* end, const Link& link)
{
  std::vector<const Spoke*> single;
  while (begin != end)
  {
    const Spoke* next =
      std::find_if(begin, end, [&](const Spoke& other) { return other.To != begin->To; });
    // An edge of more than two faces says nothing.
    if (next - begin == 2)
    {
      link(begin[0], begin[1]);
    }
    else if (next - begin == 1)
    {
      single.push_back(begin);
    }
    begin = next;
  }
  const auto closestTo = [&](const Spoke* spoke)
  {
    const Spoke* closest = nullptr;
    // The nodes may lie well off the straight edge.
    double best = 0.7;
    for (const Spoke* other : single)
    {
      if (const double cosine = Dot(spoke->Direction, other->Direction);
        other->Face != spoke->Face && cosine > best)
      {
        best = cosine;
        closest = other;
      }
    }
    return closest;
  };
  for (const Spoke* spoke : single)
  {
    if (const Spoke* other = closestTo(spoke); other && closestTo(other) == spoke)
    {
      link(*spoke, *other);
    }
  }
}

/// Six times the volume, which is negative if the faces wind inward.
double SignedSize(const Polyhedra& faces, const ArrayPortal& points, Id cell)
{
  const IdLists& ofCells = faces.FacesOfCells;
  const IdLists& ofFaces = faces.PointsOfFaces;
  std::optional<Position> origin;
  double size = 0;
  ForEachSide(faces, cell,
    [&](Id entry, Id from, Id to)
    {
      const Position apex =
        points.AsPosition(ofFaces.Ids.IdAt(ofFaces.OffsetOf(ofCells.Ids.IdAt(entry))));
      origin = origin.value_or(apex);
      size +=
        Dot(apex - *origin, Cross(points.AsPosition(from) - apex, points.AsPosition(to) - apex));
    });
  return size;
}

/// The cell must have faces of its own, in order, with 64-bit ids.
void TurnFaces(const Polyhedra& faces, const ArrayPortal& points, Id cell)
{
  const Id first = faces.FacesOfCells.OffsetOf(cell);
  const Id count = faces.FacesOfCells.OffsetOf(cell + 1) - first;
  std::vector<std::vector<std::pair<Id, bool>>> neighbours(count);
  const std::vector<Spoke> spokes = ListSpokes(faces, points, cell);
  for (const Spoke *begin = spokes.data(), *end = begin + spokes.size(); begin != end;)
  {
    const Spoke* next =
      std::find_if(begin, end, [&](const Spoke& other) { return other.From != begin->From; });
    PairSpokes(begin, next,
      [&](const Spoke& a, const Spoke& b)
      {
        neighbours[a.Face].emplace_back(b.Face, a.Leaves == b.Leaves);
        neighbours[b.Face].emplace_back(a.Face, a.Leaves == b.Leaves);
      });
    begin = next;
  }

  std::vector<bool> isSettled(count);
  std::vector<std::pair<Id, bool>> pending;
  for (Id seed = count - 1; seed >= 0; --seed)
  {
    pending.emplace_back(seed, false);
  }
  const auto turn = [&, ids = faces.PointsOfFaces.Ids.Data<Id>()](Id face)
  {
    std::reverse(ids + faces.PointsOfFaces.OffsetOf(first + face),
      ids + faces.PointsOfFaces.OffsetOf(first + face + 1));
  };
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
      turn(face);
    }
    for (const auto& [other, disagree] : neighbours[face])
    {
      pending.emplace_back(other, turns != disagree);
    }
  }
  for (Id face = SignedSize(faces, points, cell) < 0 ? 0 : count; face < count; ++face)
  {
    turn(face);
  }
}

}

CellSet OrientFaces(CellSet cells, const Array& points)
{
  if (!cells.Faces)
  {
    return cells;
  }
  const Polyhedra given{ CheckOffsets(cells.Faces->FacesOfCells),
    CheckOffsets(cells.Faces->PointsOfFaces) };
  CheckIds(given.FacesOfCells, "face");
  Context host(Location::Host);
  const IdListPortal ofCells(host, given.FacesOfCells);
  const IdListPortal ofFaces(host, given.PointsOfFaces);
  std::atomic<bool> allDo{ true };
  ForEachIndex(cells.Count(),
    [&](Id cell)
    {
      if (allDo && !WindsAlike(ofCells, ofFaces, cell))
      {
        allDo = false;
      }
    });
  if (allDo)
  {
    return cells;
  }
  CheckIds(given.PointsOfFaces);
  const ArrayPortal positions(host, points);
  Polyhedra turned =
    GatherFaces(host, given, GatherMap::Identity(cells.Count()), Sequence(cells.PointCount(), 1));
  ForEachIndex(cells.Count(),
    [&](Id cell)
    {
      if (!WindsAlike(ofCells, ofFaces, cell))
      {
        TurnFaces(turned, positions, cell);
      }
    });
  cells.Faces = std::move(turned);
  return cells;
}

}

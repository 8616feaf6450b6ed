// Pieces first tell each other their extents, or their ranges of ids. Only the points in an overlap
// are then claimed, each at a rank that its id picks, so no rank sees more than its share.
#include <winnow/Cache.h>
#include <winnow/HostParallel.h>
#include <winnow/operations/Distributed.h>

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

namespace winnow
{
namespace
{

/// Inclusive, along three axes. A range of ids uses the first alone.
struct IndexBox
{
  std::array<Id, 3> Low;
  std::array<Id, 3> High;

  std::optional<IndexBox> Overlap(const IndexBox& other) const
  {
    IndexBox both{};
    for (int axis = 0; axis < 3; ++axis)
    {
      both.Low[axis] = std::max(this->Low[axis], other.Low[axis]);
      both.High[axis] = std::min(this->High[axis], other.High[axis]);
      if (both.Low[axis] > both.High[axis])
      {
        return std::nullopt;
      }
    }
    return both;
  }
};

struct Piece
{
  int Mesh;
  int Rank;
  int Block;
  bool IsLattice;
  IndexBox Bounds;
};

struct Claim
{
  int Mesh;
  /// Its index among the pieces of all ranks.
  int Claimant;
  /// A global id; or an index in the lattice, hashed with the position, since unrelated grids may
  /// well have the same extent.
  std::array<Id, 2> Name;
  Id Point;

  bool IsSamePoint(const Claim& other) const
  {
    return this->Mesh == other.Mesh && this->Name == other.Name;
  }
  bool operator<(const Claim& other) const
  {
    return std::tie(this->Mesh, this->Name[0], this->Name[1], this->Claimant) <
      std::tie(other.Mesh, other.Name[0], other.Name[1], other.Claimant);
  }
};

IndexBox BoundsOf(const PointsOfPiece& points)
{
  if (const auto& extent = points.Extent)
  {
    return { { (*extent)[0], (*extent)[2], (*extent)[4] },
      { (*extent)[1], (*extent)[3], (*extent)[5] } };
  }
  const Id* ids = points.GlobalIds.Data<Id>();
  const auto [least, most] = std::minmax_element(ids, ids + points.Count);
  return { { std::max<Id>(*least, 0), 0, 0 }, { *most, 0, 0 } };
}

using Visit = std::function<void(Id point, std::array<Id, 2> name)>;

void VisitLattice(const PointsOfPiece& points, const IndexBox& own,
  const std::vector<IndexBox>& overlaps, const Visit& visit)
{
  const Id size[] = { own.High[0] - own.Low[0] + 1, own.High[1] - own.Low[1] + 1 };
  std::vector<bool> seen(points.Count);
  const auto visitOnce = [&](Id x, Id y, Id z)
  {
    const Id point = x - own.Low[0] + size[0] * (y - own.Low[1] + size[1] * (z - own.Low[2]));
    if (!seen[point])
    {
      seen[point] = true;
      const Position at = points.PositionOf(point);
      const std::array<double, 4> place{ at.X, at.Y, at.Z, static_cast<double>(z) };
      const std::string_view bytes(reinterpret_cast<const char*>(place.data()), sizeof(place));
      visit(
        point, { static_cast<Id>(std::hash<std::string_view>{}(bytes)), x + y * (Id{ 1 } << 32) });
    }
  };
  for (const IndexBox& box : overlaps)
  {
    for (Id z = box.Low[2]; z <= box.High[2]; ++z)
    {
      for (Id y = box.Low[1]; y <= box.High[1]; ++y)
      {
        for (Id x = box.Low[0]; x <= box.High[0]; ++x)
        {
          visitOnce(x, y, z);
        }
      }
    }
  }
}

void VisitIds(const Array& ids, std::vector<IndexBox> overlaps, const Visit& visit)
{
  // With each High raised to the greatest so far, one search says whether any range holds an id.
  std::sort(overlaps.begin(), overlaps.end(),
    [](const IndexBox& a, const IndexBox& b) { return a.Low[0] < b.Low[0]; });
  for (std::size_t index = 1; index < overlaps.size(); ++index)
  {
    overlaps[index].High[0] = std::max(overlaps[index].High[0], overlaps[index - 1].High[0]);
  }
  for (Id point = 0; point < ids.Tuples; ++point)
  {
    const Id id = ids.Get<Id>(point);
    const auto after = std::partition_point(
      overlaps.begin(), overlaps.end(), [id](const IndexBox& box) { return box.Low[0] <= id; });
    if (after != overlaps.begin() && id <= std::prev(after)->High[0])
    {
      visit(point, { id, 0 });
    }
  }
}

void MakeClaims(const std::vector<Piece>& pieces, int claimant, const PointsOfPiece& points,
  std::vector<std::vector<Claim>>& byRank)
{
  const Piece& own = pieces[claimant];
  std::vector<IndexBox> overlaps;
  for (const Piece& other : pieces)
  {
    const bool related =
      &other != &own && other.Mesh == own.Mesh && other.IsLattice == own.IsLattice;
    if (const auto overlap = related ? own.Bounds.Overlap(other.Bounds) : std::nullopt)
    {
      overlaps.push_back(*overlap);
    }
  }
  if (overlaps.empty())
  {
    return;
  }
  const Visit claim = [&](Id point, std::array<Id, 2> name)
  {
    if (!points.Ghosts || (points.Ghosts.Get<std::uint8_t>(point) & DuplicatePoint) == 0)
    {
      byRank[static_cast<Word>(name[0]) % byRank.size()].push_back(
        { own.Mesh, claimant, name, point });
    }
  };
  if (own.IsLattice)
  {
    VisitLattice(points, own.Bounds, overlaps, claim);
  }
  else
  {
    VisitIds(points.GlobalIds, std::move(overlaps), claim);
  }
}

/// The claims that an earlier piece's claim beats, by the rank that made them.
std::vector<std::vector<Claim>> Judge(
  std::vector<Claim> claims, const std::vector<Piece>& pieces, int ranks)
{
  tbb::parallel_sort(claims.begin(), claims.end());
  std::vector<std::vector<Claim>> beaten(ranks);
  const Claim* winner = nullptr;
  for (const Claim& claim : claims)
  {
    winner = winner && winner->IsSamePoint(claim) ? winner : &claim;
    if (claim.Claimant != winner->Claimant)
    {
      beaten[pieces[claim.Claimant].Rank].push_back(claim);
    }
  }
  return beaten;
}

void FlagBeaten(const std::vector<Claim>& claims, const std::vector<Piece>& all,
  std::vector<PointsOfPiece>& pieces)
{
  std::vector<bool> hasNewGhosts(pieces.size());
  for (const Claim& claim : claims)
  {
    const int block = all[claim.Claimant].Block;
    Array& ghosts = pieces[block].Ghosts;
    if (!hasNewGhosts[block])
    {
      hasNewGhosts[block] = true;
      const Array old =
        std::exchange(ghosts, Array::Allocate(ValueType::UInt8, pieces[block].Count));
      ForEachIndex(ghosts.Tuples, [&, bytes = ghosts.Data<std::uint8_t>()](Id point)
        { bytes[point] = old ? old.Get<std::uint8_t>(point) : 0; });
      ghosts.Entry = std::make_shared<CacheEntry>(CacheEntry::OneRun);
    }
    ghosts.Data<std::uint8_t>()[claim.Point] |= DuplicatePoint;
  }
}

}

void FlagSharedPoints(const Ranks& ranks, std::vector<PointsOfPiece>& pieces)
{
  std::vector<Piece> all;
  all.reserve(pieces.size());
  for (const PointsOfPiece& own : pieces)
  {
    all.push_back({ own.Mesh, ranks.Own(), static_cast<int>(all.size()), own.Extent.has_value(),
      BoundsOf(own) });
  }
  all = ranks.Gather(all);
  if (all.size() < 2)
  {
    return;
  }

  std::vector<std::vector<Claim>> outgoing(ranks.Count());
  ranks.Together(
    [&]
    {
      for (int index = 0; index < static_cast<int>(all.size()); ++index)
      {
        if (all[index].Rank == ranks.Own())
        {
          MakeClaims(all, index, pieces[all[index].Block], outgoing);
        }
      }
    });
  std::vector<Claim> claims = ranks.Exchange(outgoing);
  ranks.Together([&] { outgoing = Judge(std::move(claims), all, ranks.Count()); });
  claims = ranks.Exchange(outgoing);
  ranks.Together([&] { FlagBeaten(claims, all, pieces); });
}

}

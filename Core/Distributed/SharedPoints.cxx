// Each candidate claims its point at a rank, and in a round, that its id picks. So all copies
// meet, and no rank holds more than a share of the claims.
#include "Candidates.h"
#include "Overlaps.h"

#include <winnow/Cache.h>

#include <winnow/HostSort.h>
#include <winnow/Route.h>
#include <winnow/primitives/Compact.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace winnow
{
namespace
{

struct Claim
{
  /// The copy that should count sorts first.
  bool operator<(const Claim& other) const
  {
    return this->Key.Tie() != other.Key.Tie()
      ? this->Key.Tie() < other.Key.Tie()
      : std::tie(this->Flags, this->Rank, this->Piece, this->Point) <
        std::tie(other.Flags, other.Rank, other.Piece, other.Point);
  }

  PointKey Key;
  Id Point;
  int Piece;
  int Rank;
  /// DuplicatePoint and HiddenPoint.
  std::uint8_t Flags;
  bool KeepsToItsMesh;
  int Mesh;
};

/// A point whose DuplicatePoint must flip, unless it is only lost.
struct Verdict
{
  Id Point;
  int Piece;
  /// It is flagged, and its lattice's indices show no owner.
  int IsLost;
};

using Verdicts = std::vector<std::vector<Verdict>>;

Word LotOf(const PointKey& key)
{
  return key.IsInLattice() ? key.Hash() : TopBits(Mix(0, key.Name), 63);
}

std::vector<std::vector<Claim>> MakeClaims(const Ranks& ranks,
  const std::vector<PointsOfPiece>& pieces, const Candidates& candidates, Identity identity,
  Word round, Word rounds)
{
  std::vector<std::vector<Claim>> byRank(ranks.Count());
  std::mutex mutex;
  candidates.ForEachStretch(
    [&, rank = ranks.Own()](const Candidates::Stretch& stretch)
    {
      const PointsOfPiece& piece = pieces[stretch.Piece];
      std::vector<Claim> claims;
      candidates.ForEachPoint(stretch,
        [&](Id point)
        {
          if (const PointKey key(piece, point, identity); LotOf(key) % rounds == round)
          {
            const std::uint8_t flags = GhostFlagsOf(piece, point) & (DuplicatePoint | HiddenPoint);
            claims.push_back(
              { key, point, stretch.Piece, rank, flags, piece.KeepsToItsMesh, piece.Mesh });
          }
        });
      const std::lock_guard lock(mutex);
      for (const Claim& claim : claims)
      {
        byRank[LotOf(claim.Key) / rounds % byRank.size()].push_back(claim);
      }
    });
  return byRank;
}

/// Of the first claims on each point with one id: the flagged ones whose owner a filter has removed
/// or hidden. An owner may have been moved apart from its copy, or be in another block.
std::vector<const Claim*> FindOrphans(const std::vector<const Claim*>& firsts)
{
  const auto isFlagged = [](const Claim* claim) { return claim->Flags == DuplicatePoint; };
  std::vector<const Claim*> orphans;
  if (std::none_of(firsts.begin(), firsts.end(), isFlagged))
  {
    return orphans;
  }
  std::set<Word> meshes;
  std::set<std::array<Word, 3>> places;
  const auto isFirstOfItsKind = [&](const Claim* claim)
  {
    const bool newMesh = meshes.insert(claim->Key.Mesh).second;
    return places.insert(claim->Key.Place).second && newMesh;
  };
  for (const Claim* claim : firsts)
  {
    if (claim->Flags == 0)
    {
      isFirstOfItsKind(claim);
    }
  }
  std::copy_if(firsts.begin(), firsts.end(), std::back_inserter(orphans),
    [&](const Claim* claim) { return isFlagged(claim) && isFirstOfItsKind(claim); });
  return orphans;
}

/// Both take sorted claims.
Verdicts JudgeByName(const std::vector<Claim>& claims, int ranks, bool hasAllPieces)
{
  Verdicts byRank(ranks);
  const auto flip = [&](const Claim* claim)
  { byRank[claim->Rank].push_back({ claim->Point, claim->Piece, false }); };
  std::vector<const Claim*> firstsWithOneId;
  const Claim* const end = claims.data() + claims.size();
  for (const Claim *first = claims.data(), *next = first; first != end; first = next)
  {
    for (; next != end && next->Key.Tie() == first->Key.Tie(); ++next)
    {
      if (next->Flags == 0 && (next->Rank != first->Rank || next->Piece != first->Piece))
      {
        flip(next);
      }
    }
    if (hasAllPieces && !first->Key.IsInLattice())
    {
      firstsWithOneId.push_back(first);
    }
    else if (hasAllPieces && first->Flags == DuplicatePoint)
    {
      byRank[first->Rank].push_back({ first->Point, first->Piece, true });
    }
    if (next == end || next->Key.Name != first->Key.Name)
    {
      const std::vector<const Claim*> orphans = FindOrphans(firstsWithOneId);
      std::for_each(orphans.begin(), orphans.end(), flip);
      firstsWithOneId.clear();
    }
  }
  return byRank;
}

Verdicts JudgeByPosition(const std::vector<Claim>& claims, int ranks)
{
  Verdicts byRank(ranks);
  // Those in which the point at hand counts already.
  std::set<int> meshes;
  for (std::size_t index = 0; index < claims.size(); ++index)
  {
    const Claim& claim = claims[index];
    if (index > 0 && claims[index - 1].Key.Tie() != claim.Key.Tie())
    {
      meshes.clear();
    }
    const bool isOwned = claim.KeepsToItsMesh ? meshes.count(claim.Mesh) > 0 : !meshes.empty();
    if (claim.Flags == 0)
    {
      meshes.insert(claim.Mesh);
    }
    else if (claim.Flags == DuplicatePoint && !isOwned)
    {
      meshes.insert(claim.Mesh);
      byRank[claim.Rank].push_back({ claim.Point, claim.Piece, false });
    }
  }
  return byRank;
}

Array CopyGhosts(const PointsOfPiece& piece)
{
  Array ghosts = Array::Allocate(ValueType::UInt8, piece.Count);
  ForEachIndex(piece.Count, [&, bytes = ghosts.Data<std::uint8_t>()](Id point)
    { bytes[point] = GhostFlagsOf(piece, point); });
  ghosts.Entry = std::make_shared<CacheEntry>(CacheEntry::OneRun);
  return ghosts;
}

bool IsPlainTile(const PointsOfPiece& piece)
{
  return piece.Extent && piece.Frame >= 0 && !piece.Ghosts;
}

/// Their boxes alone tell which points an earlier one has, so no point is claimed.
void FlagPlainTiles(const Ranks& ranks, std::vector<PointsOfPiece>& tiles)
{
  Id number = NumberOverRanks(ranks, static_cast<Id>(tiles.size())).ItemsOf(ranks.Own()).Begin;
  std::vector<IndexBox> boxes;
  boxes.reserve(tiles.size());
  for (const PointsOfPiece& tile : tiles)
  {
    boxes.push_back(IndexBox::Of(*tile.Extent, tile.Frame, number++));
  }
  const BoxTree tree(ranks.Gather(boxes));
  const auto flagTile = [&](Id index)
  {
    const IndexBox& own = boxes[index];
    PointsOfPiece& tile = tiles[index];
    tree.ForEachMeeting(own,
      [&](const IndexBox& other)
      {
        if (other.Owner >= own.Owner)
        {
          return true;
        }
        const IndexBox both = own.Intersect(other);
        tile.Ghosts = tile.Ghosts ? tile.Ghosts : CopyGhosts(tile);
        both.ForEachRowIn(own,
          [&](Span row)
          {
            std::fill_n(tile.Ghosts.Data<std::uint8_t>() + row.Begin, row.Size(), DuplicatePoint);
          });
        return both.Volume() < own.Volume();
      });
  };
  ranks.Together([&] { ForEachToTheEnd(static_cast<Id>(tiles.size()), flagTile); });
}

class Flagging
{
public:
  Flagging(const Ranks& ranks, std::vector<PointsOfPiece>& pieces, bool hasAllPieces)
    : Over(ranks)
    , Pieces(pieces)
    , HasAllPieces(hasAllPieces)
    , HasOwnGhosts(pieces.size())
    , Lost(pieces.size())
  {
  }

  void Settle(Identity identity, const std::vector<Array>& among = {})
  {
    const Ranks& ranks = this->Over;
    const Candidates candidates(ranks, this->Pieces, identity, among);
    // Each round reads all candidates, so there are only so many.
    constexpr double claimsInARound = 1 << 19;
    constexpr double mostRounds = 16;
    const double most = -ranks.Least(-static_cast<double>(candidates.Count()));
    const auto rounds = static_cast<Word>(std::min(std::ceil(most / claimsInARound), mostRounds));
    for (Word round = 0; round < rounds; ++round)
    {
      std::vector<std::vector<Claim>> claims;
      ranks.Together(
        [&] { claims = MakeClaims(ranks, this->Pieces, candidates, identity, round, rounds); });
      std::vector<Claim> toJudge = ranks.Exchange(std::move(claims));
      Verdicts verdicts;
      ranks.Together(
        [&]
        {
          SortOnHost(toJudge.begin(), toJudge.end());
          verdicts = identity == Identity::Name
            ? JudgeByName(toJudge, ranks.Count(), this->HasAllPieces)
            : JudgeByPosition(toJudge, ranks.Count());
        });
      const std::vector<Verdict> toApply = ranks.Exchange(std::move(verdicts));
      ranks.Together([&] { this->Apply(toApply); });
    }
  }

  /// Whether the piece has flagged points for which no name has found an owner.
  bool HasStrays(std::size_t index) const
  {
    const PointsOfPiece& piece = this->Pieces[index];
    if (piece.Extent || !HasAnyBits(piece.Ghosts, DuplicatePoint))
    {
      return !this->Lost[index].empty();
    }
    Context host(Location::Host);
    const auto isStray = [&](Id point) { return IsNameless(piece, point); };
    return CompactIf(host, piece.Count, isStray).Count > 0;
  }

  /// For each piece, the flags of those points, and of the points that could own them.
  std::vector<Array> StraysAndOwners() const
  {
    std::vector<Array> all(this->Pieces.size());
    ForEachToTheEnd(static_cast<Id>(all.size()),
      [&](Id index)
      {
        const PointsOfPiece& piece = this->Pieces[index];
        Context host(Location::Host);
        all[index] = FlagsWhere(host, piece.Count,
          [&](Id point)
          {
            return (GhostFlagsOf(piece, point) & (DuplicatePoint | HiddenPoint)) == 0 ||
              IsNameless(piece, point);
          });
        for (const Id point : this->Lost[index])
        {
          all[index].Data<Word>()[WordOf(point)] |= FlagOf(point);
        }
      });
    return all;
  }

private:
  static bool IsNameless(const PointsOfPiece& piece, Id point)
  {
    return (GhostFlagsOf(piece, point) & (DuplicatePoint | HiddenPoint)) == DuplicatePoint &&
      !piece.Extent && !HasGlobalId(piece, point);
  }

  void Apply(const std::vector<Verdict>& verdicts)
  {
    for (const Verdict& verdict : verdicts)
    {
      if (verdict.IsLost)
      {
        this->Lost[verdict.Piece].push_back(verdict.Point);
        continue;
      }
      PointsOfPiece& piece = this->Pieces[verdict.Piece];
      if (!this->HasOwnGhosts[verdict.Piece])
      {
        this->HasOwnGhosts[verdict.Piece] = true;
        piece.Ghosts = CopyGhosts(piece);
      }
      piece.Ghosts.Data<std::uint8_t>()[verdict.Point] ^= DuplicatePoint;
    }
  }

  const Ranks& Over;
  std::vector<PointsOfPiece>& Pieces;
  bool HasAllPieces;
  std::vector<bool> HasOwnGhosts;
  std::vector<std::vector<Id>> Lost;
};

}

void FlagSharedPoints(const Ranks& ranks, std::vector<PointsOfPiece>& pieces, bool hasAllPieces)
{
  if (ranks.Total(static_cast<Id>(pieces.size())) == 0)
  {
    return;
  }
  if (ranks.Total(std::all_of(pieces.begin(), pieces.end(), IsPlainTile) ? 0 : 1) == 0)
  {
    FlagPlainTiles(ranks, pieces);
    return;
  }
  Flagging flagging(ranks, pieces, hasAllPieces);
  if (ranks.Total(std::count_if(pieces.begin(), pieces.end(), HasNames)) > 0)
  {
    flagging.Settle(Identity::Name);
  }
  Id withStrays = 0;
  ranks.Together(
    [&]
    {
      for (std::size_t piece = 0; hasAllPieces && withStrays == 0 && piece < pieces.size(); ++piece)
      {
        withStrays += flagging.HasStrays(piece) ? 1 : 0;
      }
    });
  if (ranks.Total(withStrays) > 0)
  {
    std::vector<Array> among;
    ranks.Together([&] { among = flagging.StraysAndOwners(); });
    flagging.Settle(Identity::Position, among);
  }
}

}

// Each candidate claims its point at a rank, and in a round, that its id picks. So all copies
// meet, and no rank holds more than a share of the claims.
#include "Candidates.h"

#include <winnow/Cache.h>

#include <tbb/parallel_sort.h>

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
};

/// A point whose DuplicatePoint must flip.
struct Verdict
{
  Id Piece;
  Id Point;
};

Word LotOf(const PointKey& key)
{
  return key.IsInLattice() ? key.Hash() : TopBits(Mix(0, key.Name), 63);
}

std::vector<std::vector<Claim>> MakeClaims(const Ranks& ranks,
  const std::vector<PointsOfPiece>& pieces, const Candidates& candidates, Word round, Word rounds)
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
          if (const PointKey key(piece, point); LotOf(key) % rounds == round)
          {
            const std::uint8_t flags = GhostFlagsOf(piece, point) & (DuplicatePoint | HiddenPoint);
            claims.push_back({ key, point, stretch.Piece, rank, flags });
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

std::vector<std::vector<Verdict>> Judge(std::vector<Claim> claims, int ranks, bool hasAllPieces)
{
  tbb::parallel_sort(claims.begin(), claims.end());
  std::vector<std::vector<Verdict>> byRank(ranks);
  const auto flip = [&](const Claim* claim)
  { byRank[claim->Rank].push_back({ claim->Piece, claim->Point }); };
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
    // A lattice loses no points, so its owner is gone only if it is there and hidden.
    else if (hasAllPieces && first->Flags == DuplicatePoint && next[-1].Flags >= HiddenPoint)
    {
      flip(first);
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

void MakeOwnGhosts(PointsOfPiece& piece)
{
  Array ghosts = Array::Allocate(ValueType::UInt8, piece.Count);
  ForEachIndex(piece.Count, [&, bytes = ghosts.Data<std::uint8_t>()](Id point)
    { bytes[point] = GhostFlagsOf(piece, point); });
  ghosts.Entry = std::make_shared<CacheEntry>(CacheEntry::OneRun);
  piece.Ghosts = ghosts;
}

}

void FlagSharedPoints(const Ranks& ranks, std::vector<PointsOfPiece>& pieces, bool hasAllPieces)
{
  if (ranks.Total(static_cast<Id>(pieces.size())) == 0)
  {
    return;
  }
  const Candidates candidates(ranks, pieces);
  // Each round reads all candidates, so there are only so many.
  constexpr double claimsInARound = 1 << 19;
  constexpr double mostRounds = 16;
  const double most = -ranks.Least(-static_cast<double>(candidates.Count()));
  const auto rounds = static_cast<Word>(std::min(std::ceil(most / claimsInARound), mostRounds));

  std::vector<bool> hasOwnGhosts(pieces.size());
  for (Word round = 0; round < rounds; ++round)
  {
    std::vector<std::vector<Claim>> claims;
    ranks.Together([&] { claims = MakeClaims(ranks, pieces, candidates, round, rounds); });
    std::vector<Claim> toJudge = ranks.Exchange(std::move(claims));
    std::vector<std::vector<Verdict>> verdicts;
    ranks.Together([&] { verdicts = Judge(std::move(toJudge), ranks.Count(), hasAllPieces); });
    const std::vector<Verdict> toApply = ranks.Exchange(std::move(verdicts));
    ranks.Together(
      [&]
      {
        for (const Verdict& verdict : toApply)
        {
          if (!hasOwnGhosts[verdict.Piece])
          {
            hasOwnGhosts[verdict.Piece] = true;
            MakeOwnGhosts(pieces[verdict.Piece]);
          }
          pieces[verdict.Piece].Ghosts.Data<std::uint8_t>()[verdict.Point] ^= DuplicatePoint;
        }
      });
  }
}

}

// A face whose corners may all be in another piece is claimed, by a hash of them, at a rank that
// the hash picks. Equal faces meet there, and cancel as they would within one piece.
#include "Candidates.h"
#include "Mesh/CellShapes.h"

#include <winnow/HostSort.h>

#include <mutex>

namespace winnow
{
namespace
{

struct FaceClaim
{
  bool operator<(const FaceClaim& other) const
  {
    return std::tie(this->Key, this->Cell, this->Rank, this->Piece) <
      std::tie(other.Key, other.Cell, other.Rank, other.Piece);
  }

  /// A hash of the edges, and the lowest hash of a corner.
  std::array<Word, 2> Key;
  /// Equal for the copies of a cell, which cancel nothing: pieces may overlap.
  Word Cell;
  /// Below 0 for one that a duplicate cell may have covered already.
  Id Face;
  int Piece;
  int Rank;
  int Corners;
  /// The corners that nothing but a flag on another piece's copy could show to be shared.
  int Unproven;
};

struct Wall
{
  Id Piece;
  Id Face;
};

CellType TypeOfCell(const CellSet& cells, Id cell)
{
  return cells.Types ? cells.Types.Get<CellType>(cell) : cells.OnlyType;
}

Word HashOfCell(const FacesOfPiece& piece, Id cell)
{
  const auto hashOf = [&](Id point)
  { return PointKey(piece.Points, point, Identity::Position).Name; };
  if (const auto& lattice = piece.Cells.Lattice)
  {
    const Id row = cell / (lattice->Dimensions[0] - 1);
    return hashOf(cell + row + row / (lattice->Dimensions[1] - 1) * lattice->Dimensions[0]);
  }
  const IdLists& corners = piece.Cells.Corners;
  Word hash = 0;
  for (Id entry = corners.OffsetOf(cell); entry < corners.OffsetOf(cell + 1); ++entry)
  {
    hash += hashOf(corners.Ids.IdAt(entry));
  }
  return hash;
}

/// For the face of a solid, which repeats no point in a row.
FaceClaim ClaimOf(
  const FacesOfPiece& piece, const Boundary& faces, Id face, Identity identity, bool curvedApart)
{
  const Id cell = faces.Cells.Ids.IdAt(face);
  const Span entries{ faces.Corners.OffsetOf(face), faces.Corners.OffsetOf(face + 1) };
  const Word kind =
    2 * Word(piece.Points.Mesh) + (curvedApart && IsCurved(TypeOfCell(piece.Cells, cell)) ? 1 : 0);
  FaceClaim claim{ { Mix(0, kind), ~Word{ 0 } }, HashOfCell(piece, cell), face, 0, 0,
    static_cast<int>(entries.Size()), 0 };
  Word before = PointKey(piece.Points, faces.Corners.Ids.IdAt(entries.End - 1), identity).Hash();
  for (Id entry = entries.Begin; entry < entries.End; ++entry)
  {
    const Id point = faces.Corners.Ids.IdAt(entry);
    const Word corner = PointKey(piece.Points, point, identity).Hash();
    claim.Key[0] += TopBits(Mix(Mix(0, std::min(before, corner)), std::max(before, corner)), 64);
    claim.Key[1] = std::min(claim.Key[1], corner);
    claim.Unproven +=
      identity == Identity::Position && (GhostFlagsOf(piece.Points, point) & DuplicatePoint) == 0;
    before = corner;
  }
  return claim;
}

std::vector<std::vector<FaceClaim>> ClaimFaces(const Ranks& ranks,
  const std::vector<FacesOfPiece*>& pieces, const Candidates& candidates, Identity identity,
  bool curvedApart)
{
  std::vector<std::vector<FaceClaim>> byRank(ranks.Count());
  std::mutex mutex;
  const auto claimSpan = [&, rank = ranks.Own()](int index, const Boundary& faces, Span span)
  {
    const FacesOfPiece& piece = *pieces[index];
    const IdLists& corners = faces.Corners;
    std::vector<FaceClaim> claims;
    for (Id face = span.Begin; face < span.End; ++face)
    {
      Id entry = corners.OffsetOf(face);
      const Id end = corners.OffsetOf(face + 1);
      while (entry < end && candidates.Has(index, corners.Ids.IdAt(entry)))
      {
        ++entry;
      }
      if (entry == end &&
        ShapeOf(TypeOfCell(piece.Cells, faces.Cells.Ids.IdAt(face))).Dimension == 3)
      {
        FaceClaim& claim = claims.emplace_back(ClaimOf(piece, faces, face, identity, curvedApart));
        claim.Face = &faces == &piece.Faces ? face : -1;
        claim.Piece = index;
        claim.Rank = rank;
      }
    }
    const std::lock_guard lock(mutex);
    for (const FaceClaim& claim : claims)
    {
      byRank[TopBits(claim.Key[0], 32) % byRank.size()].push_back(claim);
    }
  };
  ForEachToTheEnd(static_cast<Id>(pieces.size()),
    [&](Id index)
    {
      for (const Boundary* faces : { &pieces[index]->Faces, &pieces[index]->Uncovered })
      {
        ForEachSpan(faces->Corners.Count, LightGrain / 16,
          [&](Span span) { claimSpan(static_cast<int>(index), *faces, span); });
      }
    });
  return byRank;
}

/// As within a piece, the faces of different cells cancel in pairs, and of an odd number the last
/// stays.
std::vector<std::vector<Wall>> FindWalls(std::vector<FaceClaim> claims, int ranks)
{
  SortOnHost(claims.begin(), claims.end());
  std::vector<std::vector<Wall>> byRank(ranks);
  for (auto first = claims.begin(), end = first; first != claims.end(); first = end)
  {
    auto ofLastCell = first;
    int cells = 1;
    int unproven = first->Unproven;
    bool spansPieces = false;
    for (; end != claims.end() && end->Key == first->Key; ++end)
    {
      spansPieces |= end->Rank != first->Rank || end->Piece != first->Piece;
      if (end->Cell != ofLastCell->Cell)
      {
        ofLastCell = end;
        ++cells;
        unproven += end->Unproven;
      }
    }
    // At most one copy of a point is its owner.
    if (!spansPieces || unproven > first->Corners)
    {
      continue;
    }
    for (auto claim = first; claim != (cells % 2 == 0 ? end : ofLastCell); ++claim)
    {
      if (claim->Face >= 0)
      {
        byRank[claim->Rank].push_back({ claim->Piece, claim->Face });
      }
    }
  }
  return byRank;
}

void RemoveFaces(Boundary& faces, const std::vector<Id>& walls)
{
  const Id count = faces.Corners.Count;
  Context host(Location::Host);
  const Array stays = CombineFlags(host, count, Logic::All);
  for (const Id face : walls)
  {
    stays.Data<Word>()[face / WordBits] ^= Word{ 1 } << face % WordBits;
  }
  const GatherMap kept = Compact(host, stays, count);
  faces.Cells = GatherMap::Of(Gather(host, faces.Cells.Ids, kept), faces.Cells.SourceCount);
  faces.FaceNumbers = Gather(host, faces.FaceNumbers, kept);
  faces.Corners = GatherLists(host, faces.Corners, kept, faces.Points);
  faces.KindCounts[static_cast<int>(PolyKind::Polygon)] -= count - kept.Count;
}

Array FlagPointsOfFaces(const FacesOfPiece& piece)
{
  Context host(Location::Host);
  const Boundary& faces = piece.Uncovered.Corners.Count > 0 ? piece.Uncovered : piece.Faces;
  return SelectPoints(host, CellSet::Of(faces.Corners), Rule::Of(Rule::Kind::AnyCell, { Rule{} }));
}

void RemoveWallsBy(
  const Ranks& ranks, const std::vector<FacesOfPiece*>& pieces, Identity identity, bool curvedApart)
{
  const auto count = static_cast<Id>(pieces.size());
  std::vector<PointsOfPiece> points(count);
  std::vector<Array> among(count);
  ranks.Together(
    [&]
    {
      ForEachToTheEnd(count,
        [&](Id index)
        {
          points[index] = pieces[index]->Points;
          among[index] = FlagPointsOfFaces(*pieces[index]);
        });
    });
  const Candidates candidates(ranks, points, identity, among);
  std::vector<std::vector<FaceClaim>> claims;
  ranks.Together([&] { claims = ClaimFaces(ranks, pieces, candidates, identity, curvedApart); });
  std::vector<FaceClaim> toJudge = ranks.Exchange(std::move(claims));
  std::vector<std::vector<Wall>> verdicts;
  ranks.Together([&] { verdicts = FindWalls(std::move(toJudge), ranks.Count()); });
  const std::vector<Wall> walls = ranks.Exchange(std::move(verdicts));
  ranks.Together(
    [&]
    {
      std::vector<std::vector<Id>> byPiece(count);
      for (const Wall& wall : walls)
      {
        byPiece[wall.Piece].push_back(wall.Face);
      }
      ForEachToTheEnd(count,
        [&](Id index)
        {
          if (!byPiece[index].empty())
          {
            RemoveFaces(pieces[index]->Faces, byPiece[index]);
          }
        });
    });
}

}

void RemoveWalls(const Ranks& ranks, std::vector<FacesOfPiece>& pieces, bool curvedApart)
{
  std::vector<FacesOfPiece*> named;
  std::vector<FacesOfPiece*> withoutIds;
  bool hasFlags = false;
  for (FacesOfPiece& piece : pieces)
  {
    if (piece.Faces.Corners.Count + piece.Uncovered.Corners.Count == 0)
    {
      continue;
    }
    if (HasNames(piece.Points))
    {
      named.push_back(&piece);
    }
    if (!piece.Points.GlobalIds)
    {
      withoutIds.push_back(&piece);
      hasFlags = hasFlags || HasAnyBits(piece.Points.Ghosts, DuplicatePoint);
    }
  }
  if (ranks.Total(static_cast<Id>(named.size())) > 1)
  {
    RemoveWallsBy(ranks, named, Identity::Name, curvedApart);
  }
  if (ranks.Total(hasFlags ? 1 : 0) > 0)
  {
    RemoveWallsBy(ranks, withoutIds, Identity::Position, curvedApart);
  }
}

}

// The points of each piece that another may have too. Finding them takes a few bits a point.
#pragma once

#include "Columns/HostGather.h"
#include "SlotTable.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Distributed.h>

#include <tuple>

namespace winnow
{

/// What makes points copies of each other.
enum class Identity
{
  /// Their mesh, their position, and their global id or place in a lattice.
  Name,
  /// Their position alone.
  Position
};

/// All that the copies of a point have in common.
struct PointKey
{
  PointKey() = default;
  PointKey(const PointsOfPiece& piece, Id point, Identity identity);

  auto Tie() const { return std::tie(this->Name, this->Mesh, this->Place); }
  bool IsInLattice() const { return this->Mesh % 2 != 0; }
  Word Hash() const;

  /// The global id, or a hash of the place in the lattice or of the position.
  Word Name;
  /// Odd for a lattice, which shares no points with a piece that has ids.
  Word Mesh;
  std::array<Word, 3> Place;
};

inline std::uint8_t GhostFlagsOf(const PointsOfPiece& piece, Id point)
{
  return piece.Ghosts ? piece.Ghosts.Get<std::uint8_t>(point) : 0;
}

inline bool HasNames(const PointsOfPiece& piece)
{
  return piece.Extent || piece.GlobalIds;
}

inline bool HasGlobalId(const PointsOfPiece& piece, Id point)
{
  return piece.GlobalIds &&
    (piece.GlobalIds.Type == ValueType::UInt64 || piece.GlobalIds.IdAt(point) >= 0);
}

class Candidates
{
public:
  /// Consecutive words of one piece's flags: a task for one thread.
  struct Stretch
  {
    int Piece;
    Span Words;
  };

  /// Collective. Has every point whose name, or position, is that of a flagged duplicate; by name,
  /// every point with a copy too; and few others. `among`, if given, has for each piece the flags
  /// of the only points to look at.
  Candidates(const Ranks& ranks, const std::vector<PointsOfPiece>& pieces, Identity identity,
    const std::vector<Array>& among = {});

  bool Has(int piece, Id point) const
  {
    return (this->Flags[piece][point / WordBits] >> point % WordBits & 1) != 0;
  }

  /// This rank's.
  Id Count() const;
  /// In parallel.
  void ForEachStretch(const std::function<void(const Stretch&)>& work) const;

  template <typename Visit>
  void ForEachPoint(const Stretch& stretch, const Visit& visit) const
  {
    const Word* flags = this->Flags[stretch.Piece].data();
    for (Id word = stretch.Words.Begin; word < stretch.Words.End; ++word)
    {
      ForEachInWord(flags, word, visit);
    }
  }

private:
  void Start(Identity identity);
  void KeepAmong(const std::vector<Array>& among);
  void KeepRepeatedNames(const Ranks& ranks);
  void KeepFlaggedPositions(const Ranks& ranks);
  void Add(int piece, Span points);
  void AddOverlapsOfLattices(const Ranks& ranks);
  template <typename Test>
  void KeepIf(const Test& test);
  template <typename NameOf, typename Test>
  SlotTable Mark(const Ranks& ranks, Id room, const NameOf& nameOf, const Test& test) const;

  const std::vector<PointsOfPiece>& Pieces;
  std::vector<std::vector<Word>> Flags;
  std::vector<Stretch> Stretches;
};

}

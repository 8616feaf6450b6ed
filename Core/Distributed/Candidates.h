// The points of each piece that another may have too. Finding them takes a few bits a point.
#pragma once

#include "SlotTable.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Distributed.h>

#include <tuple>

namespace winnow
{

/// All that the copies of a point have in common.
struct PointKey
{
  PointKey() = default;
  PointKey(const PointsOfPiece& piece, Id point);

  auto Tie() const { return std::tie(this->Name, this->Mesh, this->Place); }
  bool IsInLattice() const { return this->Mesh % 2 != 0; }
  Word Hash() const;

  /// The global id, or a hash of the place in the lattice.
  Word Name;
  /// Odd for a lattice, which shares no points with a piece that has ids.
  Word Mesh;
  std::array<Word, 3> Place;
};

inline std::uint8_t GhostFlagsOf(const PointsOfPiece& piece, Id point)
{
  return piece.Ghosts ? piece.Ghosts.Get<std::uint8_t>(point) : 0;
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

  /// Collective. Has every point with a copy, every one whose id is that of a flagged duplicate,
  /// and few others.
  Candidates(const Ranks& ranks, const std::vector<PointsOfPiece>& pieces);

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
      for (Word bits = flags[word]; bits != 0; bits &= bits - 1)
      {
        visit(word * WordBits + LowestBit(bits));
      }
    }
  }

private:
  void Add(int piece, Span points);
  void AddOverlapsOfLattices(const Ranks& ranks);
  template <typename Test>
  void KeepIf(const Test& test);
  template <typename NameOf, typename Test>
  SlotTable Mark(const Ranks& ranks, const NameOf& nameOf, const Test& test) const;

  const std::vector<PointsOfPiece>& Pieces;
  std::vector<std::vector<Word>> Flags;
  std::vector<Stretch> Stretches;
};

}

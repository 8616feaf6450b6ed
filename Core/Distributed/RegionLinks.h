// Finding which components of different pieces meet. All is collective, and on the host.
#pragma once

#include "Columns/HostGather.h"

#include <winnow/Route.h>
#include <winnow/operations/Regions.h>

#include <set>

namespace winnow
{

/// What every rank knows of a piece.
struct PieceSummary
{
  int Rank;
  Id Mesh;
  Id Whole;
  Id Group;
  /// Among those of all pieces.
  Span Components;
  bool HasCellIds;
  bool HasCells;
  /// Its cells are all those of its lattice.
  bool FillsLattice;
  /// It has no points unless the piece is on a lattice.
  LatticeCells Lattice;
  LatticePlace Place;

  /// A number for its frame and the axes that it spans. Lattices meet by index only if theirs are
  /// equal. Below 0 for a piece that has no frame.
  Id Space() const
  {
    const auto& size = this->Lattice.Dimensions;
    return Id{ 8 } * this->Place.Frame + (size[0] > 1 ? 1 : 0) + (size[1] > 1 ? 2 : 0) +
      (size[2] > 1 ? 4 : 0);
  }
};

/// A piece's number is its place in All.
struct AllPieces
{
  /// In parallel: work(piece, number).
  void ForEachOwn(const std::function<void(const RegionPiece&, Id)>& work) const
  {
    const auto one = [&](Id index) { work(this->Own[index], this->First + index); };
    this->Over.Together([&] { ForEachToTheEnd(static_cast<Id>(this->Own.size()), one); });
  }

  const Ranks& Over;
  const std::vector<RegionPiece>& Own;
  Id First;
  std::vector<PieceSummary> All;
};

inline bool Joins(const Components& found, Id component)
{
  return !found.Takers || found.Takers.IdAt(component) >= 0;
}

inline Word LabelOf(const Components& found, Id component)
{
  return found.Labels ? found.Labels.Get<Word>(component) : NoLabel;
}

/// Two components that touch or, if neither joins, are one cell.
using Link = std::array<Id, 2>;

inline void AddLink(std::vector<Link>& links, const Link& link)
{
  if (link[0] != link[1] && (links.empty() || links.back() != link))
  {
    links.push_back(link);
  }
}

// Each gives this rank's share of the links, with repeats.

/// Adds the groups with so many lattices in one place that pairs of them would take too long.
std::vector<Link> LinkByIndex(const AllPieces& pieces, Adjacency adjacency, std::set<Id>& piled);
/// Between the opposite sides of each group's box. Throws InvalidInput if one has no such box.
std::vector<Link> LinkAcrossSides(
  const AllPieces& pieces, Adjacency adjacency, const PeriodicAxes& periodic);
std::vector<Link> LinkByPosition(
  const AllPieces& pieces, Adjacency adjacency, const std::set<Id>& groups);

}

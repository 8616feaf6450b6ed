// Of two lattices that meet, the coarser sends the runs of its cells that touch the other, and the
// other looks up its own beside them. So the cells under a finer level cost next to nothing.
#include "Overlaps.h"
#include "RegionLinks.h"

#include <algorithm>
#include <mutex>
#include <tuple>

namespace winnow
{
namespace
{

/// Cells of one component, in a row.
struct CellRun
{
  /// Of their points. The Owner is the piece that they touch.
  IndexBox Box;
  Id Component;
  bool Joins;
};

/// The frame's indices of the points of a lattice's cells.
IndexBox PointsOfCells(const PieceSummary& piece, const IndexBox& cells)
{
  IndexBox points{ { 0, 0, 0, piece.Space() }, { 0, 0, 0, piece.Space() } };
  for (int axis = 0; axis < 3; ++axis)
  {
    const Id last = std::min(cells.High[axis] + 1, piece.Lattice.Dimensions[axis] - 1);
    points.Low[axis] = piece.Place.First[axis] + cells.Low[axis] * piece.Place.Stride[axis];
    points.High[axis] = piece.Place.First[axis] + last * piece.Place.Stride[axis];
  }
  return points;
}

IndexBox PointBoxOf(const AllPieces& pieces, Id number)
{
  const Index3 size = CellsAlongAxes(pieces.All[number].Lattice);
  IndexBox box =
    PointsOfCells(pieces.All[number], { {}, { size[0] - 1, size[1] - 1, size[2] - 1, 0 } });
  box.Owner = number;
  return box;
}

/// Calls visit(its points, its component) for each cell that may join and touches a box, which must
/// meet the piece's.
template <typename Visit>
void ForEachTouching(
  const RegionPiece& piece, const PieceSummary& summary, const IndexBox& box, const Visit& visit)
{
  const Index3 size = CellsAlongAxes(summary.Lattice);
  IndexBox cells{};
  for (int axis = 0; axis < 3; ++axis)
  {
    const Id first = summary.Place.First[axis];
    const Id stride = summary.Place.Stride[axis];
    cells.Low[axis] = std::max<Id>(box.Low[axis] - first - 1, 0) / stride;
    cells.High[axis] = std::min((box.High[axis] - first) / stride, size[axis] - 1);
  }
  const Array& listed = piece.OnLattice->Sites;
  const Id* sites = listed.Data<Id>();
  const auto firstFrom = [&](Id site)
  { return listed ? std::lower_bound(sites, sites + listed.Tuples, site) - sites : site; };
  const Word* flags = piece.Found.Joining.Data<Word>();
  cells.ForEachRow(size,
    [&](Span row)
    {
      const Id line = row.Begin / size[0];
      std::array<Id, IndexBox::Axes> at{ 0, line % size[1], line / size[1], 0 };
      for (Id cell = firstFrom(row.Begin), end = firstFrom(row.End); cell < end; ++cell)
      {
        if ((flags[cell / WordBits] >> cell % WordBits & 1) != 0)
        {
          at[0] = (listed ? sites[cell] : cell) - line * size[0];
          visit(PointsOfCells(summary, { at, at }), ComponentOf(piece.Found, cell));
        }
      }
    });
}

/// Lattices that are whole steps apart only for a third, finer one have nothing in common.
bool AreAligned(const LatticePlace& a, const LatticePlace& b)
{
  bool aligned = true;
  for (int axis = 0; axis < 3; ++axis)
  {
    aligned =
      aligned && (a.First[axis] - b.First[axis]) % std::min(a.Stride[axis], b.Stride[axis]) == 0;
  }
  return aligned;
}

/// The boxes of the pieces that one must send to; nothing if it is in a pile.
std::optional<std::vector<IndexBox>> FindFiner(
  const AllPieces& pieces, const BoxTree& tree, Id number)
{
  constexpr double mostLayers = 64;
  const IndexBox own = PointBoxOf(pieces, number);
  const LatticePlace& place = pieces.All[number].Place;
  double room = mostLayers * own.Volume();
  std::vector<IndexBox> finer;
  tree.ForEachMeeting(own,
    [&](const IndexBox& box)
    {
      const LatticePlace& other = pieces.All[box.Owner].Place;
      room -= own.Intersect(box).Volume();
      if (std::tie(other.Stride, box.Owner) < std::tie(place.Stride, number) &&
        AreAligned(place, other))
      {
        finer.push_back(box);
      }
      return room > 0;
    });
  return room > 0 ? std::optional(finer) : std::nullopt;
}

std::vector<CellRun> ListRuns(
  const RegionPiece& piece, const PieceSummary& summary, const IndexBox& other)
{
  std::vector<CellRun> runs;
  ForEachTouching(piece, summary, other,
    [&](IndexBox cell, Id own)
    {
      const Id component = summary.Components.Begin + own;
      IndexBox* last =
        !runs.empty() && runs.back().Component == component ? &runs.back().Box : nullptr;
      if (last && last->High[0] == cell.Low[0] && last->Low[1] == cell.Low[1] &&
        last->Low[2] == cell.Low[2])
      {
        last->High[0] = cell.High[0];
      }
      else
      {
        cell.Owner = other.Owner;
        runs.push_back({ cell, component, Joins(piece.Found, own) });
      }
    });
  return runs;
}

void LinkRun(
  const AllPieces& pieces, const CellRun& run, Adjacency adjacency, std::vector<Link>& links)
{
  const PieceSummary& summary = pieces.All[run.Box.Owner];
  const RegionPiece& piece = pieces.Own[run.Box.Owner - pieces.First];
  const int leastAxes = std::min(static_cast<int>(adjacency), summary.Lattice.Dimension() - 1);
  ForEachTouching(piece, summary, run.Box,
    [&](const IndexBox& cell, Id own)
    {
      const IndexBox both = cell.Intersect(run.Box);
      const int axes =
        int{ both.Length(0) > 1 } + int{ both.Length(1) > 1 } + int{ both.Length(2) > 1 };
      const bool isCopy = cell.Low == run.Box.Low && cell.High == run.Box.High;
      if (run.Joins || Joins(piece.Found, own) ? axes >= leastAxes : isCopy)
      {
        AddLink(links, { run.Component, summary.Components.Begin + own });
      }
    });
}

}

std::vector<Link> LinkByIndex(const AllPieces& pieces, Adjacency adjacency, std::set<Id>& piled)
{
  const auto takesPart = [&](Id number)
  { return pieces.All[number].Space() >= 0 && pieces.All[number].Components.Size() > 0; };
  std::vector<IndexBox> boxes;
  for (Id number = 0; number < static_cast<Id>(pieces.All.size()); ++number)
  {
    if (takesPart(number))
    {
      boxes.push_back(PointBoxOf(pieces, number));
    }
  }
  if (boxes.size() < 2)
  {
    return {};
  }
  const BoxTree tree(std::move(boxes));
  std::vector<std::vector<CellRun>> outgoing(pieces.Over.Count());
  std::vector<Id> piles;
  std::mutex mutex;
  pieces.ForEachOwn(
    [&](const RegionPiece& piece, Id number)
    {
      const auto finer =
        takesPart(number) ? FindFiner(pieces, tree, number) : std::vector<IndexBox>();
      if (!finer)
      {
        const std::lock_guard lock(mutex);
        piles.push_back(piece.Group);
        return;
      }
      for (const IndexBox& other : *finer)
      {
        const std::vector<CellRun> runs = ListRuns(piece, pieces.All[number], other);
        const std::lock_guard lock(mutex);
        std::vector<CellRun>& target = outgoing[pieces.All[other.Owner].Rank];
        target.insert(target.end(), runs.begin(), runs.end());
      }
    });
  piles = pieces.Over.Gather(piles);
  piled.insert(piles.begin(), piles.end());

  const std::vector<CellRun> runs = pieces.Over.Exchange(std::move(outgoing));
  std::vector<Link> links;
  const auto linkSome = [&](Span some)
  {
    std::vector<Link> found;
    for (Id run = some.Begin; run < some.End; ++run)
    {
      LinkRun(pieces, runs[run], adjacency, found);
    }
    const std::lock_guard lock(mutex);
    links.insert(links.end(), found.begin(), found.end());
  };
  pieces.Over.Together(
    [&] { ForEachSpan(static_cast<Id>(runs.size()), LightGrain / 64, linkSome); });
  return links;
}

}

// Of two lattices that meet, the coarser sends the runs of its cells that touch the other, and the
// other looks up its own beside them. So the cells under a finer level cost next to nothing.
#include "Overlaps.h"
#include "RegionLinks.h"

#include <algorithm>
#include <map>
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
  Word Label;
  bool Joins;
};

IndexBox Shifted(IndexBox box, const Index3& shift, Id times = 1)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    box.Low[axis] += times * shift[axis];
    box.High[axis] += times * shift[axis];
  }
  return box;
}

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
        runs.push_back({ cell, component, LabelOf(piece.Found, own), Joins(piece.Found, own) });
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
      if (run.Label == LabelOf(piece.Found, own) &&
        (run.Joins || Joins(piece.Found, own) ? axes >= leastAxes : isCopy))
      {
        AddLink(links, { run.Component, summary.Components.Begin + own });
      }
    });
}

/// The runs that this rank sends to each.
class RunExchange
{
public:
  explicit RunExchange(const AllPieces& pieces)
    : Pieces(pieces)
    , Outgoing(pieces.Over.Count())
  {
  }

  /// Those of a piece that touch another's box once they are moved by `shift`. Thread-safe.
  void Send(const RegionPiece& piece, Id number, const IndexBox& other, const Index3& shift = {})
  {
    std::vector<CellRun> runs =
      ListRuns(piece, this->Pieces.All[number], Shifted(other, shift, -1));
    for (CellRun& run : runs)
    {
      run.Box = Shifted(run.Box, shift);
    }
    const std::lock_guard lock(this->Mutex);
    std::vector<CellRun>& target = this->Outgoing[this->Pieces.All[other.Owner].Rank];
    target.insert(target.end(), runs.begin(), runs.end());
  }

  std::vector<Link> LinkArrivals(Adjacency adjacency)
  {
    const Ranks& ranks = this->Pieces.Over;
    const std::vector<CellRun> runs = ranks.Exchange(std::move(this->Outgoing));
    std::vector<Link> links;
    const auto linkSome = [&](Span some)
    {
      std::vector<Link> found;
      for (Id run = some.Begin; run < some.End; ++run)
      {
        LinkRun(this->Pieces, runs[run], adjacency, found);
      }
      const std::lock_guard lock(this->Mutex);
      links.insert(links.end(), found.begin(), found.end());
    };
    ranks.Together([&] { ForEachSpan(static_cast<Id>(runs.size()), LightGrain / 64, linkSome); });
    return links;
  }

private:
  const AllPieces& Pieces;
  std::vector<std::vector<CellRun>> Outgoing;
  std::mutex Mutex;
};

/// With the group as its fourth axis, since a lattice that is alone needs no frame.
IndexBox BoxInGroup(const AllPieces& pieces, Id number)
{
  IndexBox box = PointBoxOf(pieces, number);
  box.Low[3] = box.High[3] = pieces.All[number].Group;
  return box;
}

/// The box around the pieces of each group.
std::map<Id, IndexBox> FindGroupBoxes(const AllPieces& pieces)
{
  std::map<Id, IndexBox> groups;
  for (Id number = 0; number < static_cast<Id>(pieces.All.size()); ++number)
  {
    const PieceSummary& piece = pieces.All[number];
    if (!piece.HasCells)
    {
      continue;
    }
    const IndexBox own = BoxInGroup(pieces, number);
    IndexBox& box = groups.try_emplace(piece.Group, own).first->second;
    if (!piece.FillsLattice)
    {
      throw InvalidInput("only a lattice can be periodic: an image, or a rectilinear or structured "
                         "grid. A threshold's mask keeps it one");
    }
    if (box.Owner != number &&
      (piece.Space() < 0 || piece.Space() != pieces.All[box.Owner].Space()))
    {
      throw InvalidInput("the pieces of a periodic box must be images that lie on one lattice");
    }
    box = box.Enclose(own);
  }
  return groups;
}

/// From a periodic box to each of its copies around it.
std::vector<Index3> ShiftsOf(
  const IndexBox& box, const LatticeCells& piece, const PeriodicAxes& periodic)
{
  std::vector<Index3> shifts(1);
  for (int axis = 0; axis < 3; ++axis)
  {
    const Id period = box.Length(axis) - 1;
    const std::size_t count = periodic[axis] && piece.Dimensions[axis] > 1 ? shifts.size() : 0;
    for (std::size_t index = 0; index < 2 * count; ++index)
    {
      Index3 shift = shifts[index / 2];
      shift[axis] = index % 2 == 0 ? period : -period;
      shifts.push_back(shift);
    }
  }
  return { shifts.begin() + 1, shifts.end() };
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
  RunExchange exchange(pieces);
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
        exchange.Send(piece, number, other);
      }
    });
  piles = pieces.Over.Gather(piles);
  piled.insert(piles.begin(), piles.end());
  return exchange.LinkArrivals(adjacency);
}

std::vector<Link> LinkAcrossSides(
  const AllPieces& pieces, Adjacency adjacency, const PeriodicAxes& periodic)
{
  const std::map<Id, IndexBox> groups = FindGroupBoxes(pieces);
  std::vector<IndexBox> boxes;
  for (Id number = 0; number < static_cast<Id>(pieces.All.size()); ++number)
  {
    if (pieces.All[number].Components.Size() > 0)
    {
      boxes.push_back(BoxInGroup(pieces, number));
    }
  }
  const BoxTree tree(std::move(boxes));
  RunExchange exchange(pieces);
  pieces.ForEachOwn(
    [&](const RegionPiece& piece, Id number)
    {
      if (piece.Found.Count() == 0)
      {
        return;
      }
      constexpr Index3 still{};
      const Index3& stride = pieces.All[number].Place.Stride;
      for (const Index3& shift :
        ShiftsOf(groups.at(piece.Group), pieces.All[number].Lattice, periodic))
      {
        tree.ForEachMeeting(Shifted(BoxInGroup(pieces, number), shift),
          [&](const IndexBox& other)
          {
            if (std::tie(pieces.All[other.Owner].Place.Stride, other.Owner, still) <
              std::tie(stride, number, shift))
            {
              exchange.Send(piece, number, other, shift);
            }
            return true;
          });
      }
    });
  return exchange.LinkArrivals(adjacency);
}

}

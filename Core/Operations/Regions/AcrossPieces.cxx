// Only the links between components, and a few numbers for each component, go to all ranks. Each
// then numbers the regions alike.
#include "Distributed/RegionLinks.h"
#include "Forest.h"

#include <winnow/HostSort.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace winnow
{
namespace
{

/// The numbers of the pieces that have components, by the value of one member.
std::map<Id, std::vector<Id>> SetsBy(const AllPieces& pieces, Id PieceSummary::* member)
{
  std::map<Id, std::vector<Id>> sets;
  for (Id number = 0; number < static_cast<Id>(pieces.All.size()); ++number)
  {
    if (pieces.All[number].Components.Size() > 0)
    {
      sets[pieces.All[number].*member].push_back(number);
    }
  }
  return sets;
}

AllPieces Summarise(const Ranks& ranks, const std::vector<RegionPiece>& own)
{
  std::vector<PieceSummary> all;
  for (const RegionPiece& piece : own)
  {
    const CellsOnLattice on = piece.OnLattice.value_or(CellsOnLattice{});
    all.push_back({ ranks.Own(), piece.Mesh, piece.Whole, piece.Group, { 0, piece.Found.Count() },
      static_cast<bool>(piece.CellIds), piece.Cells.Count() > 0, piece.Cells.Lattice.has_value(),
      on.Lattice, on.Place });
  }
  all = ranks.Gather(all);
  Id first = 0;
  Id next = 0;
  for (PieceSummary& piece : all)
  {
    first += piece.Rank < ranks.Own() ? 1 : 0;
    piece.Components = { next, next + piece.Components.Size() };
    next = piece.Components.End;
  }
  return { ranks, own, first, std::move(all) };
}

std::vector<Link> GatherLinks(
  const AllPieces& pieces, Adjacency adjacency, const PeriodicAxes& periodic)
{
  std::set<Id> byPosition;
  std::vector<Link> links = LinkByIndex(pieces, adjacency, byPosition);
  for (const auto& [group, members] : SetsBy(pieces, &PieceSummary::Group))
  {
    const Id space = pieces.All[members.front()].Space();
    if (std::any_of(members.begin() + 1, members.end(),
          [&](Id member) { return space < 0 || pieces.All[member].Space() != space; }))
    {
      byPosition.insert(group);
    }
  }
  if (!byPosition.empty())
  {
    const std::vector<Link> more = LinkByPosition(pieces, adjacency, byPosition);
    links.insert(links.end(), more.begin(), more.end());
  }
  if (HasAny(periodic))
  {
    const std::vector<Link> more = LinkAcrossSides(pieces, adjacency, periodic);
    links.insert(links.end(), more.begin(), more.end());
  }
  std::sort(links.begin(), links.end());
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return pieces.Over.Gather(links);
}

/// What tells the order of a mesh's cells.
enum class CellOrder
{
  Pieces,
  Indices,
  GlobalIds
};

CellOrder OrderOf(const AllPieces& pieces, const std::vector<Id>& members)
{
  const LatticePlace& first = pieces.All[members.front()].Place;
  bool haveIds = members.size() > 1;
  bool haveIndices = members.size() > 1;
  std::set<Index3> starts;
  for (const Id member : members)
  {
    const PieceSummary& piece = pieces.All[member];
    haveIds = haveIds && piece.HasCellIds;
    // Without a frame, extents that start alike are not those of one lattice.
    haveIndices = haveIndices && piece.Lattice.PointCount() > 0 &&
      piece.Place.Frame == first.Frame && piece.Place.Stride == first.Stride &&
      (first.Frame >= 0 || starts.insert(piece.Place.First).second);
  }
  if (haveIds)
  {
    return CellOrder::GlobalIds;
  }
  return haveIndices ? CellOrder::Indices : CellOrder::Pieces;
}

/// For each component, a key that sorts as its lowest cell does in the whole.
void FindLowestCells(const RegionPiece& piece, CellOrder order, Index3* keys)
{
  const Components& found = piece.Found;
  const Array names = order == CellOrder::GlobalIds ? piece.CellIds : piece.OnLattice->Sites;
  std::vector<Id> lowest(found.Count(), INT64_MAX);
  // Only global ids may fall within a run.
  const GatherMap& cells = order == CellOrder::GlobalIds ? found.Cells : found.Heads;
  ForEachIndex(cells.Flags.Tuples,
    [&](Id word)
    {
      ForEachInWord(cells.Flags.Data<Word>(), word, [&](Id cell)
        { AtomicMin(&lowest[ComponentOf(found, cell)], names ? names.IdAt(cell) : cell); });
    });
  ForEachIndex(found.Count(),
    [&](Id component)
    {
      keys[component] = { 0, 0, lowest[component] };
      for (Id axis = 0, rest = lowest[component]; axis < 3 && order == CellOrder::Indices; ++axis)
      {
        const Id size = CellsAlongAxes(piece.OnLattice->Lattice)[axis];
        const LatticePlace& place = piece.OnLattice->Place;
        keys[component][2 - axis] = place.First[axis] + rest % size * place.Stride[axis];
        rest /= size;
      }
    });
}

/// The components of all pieces, in the order in which they count.
std::vector<Id> SortComponents(const AllPieces& pieces)
{
  const auto meshes = SetsBy(pieces, &PieceSummary::Mesh);
  std::vector<CellOrder> orders(pieces.All.size(), CellOrder::Pieces);
  bool needsKeys = false;
  for (const auto& [mesh, members] : meshes)
  {
    const CellOrder order = OrderOf(pieces, members);
    needsKeys = needsKeys || order != CellOrder::Pieces;
    for (const Id member : members)
    {
      orders[member] = order;
    }
  }
  std::vector<Index3> keys;
  if (needsKeys)
  {
    Partition own;
    for (const RegionPiece& piece : pieces.Own)
    {
      own.Append(piece.Found.Count());
    }
    keys.resize(own.Total());
    pieces.ForEachOwn(
      [&](const RegionPiece& piece, Id number)
      {
        if (orders[number] != CellOrder::Pieces)
        {
          FindLowestCells(piece, orders[number], &keys[own.ItemsOf(number - pieces.First).Begin]);
        }
      });
    keys = pieces.Over.Gather(keys);
  }
  std::vector<Id> sorted;
  for (const auto& [mesh, members] : meshes)
  {
    const auto first = static_cast<Id>(sorted.size());
    for (const Id member : members)
    {
      const Span components = pieces.All[member].Components;
      sorted.resize(sorted.size() + components.Size());
      std::iota(sorted.end() - components.Size(), sorted.end(), components.Begin);
    }
    if (orders[members.front()] != CellOrder::Pieces)
    {
      SortOnHost(sorted.begin() + first, sorted.end(),
        [&](Id a, Id b) { return std::tie(keys[a], a) < std::tie(keys[b], b); });
    }
  }
  return sorted;
}

struct PieceComponent
{
  RegionTotal Total;
  /// As Components::Takers, among all.
  Id Taker;
};

std::vector<PieceComponent> GatherComponents(const AllPieces& pieces)
{
  std::vector<PieceComponent> own;
  Id number = pieces.First;
  for (const RegionPiece& piece : pieces.Own)
  {
    const Components& found = piece.Found;
    const Id first = pieces.All[number++].Components.Begin;
    for (Id component = 0; component < found.Count(); ++component)
    {
      const Id taker = found.Takers ? found.Takers.IdAt(component) : component;
      own.push_back(
        { found.Totals.Data<RegionTotal>()[component], taker < 0 ? -1 : first + taker });
    }
  }
  return pieces.Over.Gather(own);
}

/// The forest's nodes are the components' places in the order.
void JoinLinked(const Forest& forest, Id* parents, const std::vector<PieceComponent>& components,
  const std::vector<Id>& places, const std::vector<Link>& links)
{
  std::vector<Link> takings;
  for (const auto& [a, b] : links)
  {
    const bool joins = components[a].Taker >= 0;
    if (joins != (components[b].Taker >= 0))
    {
      takings.push_back(joins ? Link{ a, b } : Link{ b, a });
    }
    // Cells that do not join are one only if one of them is a ghost.
    else if (joins || std::min(components[a].Total.Size, components[b].Total.Size) == 0)
    {
      forest.Join(places[a], places[b]);
    }
  }
  for (Id component = 0; component < static_cast<Id>(components.size()); ++component)
  {
    if (const Id taker = components[component].Taker; taker >= 0 && taker != component)
    {
      takings.push_back({ component, taker });
    }
  }
  for (Link& taking : takings)
  {
    taking = { forest.Find(places[taking[0]]), forest.Find(places[taking[1]]) };
  }
  for (const auto& [root, taker] : takings)
  {
    parents[root] = std::min(parents[root], taker);
  }
}

Numbering NumberLinked(const std::vector<PieceComponent>& components, const std::vector<Id>& sorted,
  const std::vector<Link>& links, const RegionChoice& choice)
{
  const auto count = static_cast<Id>(components.size());
  std::vector<Id> places(count);
  ForEachIndex(count, [&](Id place) { places[sorted[place]] = place; });
  const Array parents = Sequence(count, 1);
  const Forest forest(Context(Location::Host), parents);
  JoinLinked(forest, parents.Data<Id>(), components, places, links);

  std::vector<Id> regions(count);
  std::vector<RegionTotal> totals;
  for (const Id component : sorted)
  {
    const Id root = sorted[forest.Find(places[component])];
    regions[component] = root == component ? static_cast<Id>(totals.size()) : regions[root];
    RegionTotal& total = root == component ? totals.emplace_back() : totals[regions[root]];
    total.Size += components[component].Total.Size;
    total.Seeds += components[component].Total.Seeds;
  }
  const auto regionCount = static_cast<Id>(totals.size());
  const Numbering numbering =
    NumberRegions(Array::Of(reinterpret_cast<const Id*>(totals.data()), regionCount, 2), choice);
  return { GatherOnHost(numbering.Ids, GatherMap::Of(ArrayOf(regions), regionCount)),
    numbering.Count };
}

}

std::vector<Numbering> NumberAcrossPieces(const Ranks& ranks, const std::vector<RegionPiece>& own,
  Adjacency adjacency, const PeriodicAxes& periodic, const RegionChoice& choice)
{
  const AllPieces pieces = Summarise(ranks, own);
  const std::vector<Link> links = GatherLinks(pieces, adjacency, periodic);
  const std::vector<Id> sorted = SortComponents(pieces);
  const Numbering all = NumberLinked(GatherComponents(pieces), sorted, links, choice);
  std::vector<Numbering> numberings(own.size() + 1, { {}, all.Count });
  for (Id index = 0; index < static_cast<Id>(own.size()); ++index)
  {
    numberings[index].Ids = all.Ids.Slice(pieces.All[pieces.First + index].Components);
  }
  return numberings;
}

}

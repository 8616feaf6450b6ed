// The features of cells that touch another piece's bounds go to a rank that their positions pick,
// and are matched there. Only the links between components, and the components' sizes, go to all.
#include "../Merge/Steps.h"
#include "../Regions/Forest.h"
#include "../Runtime/Hash.h"
#include "../Transfer/HostGather.h"

#include <winnow/Route.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Regions.h>

#include <mutex>

namespace winnow
{
namespace
{

struct BorderFeature
{
  Id Piece;
  Id Component;
  Id Size;
};

/// For each rank.
struct Borders
{
  std::vector<std::vector<BorderFeature>> Features;
  std::vector<std::vector<Position>> Positions;
  std::mutex Mutex;
};

struct PieceSummary
{
  Bounds Box;
  Id Components;
};

GatherMap PointsInUse(Context& host, const CellSet& cells, const Array& flags)
{
  return Compact(host, SelectPoints(host, cells, UsedBy(flags)), cells.PointCount());
}

/// The flags of the joining cells with a point in one of the boxes.
Array FlagBorderCells(
  Context& host, const RegionPiece& piece, const CellSet& cells, const std::vector<Bounds>& boxes)
{
  const GatherMap used = PointsInUse(host, cells, piece.Found.Joining);
  const Array points = piece.PointsAt(used);
  const ArrayPortal positions(host, points);
  const Array near = Sequence(used.Flags.Tuples, 0);
  ForEachBlockOfWords(used,
    [&](Span words, Id next)
    {
      for (Id word = words.Begin; word < words.End; ++word)
      {
        ForEachInWord(used.Flags.Data<Word>(), word,
          [&](Id point)
          {
            const Bounds at = Bounds::Of(positions.AsPosition(next++));
            const auto holds = [&at](const Bounds& box) { return box.IsNear(at, 0); };
            near.Data<Word>()[word] |= Word{ std::any_of(boxes.begin(), boxes.end(), holds) }
              << point % WordBits;
          });
      }
    });
  return SelectCells(host, cells,
    Rule::Of(Rule::Kind::AllOf,
      { Rule::Flagged(piece.Found.Joining),
        Rule::Of(Rule::Kind::AnyCorner, { Rule::Flagged(near) }) }));
}

void ListBorder(const RegionPiece& piece, const std::vector<Bounds>& boxes, Adjacency adjacency,
  BorderFeature first, Borders& borders)
{
  Context host(Location::Host);
  const CellSet cells = Upload(host, piece.Cells);
  const GatherMap border = Compact(host, FlagBorderCells(host, piece, cells, boxes), cells.Count());
  const GatherMap used = PointsInUse(host, cells, border.Flags);
  const Array points = piece.PointsAt(used);
  const ArrayPortal positions(host, points);
  const Features features = ListFeatures(host, cells, border, adjacency);
  const Array cellIds = SourceIds(host, border);
  std::vector<Position> corners;
  const std::lock_guard lock(borders.Mutex);
  for (Id index = 0; index < border.Count; ++index)
  {
    const Id component = piece.Found.Ids.IdAt(MappedBefore(piece.Found.Cells, cellIds.IdAt(index)));
    for (Id feature = features.OfCells.OffsetOf(index);
      feature < features.OfCells.OffsetOf(index + 1); ++feature)
    {
      corners.clear();
      Word least = ~Word{ 0 };
      for (Id entry = features.Points.OffsetOf(feature);
        entry < features.Points.OffsetOf(feature + 1); ++entry)
      {
        const Position at = corners.emplace_back(
          positions.AsPosition(MappedBefore(used, features.Points.Ids.IdAt(entry))));
        least = std::min(least, Mix(Mix(Mix(0, KeyOf(at.X)), KeyOf(at.Y)), KeyOf(at.Z)));
      }
      const std::size_t rank = TopBits(least, 32) % borders.Features.size();
      borders.Features[rank].push_back(
        { first.Piece, first.Component + component, static_cast<Id>(corners.size()) });
      borders.Positions[rank].insert(borders.Positions[rank].end(), corners.begin(), corners.end());
    }
  }
}

using Link = std::array<Id, 2>;

/// Equal features link their components, unless all are of one piece: there, ids have decided.
std::vector<Link> FindLinks(
  const std::vector<BorderFeature>& features, const std::vector<Position>& positions)
{
  Context host(Location::Host);
  std::vector<Id> offsets{ 0 };
  for (const BorderFeature& feature : features)
  {
    offsets.push_back(offsets.back() + feature.Size);
  }
  const auto count = static_cast<Id>(features.size());
  const Array points =
    Array::Of(reinterpret_cast<const double*>(positions.data()), offsets.back(), 3);
  const Array twins = MatchSets(host,
    { count, 0, points.Tuples, MatchPoints(host, points, {}, {}).Survivors, ArrayOf(offsets),
      true });
  std::vector<bool> crosses(count);
  for (Id feature = 0; feature < count; ++feature)
  {
    const Id twin = twins.IdAt(feature);
    crosses[twin] = crosses[twin] || features[twin].Piece != features[feature].Piece;
  }
  std::vector<Link> links;
  for (Id feature = 0; feature < count; ++feature)
  {
    const Id twin = twins.IdAt(feature);
    if (const Link link{ features[twin].Component, features[feature].Component };
      crosses[twin] && link[0] != link[1] && (links.empty() || links.back() != link))
    {
      links.push_back(link);
    }
  }
  std::sort(links.begin(), links.end());
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

/// For all ranks' components.
Numbering NumberLinked(const std::vector<RegionTotal>& totals, const std::vector<Link>& links,
  const RegionChoice& choice)
{
  const auto count = static_cast<Id>(totals.size());
  const Array parents = Sequence(count, 1);
  const Forest forest{ { parents.Data<Id>(), count } };
  for (const Link& link : links)
  {
    forest.Join(link[0], link[1]);
  }
  std::vector<Id> regions(count);
  std::vector<RegionTotal> joined;
  for (Id component = 0; component < count; ++component)
  {
    const Id root = forest.Find(component);
    regions[component] = root == component ? static_cast<Id>(joined.size()) : regions[root];
    RegionTotal& total = root == component ? joined.emplace_back() : joined[regions[root]];
    total.Size += totals[component].Size;
    total.Seeds += totals[component].Seeds;
  }
  const auto joinedCount = static_cast<Id>(joined.size());
  const Numbering numbering =
    NumberRegions(Array::Of(reinterpret_cast<const Id*>(joined.data()), joinedCount, 2), choice);
  return { GatherOnHost(numbering.Ids, GatherMap::Of(ArrayOf(regions), joinedCount)),
    numbering.Count };
}

}

std::vector<Numbering> NumberAcrossPieces(const Ranks& ranks,
  const std::vector<RegionPiece>& pieces, Adjacency adjacency, const RegionChoice& choice)
{
  const auto count = static_cast<Id>(pieces.size());
  const auto forEachPiece = [&](const std::function<void(Id)>& work)
  { ranks.Together([&] { ForEachToTheEnd(count, work); }); };
  std::vector<PieceSummary> summaries(count);
  forEachPiece(
    [&](Id index)
    {
      Context host(Location::Host);
      const RegionPiece& piece = pieces[index];
      summaries[index].Components = piece.Found.Count();
      summaries[index].Box.Add(host,
        piece.PointsAt(PointsInUse(host, Upload(host, piece.Cells.Bare()), piece.Found.Joining)));
    });
  summaries = ranks.Gather(summaries);
  const Id first = NumberOverRanks(ranks, count).ItemsOf(ranks.Own()).Begin;
  Partition components;
  for (const PieceSummary& summary : summaries)
  {
    components.Append(summary.Components);
  }

  Borders borders;
  borders.Features.resize(ranks.Count());
  borders.Positions.resize(ranks.Count());
  forEachPiece(
    [&](Id index)
    {
      const Id own = first + index;
      std::vector<Bounds> boxes;
      for (const PieceSummary& other : summaries)
      {
        if (&other != &summaries[own] && other.Box.IsNear(summaries[own].Box, 0))
        {
          boxes.push_back(other.Box);
        }
      }
      if (!boxes.empty())
      {
        ListBorder(
          pieces[index], boxes, adjacency, { own, components.ItemsOf(own).Begin, 0 }, borders);
      }
    });
  const std::vector<BorderFeature> features = ranks.Exchange(std::move(borders.Features));
  const std::vector<Position> positions = ranks.Exchange(std::move(borders.Positions));
  std::vector<Link> links;
  ranks.Together([&] { links = FindLinks(features, positions); });

  std::vector<RegionTotal> totals;
  for (const RegionPiece& piece : pieces)
  {
    const auto* own = piece.Found.Totals.Data<RegionTotal>();
    totals.insert(totals.end(), own, own + piece.Found.Count());
  }
  totals = ranks.Gather(totals);
  const Numbering all = NumberLinked(totals, ranks.Gather(links), choice);
  std::vector<Numbering> numberings(count + 1, { {}, all.Count });
  for (Id index = 0; index < count; ++index)
  {
    numberings[index].Ids = all.Ids.Slice(components.ItemsOf(first + index));
  }
  return numberings;
}

}

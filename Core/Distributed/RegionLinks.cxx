// The features of cells that touch another piece's bounds go to a rank that their positions pick,
// and are matched there.
#include "RegionLinks.h"

#include "Mesh/Sets.h"
#include "Overlaps.h"
#include "Runtime/Hash.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

namespace winnow
{
namespace
{

struct BorderFeature
{
  Id Piece;
  Id Component;
  Word Label;
  Id Size;
  /// A hash of its points' global ids, or 0.
  Word Name;
  bool Joins;
  /// It is all the points of a cell that does not join, by which that finds its copies.
  bool IsCell;
};

/// For each rank.
struct Borders
{
  std::vector<std::vector<BorderFeature>> Features;
  std::vector<std::vector<Position>> Positions;
  std::mutex Mutex;
};

/// Keeps the order of the coordinates, in a range whose lengths fit an Id.
Id IndexOfCoordinate(double coordinate)
{
  const auto size = static_cast<Id>(KeyOf(std::abs(coordinate)) / 4);
  return coordinate < 0 ? -size : size;
}

IndexBox BoxOfBounds(const Bounds& bounds, Id group, Id piece)
{
  IndexBox box{ { 0, 0, 0, group }, { 0, 0, 0, group }, piece };
  for (int axis = 0; axis < 3; ++axis)
  {
    box.Low[axis] = IndexOfCoordinate(bounds.Axes[axis].Lower);
    box.High[axis] = IndexOfCoordinate(bounds.Axes[axis].Upper);
  }
  return box;
}

/// The bounds of the others that a piece meets or, if those are many, its own.
std::vector<Bounds> FindNearBounds(
  const BoxTree& tree, const std::vector<Bounds>& bounds, Id group, Id piece)
{
  constexpr std::size_t many = 64;
  std::vector<Bounds> others;
  tree.ForEachMeeting(BoxOfBounds(bounds[piece], group, piece),
    [&](const IndexBox& other)
    {
      if (other.Owner != piece)
      {
        others.push_back(bounds[other.Owner]);
      }
      return others.size() < many;
    });
  return others.size() < many ? others : std::vector{ bounds[piece] };
}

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

Word NameOf(std::vector<Id>& points, const Array& globalIds)
{
  for (Id& point : points)
  {
    point = globalIds.IdAt(point);
  }
  std::sort(points.begin(), points.end());
  const auto end = std::unique(points.begin(), points.end());
  return points.front() < 0 ? 0 : std::accumulate(points.begin(), end, Mix(0, 1), Mix) | 1;
}

void ListBorder(const RegionPiece& piece, const std::vector<Bounds>& boxes, Adjacency adjacency,
  Id number, Id firstComponent, Borders& borders)
{
  Context host(Location::Host);
  const CellSet cells = Upload(host, piece.Cells);
  const GatherMap border = Compact(host, FlagBorderCells(host, piece, cells, boxes), cells.Count());
  const GatherMap used = PointsInUse(host, cells, border.Flags);
  const Array points = piece.PointsAt(used);
  const ArrayPortal positions(host, points);
  const Features features = ListFeatures(host, cells, border, adjacency);
  const IdLists corners = piece.Found.Takers
    ? GatherCorners(host, cells, border, GatherMap::Identity(cells.PointCount()))
    : IdLists{};
  const Array cellIds = SourceIds(host, border);
  std::vector<Id> ids;
  std::vector<Position> places;
  const auto add = [&](const IdLists& lists, Id list, BorderFeature feature)
  {
    ids.clear();
    places.clear();
    Word least = ~Word{ 0 };
    for (Id entry = lists.OffsetOf(list); entry < lists.OffsetOf(list + 1); ++entry)
    {
      const Id point = ids.emplace_back(lists.Ids.IdAt(entry));
      const Position at = places.emplace_back(positions.AsPosition(MappedBefore(used, point)));
      least = std::min(least, Mix(Mix(Mix(0, KeyOf(at.X)), KeyOf(at.Y)), KeyOf(at.Z)));
    }
    feature.Size = static_cast<Id>(ids.size());
    feature.Name = piece.PointIds ? NameOf(ids, piece.PointIds) : 0;
    const std::size_t rank = TopBits(least, 32) % borders.Features.size();
    borders.Features[rank].push_back(feature);
    borders.Positions[rank].insert(borders.Positions[rank].end(), places.begin(), places.end());
  };
  const std::lock_guard lock(borders.Mutex);
  for (Id index = 0; index < border.Count; ++index)
  {
    const Id component = ComponentOf(piece.Found, cellIds.IdAt(index));
    const bool joins = Joins(piece.Found, component);
    const Word label = LabelOf(piece.Found, component);
    for (Id feature = features.OfCells.OffsetOf(index);
      feature < features.OfCells.OffsetOf(index + 1); ++feature)
    {
      add(features.Points, feature,
        { number, firstComponent + component, label, 0, 0, joins, false });
    }
    if (!joins)
    {
      add(corners, index, { number, firstComponent + component, label, 0, 0, false, true });
    }
  }
}

/// For each feature, the first with the same set of positions.
std::vector<Id> MatchPositions(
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
  const Array twins = Convert<Id>(MatchSets(host,
    { count, 0, points.Tuples, MatchPoints(host, points, {}, {}).Survivors, ArrayOf(offsets),
      true }));
  return { twins.Data<Id>(), twins.Data<Id>() + count };
}

/// Parts the twins that differ in their keys, as few do.
template <typename KeyOfFeature>
void Refine(std::vector<Id>& twins, const KeyOfFeature& keyOf)
{
  std::map<std::pair<Id, Word>, Id> firsts;
  for (Id feature = 0; feature < static_cast<Id>(twins.size()); ++feature)
  {
    if (const Word key = keyOf(feature); key != static_cast<Word>(keyOf(twins[feature])))
    {
      twins[feature] = firsts.try_emplace({ twins[feature], key }, feature).first->second;
    }
  }
}

/// For each first of some twins, whether any of them passes test(itself, the first).
template <typename Test>
std::vector<bool> AnyTwin(
  const std::vector<BorderFeature>& features, const std::vector<Id>& twins, const Test& test)
{
  std::vector<bool> found(twins.size());
  for (std::size_t feature = 0; feature < twins.size(); ++feature)
  {
    const Id twin = twins[feature];
    found[twin] = found[twin] || test(features[feature], features[twin]);
  }
  return found;
}

/// Equal features link their components, unless all are of one piece: there, ids have decided.
std::vector<Link> FindLinks(const std::vector<PieceSummary>& all,
  const std::vector<BorderFeature>& features, const std::vector<Position>& positions)
{
  using Feature = const BorderFeature&;
  std::vector<Id> twins = MatchPositions(features, positions);
  Refine(twins, [&](Id one) { return 2 * all[features[one].Piece].Group + features[one].IsCell; });
  Refine(twins, [&](Id one) { return features[one].Label; });
  const std::vector<bool> lacksNames = AnyTwin(features, twins,
    [&](Feature a, Feature b) { return a.Name == 0 || all[a.Piece].Whole != all[b.Piece].Whole; });
  Refine(twins, [&](Id one) { return lacksNames[twins[one]] ? 0 : features[one].Name; });
  const std::vector<bool> crosses =
    AnyTwin(features, twins, [](Feature a, Feature b) { return a.Piece != b.Piece; });

  // Twins are linked to one of them that joins.
  std::vector<Id> hubs(twins.size(), -1);
  for (std::size_t index = 0; index < twins.size(); ++index)
  {
    Feature feature = features[index];
    if (crosses[twins[index]] && hubs[twins[index]] < 0 && (feature.Joins || feature.IsCell))
    {
      hubs[twins[index]] = feature.Component;
    }
  }
  std::vector<Link> links;
  for (std::size_t index = 0; index < twins.size(); ++index)
  {
    if (const Id hub = hubs[twins[index]]; hub >= 0)
    {
      AddLink(links, { hub, features[index].Component });
    }
  }
  return links;
}

}

std::vector<Link> LinkByPosition(
  const AllPieces& pieces, Adjacency adjacency, const std::set<Id>& groups)
{
  const Ranks& ranks = pieces.Over;
  const auto takesPart = [&](Id number)
  {
    return pieces.All[number].Components.Size() > 0 && groups.count(pieces.All[number].Group) > 0;
  };
  std::vector<Bounds> bounds(pieces.Own.size());
  pieces.ForEachOwn(
    [&](const RegionPiece& piece, Id number)
    {
      if (takesPart(number))
      {
        Context host(Location::Host);
        bounds[number - pieces.First].Add(host,
          piece.PointsAt(PointsInUse(host, Upload(host, piece.Cells.Bare()), piece.Found.Joining)));
      }
    });
  bounds = ranks.Gather(bounds);
  std::vector<IndexBox> boxes;
  for (Id number = 0; number < static_cast<Id>(bounds.size()); ++number)
  {
    if (const IndexBox box = BoxOfBounds(bounds[number], pieces.All[number].Group, number);
      box.Volume() > 0)
    {
      boxes.push_back(box);
    }
  }
  const BoxTree tree(std::move(boxes));

  Borders borders;
  borders.Features.resize(ranks.Count());
  borders.Positions.resize(ranks.Count());
  pieces.ForEachOwn(
    [&](const RegionPiece& piece, Id number)
    {
      if (const auto near = FindNearBounds(tree, bounds, piece.Group, number); !near.empty())
      {
        ListBorder(piece, near, adjacency, number, pieces.All[number].Components.Begin, borders);
      }
    });
  const std::vector<BorderFeature> features = ranks.Exchange(std::move(borders.Features));
  const std::vector<Position> positions = ranks.Exchange(std::move(borders.Positions));
  std::vector<Link> links;
  ranks.Together([&] { links = FindLinks(pieces.All, features, positions); });
  return links;
}

}

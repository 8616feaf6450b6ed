// The nodes are the present cells, by their order among those.
#include "Backends.h"
#include "Forest.h"
#include "Mesh/Lattice.h"
#include "Mesh/Sets.h"
#include "Runtime/Environment.h"

#include <winnow/Ranges.h>
#include <winnow/primitives/Copy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// A set that is not given has all cells or, for seeds, none.
struct RolePortal
{
  RolePortal(const Context& context, const std::optional<Array>& flags, bool otherwise)
    : Flags(ReaderOf<Word>(context, flags.value_or(Array{})))
    , Otherwise(otherwise)
  {
  }
  WINNOW_HD bool operator()(Id cell) const
  {
    return this->Flags.size() > 0 ? IsFlagged(this->Flags, cell) : this->Otherwise;
  }

  ReadPortal<Word> Flags;
  bool Otherwise;
};

void JoinOnLattice(Context& context, const LatticeCells& lattice, const GatherMap& present,
  Adjacency adjacency, Forest forest)
{
  const Box box = Lattice(lattice).Cells;
  const int mostAxes = std::max(lattice.Dimension() - static_cast<int>(adjacency), 1);
  const MapPortal nodes(context, present);
  ForEachMapped(context, present,
    [=] WINNOW_HD(Id cell, Id node)
    {
      const Id3 at = box.PlaceOf(cell);
      const bool followsOne = at.X > 0 && nodes.Has(cell - 1);
      Id own = followsOne ? forest.Join(node, node - 1) : node;
      for (int row = 0; row < 4; ++row)
      {
        const int dy = row < 3 ? row - 1 : -1;
        const int dz = row < 3 ? -1 : 0;
        const int spare = mostAxes - (dy != 0) - (dz != 0);
        if (spare < 0 || at.Y + dy < 0 || at.Y + dy >= box.Size.Y || at.Z + dz < 0)
        {
          continue;
        }
        for (int dx = spare > 0 ? -1 : 0; dx <= (spare > 0 ? 1 : 0); ++dx)
        {
          const Id x = at.X + dx;
          const Id other = box.IndexOf({ x, at.Y + dy, at.Z + dz });
          // The two cells before these have joined the two rows already.
          if (x >= 0 && x < box.Size.X && nodes.Has(other) &&
            !(followsOne && x > 0 && nodes.Has(other - 1)))
          {
            own = forest.Join(own, nodes.NewId(other));
          }
        }
      }
    });
}

/// For each id, the first node that has it among those whose cell `counts`; else their number.
template <typename Counts>
Buffer<Id> FindFirstUsers(
  Context& context, const IdLists& lists, const GatherMap& present, Counts counts)
{
  Buffer<Id> users(context, lists.Limit);
  Fill(context, users, lists.Count);
  const auto output = users.Writer();
  const IdListPortal input(context, lists);
  ForEachMapped(context, present,
    [=] WINNOW_HD(Id cell, Id node)
    {
      const Span entries = counts(cell) ? input.Entries(node) : Span{};
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        AtomicMin(output.begin() + input.Ids.Get(entry), node);
      }
    });
  return users;
}

/// For each node, the ids of its features, which are equal where those are.
IdLists NameFeatures(
  Context& context, const CellSet& cells, const GatherMap& present, Adjacency adjacency)
{
  const Features features = ListFeatures(context, cells, present, adjacency);
  IdLists names = features.OfCells;
  if (adjacency != Adjacency::Point)
  {
    names.Ids = MatchSets(context, features.Points);
    names.Limit = features.Points.Count;
  }
  return names;
}

void JoinSharing(
  Context& context, const IdLists& names, const GatherMap& present, RolePortal joins, Forest forest)
{
  const Buffer<Id> userBuffer = FindFirstUsers(context, names, present, joins);
  const auto users = userBuffer.Reader();
  const IdListPortal input(context, names);
  ForEachMapped(context, present,
    [=] WINNOW_HD(Id cell, Id node)
    {
      const Span entries = joins(cell) ? input.Entries(node) : Span{};
      Id own = node;
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        const Id other = users.Get(input.Ids.Get(entry));
        own = other != node && other != own ? forest.Join(own, other) : own;
      }
    });
}

/// For each root, the lowest cell beside its tree that does not join, if that is below it. Any
/// other node has itself.
Buffer<Id> FindTakers(
  Context& context, const IdLists& names, const GatherMap& present, RolePortal joins, Forest forest)
{
  const Buffer<Id> takerBuffer =
    FindFirstUsers(context, names, present, [=] WINNOW_HD(Id cell) { return !joins(cell); });
  Buffer<Id> lowestBuffer(context, present.Count);
  Copy(context, Counting(present.Count), lowestBuffer);
  const auto takers = takerBuffer.Reader();
  const auto lowest = lowestBuffer.Writer();
  const IdListPortal input(context, names);
  ForEachMapped(context, present,
    [=] WINNOW_HD(Id cell, Id node)
    {
      const Span entries = joins(cell) ? input.Entries(node) : Span{};
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        AtomicMin(lowest.begin() + forest.Find(node), takers.Get(input.Ids.Get(entry)));
      }
    });
  return lowestBuffer;
}

void TakeIn(Context& context, ReadPortal<Id> takers, Forest forest)
{
  Schedule(context, takers.size(), [=] WINNOW_HD(Id node)
    { forest.Parents.Set(node, Minimum{}(forest.Parents.Get(node), takers.Get(node))); });
}

/// The same for the components, as Components::Takers.
Array NoteTakers(
  Context& context, const Components& found, const GatherMap& roots, ReadPortal<Id> takers)
{
  Array noted = Array::Allocate(context, ValueType::Int64, roots.Count);
  const auto output = WriterOf<Id>(context, noted);
  const MapPortal numbers(context, roots);
  const RolePortal joins(context, found.Joining, true);
  ForEachMapped(context, found.Cells,
    [=] WINNOW_HD(Id cell, Id node)
    {
      if (numbers.Has(node))
      {
        output.Set(numbers.NewId(node), joins(cell) ? numbers.NewId(takers.Get(node)) : -1);
      }
    });
  return noted;
}

/// Neighbours in the order are mostly of one component, so each run of them adds once.
Array AddUp(Context& context, const Components& found, Id count, RolePortal owned, RolePortal seeds)
{
  Array totals = Array::Allocate(context, ValueType::Int64, count, 2);
  Fill(context, WriterOf<Id>(context, totals), 0);
  auto* output = totals.Data<RegionTotal>();
  const IdPortal ids(context, found.Ids);
  const MapPortal nodes(context, found.Cells);
  constexpr Id words = 4;
  const auto flags = ReaderOf<Word>(context, found.Cells.Flags);
  Schedule(context, DivideUp(flags.size(), words),
    [=] WINNOW_HD(Id part)
    {
      Id node = nodes.NewId(part * words * WordBits);
      Id component = 0;
      Id size = 0;
      for (Id word = part * words; word < (part + 1) * words && word < flags.size(); ++word)
      {
        for (Word bits = flags.Get(word); bits != 0; bits &= bits - 1, ++node)
        {
          const Id cell = word * WordBits + LowestBit(bits);
          if (ids.Get(node) != component && size > 0)
          {
            AtomicAdd(&output[component].Size, size);
            size = 0;
          }
          component = ids.Get(node);
          size += owned(cell) ? 1 : 0;
          if (seeds(cell))
          {
            AtomicAdd(&output[component].Seeds, 1);
          }
        }
      }
      if (size > 0)
      {
        AtomicAdd(&output[component].Size, size);
      }
    });
  return totals;
}

}

Array Compiled::FirstUsers(Context& context, const IdLists& lists)
{
  return ArrayOf(context,
    FindFirstUsers(
      context, lists, GatherMap::Identity(lists.Count), RolePortal(context, {}, true)));
}

Components Compiled::FindComponents(
  Context& context, const CellSet& cells, const CellRoles<Array>& roles, Adjacency adjacency)
{
  Components found{ Compact(context, roles.Present, cells.Count()), {}, {}, roles.Present };
  const GatherMap& present = found.Cells;
  if (roles.Joining)
  {
    const Array joining = CombineFlags(
      context, cells.Count(), Logic::Either, *roles.Joining, roles.Seeds.value_or(Array{}));
    found.Joining = CombineFlags(context, cells.Count(), Logic::Both, roles.Present, joining);
  }
  Buffer<Id> parents(context, present.Count);
  Copy(context, Counting(present.Count), parents);
  const Forest forest{ parents.Writer() };
  std::optional<Buffer<Id>> takers;
  if (cells.Lattice && !roles.Joining)
  {
    JoinOnLattice(context, *cells.Lattice, present, adjacency, forest);
  }
  else
  {
    const IdLists names = NameFeatures(context, cells, present, adjacency);
    const RolePortal joins(context, found.Joining, true);
    context.Progress(0.4);
    JoinSharing(context, names, present, joins, forest);
    if (roles.Joining && !roles.Seeds)
    {
      takers.emplace(FindTakers(context, names, present, joins, forest));
    }
  }
  if (takers && !roles.IsPiece)
  {
    TakeIn(context, takers->Reader(), forest);
  }

  context.Progress(0.6);
  const GatherMap roots = CompactIf(
    context, present.Count, [=] WINNOW_HD(Id node) { return forest.Parents.Get(node) == node; });
  found.Ids = Array::Allocate(
    context, NeedsWideIds(roots.Count) ? ValueType::Int64 : ValueType::Int32, present.Count);
  const IdPortal ids(context, found.Ids);
  const MapPortal numbers(context, roots);
  Schedule(context, present.Count,
    [=] WINNOW_HD(Id node) { ids.Set(node, numbers.NewId(forest.Find(node))); });
  found.Totals = AddUp(
    context, found, roots.Count, { context, roles.Owned, true }, { context, roles.Seeds, false });
  if (takers && roles.IsPiece)
  {
    found.Takers = NoteTakers(context, found, roots, takers->Reader());
    found.Joining = roles.Present;
  }
  return found;
}

WINNOW_NAMESPACE_END

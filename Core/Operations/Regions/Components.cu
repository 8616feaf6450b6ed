// The nodes are the runs of present cells. Where cells join by their features, each is a run.
#include "Backends.h"
#include "CellRuns.h"
#include "Mesh/Match.h"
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

  WINNOW_HD Word WordAt(Id word) const
  {
    return this->Flags.size() > 0 ? this->Flags.Get(word) : LowBits(this->Otherwise ? WordBits : 0);
  }

  ReadPortal<Word> Flags;
  bool Otherwise;
};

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

/// A feature's name, with the label of a cell that has it.
struct LabelledName
{
  IdPortal Names;
  ReadPortal<Word> Labels;

  WINNOW_HD Word Hash(Id entry, Word seed) const
  {
    return Mix(Mix(seed, this->Names.Get(entry)), this->Labels.Get(entry));
  }
  WINNOW_HD bool AreEqual(Id a, Id b) const
  {
    return this->Names.Get(a) == this->Names.Get(b) && this->Labels.Get(a) == this->Labels.Get(b);
  }
};

/// New names, which cells have in common only if their labels are equal too.
IdLists PartByLabel(Context& context, IdLists names, const GatherMap& present, LabelPortal labels)
{
  const Id count = names.Ids.Tuples;
  Buffer<Word> keyBuffer(context, count);
  const auto keys = keyBuffer.Writer();
  const IdListPortal input(context, names);
  ForEachMapped(context, present,
    [=] WINNOW_HD(Id cell, Id node)
    {
      const Word key = labels.KeyAt(cell);
      const Span entries = input.Entries(node);
      for (Id entry = entries.Begin; entry < entries.End; ++entry)
      {
        keys.Set(entry, key);
      }
    });
  const LabelledName identity{ input.Ids, keyBuffer.Reader() };
  names.Ids = NeedsWideIds(count)
    ? ArrayOf(context, MatchBy<Word>(context, identity, count))
    : ArrayOf(context, MatchBy<std::uint32_t>(context, identity, count));
  names.Limit = count;
  return names;
}

/// For each node, the ids of its features, which are equal where those are.
IdLists NameFeatures(Context& context, const CellSet& cells, const GatherMap& present,
  Adjacency adjacency, const Array& labels)
{
  const Features features = ListFeatures(context, cells, present, adjacency);
  IdLists names = features.OfCells;
  if (adjacency != Adjacency::Point)
  {
    names.Ids = MatchSets(context, features.Points);
    names.Limit = features.Points.Count;
  }
  return labels ? PartByLabel(context, names, present, { context, labels }) : names;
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

void TakeIn(Context& context, ReadPortal<Id> takers, IdPortal parents)
{
  Schedule(context, takers.size(),
    [=] WINNOW_HD(Id node) { parents.Set(node, Minimum{}(parents.Get(node), takers.Get(node))); });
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

/// As Components::Labels.
Array NoteLabels(
  Context& context, const GatherMap& heads, const GatherMap& roots, LabelPortal labels)
{
  Array noted = Array::Allocate(context, ValueType::UInt64, roots.Count);
  const auto output = WriterOf<Word>(context, noted);
  const MapPortal numbers(context, roots);
  ForEachMapped(context, heads,
    [=] WINNOW_HD(Id cell, Id node)
    {
      if (numbers.Has(node))
      {
        output.Set(numbers.NewId(node), labels.CommonKeyAt(cell));
      }
    });
  return noted;
}

/// Neighbours in the order are mostly of one component, so each row of them adds once.
Array AddUp(Context& context, const Components& found, Id count, RolePortal owned, RolePortal seeds)
{
  Array totals = Array::Allocate(context, ValueType::Int64, count, 2);
  Fill(context, WriterOf<Id>(context, totals), 0);
  auto* output = totals.Data<RegionTotal>();
  const IdPortal ids(context, found.Ids);
  const RunPortal nodes(context, found.Heads);
  constexpr Id words = 4;
  const auto present = ReaderOf<Word>(context, found.Cells.Flags);
  Schedule(context, DivideUp(present.size(), words),
    [=] WINNOW_HD(Id part)
    {
      Id component = 0;
      Id size = 0;
      for (Id word = part * words; word < (part + 1) * words && word < present.size(); ++word)
      {
        Word left = present.Get(word);
        // The first run may have begun in an earlier word.
        Word heads = nodes.Heads.Get(word) & (left - 1);
        for (Id node = left != 0 ? nodes.Of(word * WordBits + LowestBit(left)) : 0; left != 0;
          ++node, heads &= heads - 1)
        {
          const Word run = left & ~heads & (heads - 1);
          left ^= run;
          if (ids.Get(node) != component && size > 0)
          {
            AtomicAdd(&output[component].Size, size);
            size = 0;
          }
          component = ids.Get(node);
          size += PopCount(run & owned.WordAt(word));
          if (const Word seeded = run & seeds.WordAt(word); seeded != 0)
          {
            AtomicAdd(&output[component].Seeds, PopCount(seeded));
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
  Components found{ Compact(context, roles.Present, cells.Count()), {}, {}, {}, roles.Present };
  const GatherMap& present = found.Cells;
  if (roles.Labels)
  {
    RequireShape(roles.Labels, cells.Count(), 1, "the array of labels");
  }
  if (roles.Joining)
  {
    const Array joining = CombineFlags(
      context, cells.Count(), Logic::Either, *roles.Joining, roles.Seeds.value_or(Array{}));
    found.Joining = CombineFlags(context, cells.Count(), Logic::Both, roles.Present, joining);
  }
  JoinedRuns runs;
  std::optional<Buffer<Id>> takers;
  if (cells.Lattice && !roles.Joining && cells.Count() > 0)
  {
    const Touching lattice{ CellsAlongAxes(*cells.Lattice),
      std::max(cells.Lattice->Dimension() - static_cast<int>(adjacency), 1), roles.Periodic };
    runs = JoinOnLattice(context, lattice, roles.Present, roles.Labels);
  }
  else
  {
    const IdLists names = NameFeatures(context, cells, present, adjacency, roles.Labels);
    const RolePortal joins(context, found.Joining, true);
    context.Progress(0.4);
    runs = { present, PlantForest(context, present.Count) };
    const Forest forest(context, runs.Parents);
    JoinSharing(context, names, present, joins, forest);
    if (roles.Joining && !roles.Seeds)
    {
      takers.emplace(FindTakers(context, names, present, joins, forest));
    }
  }
  if (takers && !roles.IsPiece)
  {
    TakeIn(context, takers->Reader(), { context, runs.Parents });
  }

  context.Progress(0.6);
  const auto [roots, numbers] = NumberTrees(context, runs.Parents, 0);
  found.Heads = runs.Heads;
  found.Ids = numbers;
  found.Totals = AddUp(
    context, found, roots.Count, { context, roles.Owned, true }, { context, roles.Seeds, false });
  if (takers && roles.IsPiece)
  {
    found.Takers = NoteTakers(context, found, roots, takers->Reader());
    found.Joining = roles.Present;
  }
  if (roles.Labels && roles.IsPiece)
  {
    found.Labels = NoteLabels(context, found.Heads, roots, { context, roles.Labels });
  }
  return found;
}

WINNOW_NAMESPACE_END

// From each point's survivor to the merged mesh.
#include "Backends.h"
#include "Runtime/Environment.h"
#include "Runtime/SortPairs.h"
#include "Steps.h"

#include <winnow/primitives/Copy.h>
#include <winnow/primitives/UniqueByKey.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// From an input point to its output id.
struct Renumbering
{
  Renumbering(const Context& context, const Merged& merged)
    : Survivors(context, merged.Survivors)
    , Staying(context, merged.Points)
  {
  }

  /// Only for a point whose group stays.
  WINNOW_HD Id operator()(Id point) const
  {
    return this->Staying.NewId(this->Survivors.Get(point));
  }
  WINNOW_HD Id OrElse(Id point, Id removed) const
  {
    return this->Staying.Has(this->Survivors.Get(point)) ? (*this)(point) : removed;
  }

  IdPortal Survivors;
  MapPortal Staying;
};

GatherMap MapSurvivors(Context& context, const Array& survivorArray)
{
  const IdPortal survivors(context, survivorArray);
  return CompactIf(context, survivorArray.Tuples,
    [=] WINNOW_HD(Id point) { return survivors.Get(point) == point; });
}

GatherMap MapUsedSurvivors(Context& context, const Array& survivorArray, const Array& corners)
{
  const IdPortal survivors(context, survivorArray);
  const Array flags = CombineFlags(context, survivorArray.Tuples, Logic::None);
  const auto output = WriterOf<Word>(context, flags);
  const IdPortal ids(context, corners);
  Schedule(context, corners.Tuples,
    [=] WINNOW_HD(Id entry) { SetFlag(output, survivors.Get(ids.Get(entry))); });
  return Compact(context, flags, survivorArray.Tuples);
}

IdLists RenumberCorners(Context& context, const IdLists& corners, const Merged& merged)
{
  IdLists renumbered = corners;
  renumbered.Limit = merged.Points.Count;
  renumbered.Offsets =
    Gather(context, corners.Offsets, GatherMap::Identity(corners.Offsets.Tuples));
  renumbered.Ids = Array::Allocate(context, IdTypeFor(renumbered.Limit), corners.Ids.Tuples);
  const IdPortal input(context, corners.Ids);
  const IdPortal output(context, renumbered.Ids);
  const Renumbering newId(context, merged);
  Schedule(context, corners.Ids.Tuples,
    [=] WINNOW_HD(Id entry) { output.Set(entry, newId(input.Get(entry))); });
  return renumbered;
}

template <typename Index>
IdLists GroupMembersAs(Context& context, const Merged& merged)
{
  const Id count = merged.Points.SourceCount;
  const Id groupCount = merged.Points.Count;
  Buffer<Index> groupBuffer(context, count);
  Buffer<Index> memberBuffer(context, count);
  const auto groups = groupBuffer.Writer();
  const auto members = memberBuffer.Writer();
  const Renumbering newId(context, merged);
  Schedule(context, count,
    [=] WINNOW_HD(Id point)
    {
      groups.Set(point, static_cast<Index>(newId.OrElse(point, groupCount)));
      members.Set(point, static_cast<Index>(point));
    });
  SortPairs(context, groups, members, 0, BitWidth(groupCount));
  // No group is empty, so each begins where the key changes. The last holds the removed points.
  Buffer<Index> offsets(context, groupCount + 1);
  const auto starts = offsets.Writer();
  Fill(context, starts.Slice({ groupCount, groupCount + 1 }), static_cast<Index>(count));
  ForEachMapped(context, UniqueByKey(context, groupBuffer.Reader()),
    [=] WINNOW_HD(Id place, Id group) { starts.Set(group, static_cast<Index>(place)); });
  memberBuffer.Truncate(offsets.Read(context, groupCount));
  return { groupCount, 0, count, ArrayOf(context, memberBuffer), ArrayOf(context, offsets), true };
}

}

Merged Compiled::MergeMatches(Context& context, const Matches& matches, const CellSet& cells,
  const MergeOptions& options, const Array& cellGhosts)
{
  const Id count = cells.PointCount();
  detail::RequireSize(matches.Survivors.Tuples, count, "the point array");
  CellSet listed = cells;
  IdLists& corners = listed.Corners = CornersOf(context, cells);
  Merged merged{ matches,
    { RepairCells(context, listed, matches.Survivors, cellGhosts, options), {}, {} } };
  if (!merged.Cells.IsIdentity())
  {
    corners = GatherLists(context, corners, merged.Cells, GatherMap::Identity(count));
  }
  merged.Points = MapSurvivors(context, matches.Survivors);
  merged.Claimed = count - merged.Points.Count;
  if (options.RemoveUnused)
  {
    merged.Points = MapUsedSurvivors(context, matches.Survivors, corners.Ids);
  }
  corners = RenumberCorners(context, corners, merged);
  const Array newIds = cells.Faces ? MergedIds(context, merged) : Array{};
  merged.NewCells = GatherCells(context, cells, merged.Cells, corners, newIds);
  if (cells.IsPolyData)
  {
    CollapseCells(context, options, merged);
  }
  return merged;
}

Array Compiled::MergedIds(Context& context, const Merged& merged)
{
  Array ids = AllocateIds(context, merged.Points.SourceCount, merged.Points.Count);
  const IdPortal output(context, ids);
  const Renumbering newId(context, merged);
  Schedule(
    context, ids.Tuples, [=] WINNOW_HD(Id point) { output.Set(point, newId.OrElse(point, -1)); });
  return ids;
}

IdLists Compiled::GroupMembers(Context& context, const Merged& merged)
{
  return NeedsWideIds(merged.Points.SourceCount + 1)
    ? GroupMembersAs<Word>(context, merged)
    : GroupMembersAs<std::uint32_t>(context, merged);
}

Array Compiled::SharedBits(Context& context, const Merged& merged, const Array& bytes)
{
  RequireShape(bytes, merged.Points.SourceCount, 1, "the ghost array");
  // Atomics work on words, so this collects, a byte a point, the bits that some member lacks.
  const Id wordCount = DivideUp(merged.Points.Count, sizeof(Word));
  Array shared = Array::Allocate(context, ValueType::UInt8, wordCount * Id{ sizeof(Word) });
  const WritePortal<Word> words(shared.Data<Word>(), wordCount);
  const ArrayPortal input(context, bytes);
  const Renumbering newId(context, merged);
  Fill(context, words, 0);
  Schedule(context, bytes.Tuples,
    [=] WINNOW_HD(Id point)
    {
      if (const Id group = newId.OrElse(point, -1); group >= 0)
      {
        const auto lacking = static_cast<std::uint8_t>(~input.Get<std::uint8_t>(point));
        AtomicOr(words.begin() + group / 8, Word{ lacking } << (group % 8 * 8));
      }
    });
  Schedule(context, wordCount, [=] WINNOW_HD(Id word) { words.Set(word, ~words.Get(word)); });
  return shared.Slice({ 0, merged.Points.Count });
}

WINNOW_NAMESPACE_END

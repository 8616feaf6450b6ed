#include "Backends.h"
#include "Collapse.h"
#include "Match.h"
#include "SortPairs.h"

#include "../Runtime/Environment.h"
#include "../Runtime/Transfer.h"

#include <winnow/HostParallel.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Search.h>

#include <future>

WINNOW_NAMESPACE_BEGIN
namespace
{

void CheckRequest(const MergeRequest& request)
{
  const Id count = request.Points.Tuples;
  RequireShape(request.Points, count, 3, "the point array");
  if (request.MustMatch)
  {
    RequireShape(*request.MustMatch, count, request.MustMatch->Components(), "the merging array");
  }
  if (request.Ghosts)
  {
    RequireShape(*request.Ghosts, count, 1, "the ghost array");
  }
  if (request.Collapse && request.Collapse->Kinds)
  {
    RequireShape(*request.Collapse->Kinds, request.Cells.Count, 1, "the list of cell kinds");
  }
  if (!(request.Tolerance >= 0))
  {
    throw InvalidInput("the tolerance is negative or NaN");
  }
}

/// Device bytes. The cells add to the matching's only if they go up beside it.
struct Need
{
  Id Matching;
  Id Cells;
  Id Renumbering;

  Need(const MergeRequest& request, Id indexBytes)
  {
    constexpr Id scratch = Id{ 1 } << 18;
    const Id count = request.Points.Tuples;
    const Id coordinates = request.Points.Type == ValueType::Float32 ? 12 : 24;
    const Id input = scratch + count * (request.Points.TupleBytes() + 1);
    const Id sorting = 4 * indexBytes + (request.Tolerance > 0 ? coordinates : 0) +
      (request.MustMatch ? request.MustMatch->TupleBytes() : 0);
    this->Matching = input + count * sorting;
    this->Cells = (request.Cells.Connectivity.Count + request.Cells.Offsets.Count) * indexBytes;
    // Groups, and cells that collapse, take a sort of 64-bit pairs.
    constexpr Id pairSort = 4 * sizeof(Word);
    const Id sorted =
      std::max(request.WantGroups ? count : 0, request.Collapse ? request.Cells.Count : 0);
    this->Renumbering = input + count * indexBytes + 2 * this->Cells + sorted * pairSort;
  }
};

struct Bounds
{
  Vec<double, 3> Lower{ { DBL_MAX, DBL_MAX, DBL_MAX } };
  Vec<double, 3> Upper{ { -DBL_MAX, -DBL_MAX, -DBL_MAX } };
};

struct EncloseBounds : Commutative
{
  WINNOW_HD Bounds operator()(Bounds a, const Bounds& b) const
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      a.Lower[axis] = Minimum{}(a.Lower[axis], b.Lower[axis]);
      a.Upper[axis] = Maximum{}(a.Upper[axis], b.Upper[axis]);
    }
    return a;
  }
};

double Diagonal(Context& context, ValuePortal points, Id count)
{
  const auto boundsOf = [=] WINNOW_HD(Id id) -> Bounds
  {
    const Point point = points.AsPoint(id);
    const Vec<double, 3> coordinates{ { point.X, point.Y, point.Z } };
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (std::isfinite(coordinates[axis]))
      {
        bounds.Lower[axis] = bounds.Upper[axis] = coordinates[axis];
      }
    }
    return bounds;
  };
  const Bounds bounds = Reduce(context, Generated(count, boundsOf), Bounds{}, EncloseBounds{});
  std::array<double, 3> sides{};
  for (int axis = 0; axis < 3; ++axis)
  {
    sides[axis] = std::clamp(bounds.Upper[axis] - bounds.Lower[axis], 0.0, DBL_MAX);
  }
  const ArrayView view = InterleavedView(sides.data(), 1, 3);
  return ValuePortal::InPlace(view).Magnitude(0);
}

/// From an input point to its output id.
template <typename Index>
struct Renumbering
{
  ReadPortal<Index> Survivors;
  RankPortal Kept;

  /// Only for a point whose group stays.
  WINNOW_HD Id operator()(Id point) const { return this->Kept.Rank(this->Survivors.Get(point)); }
  WINNOW_HD Id OrElse(Id point, Id removed) const
  {
    return this->Kept.Has(this->Survivors.Get(point)) ? (*this)(point) : removed;
  }
};

template <typename Index>
Buffer<Word> FlagKeptPoints(
  Context& context, ReadPortal<Index> survivors, IdsView ids, bool removeUnused)
{
  Buffer<Word> flags(context, WordCount(survivors.size()));
  const auto output = flags.Writer();
  if (removeUnused)
  {
    Fill(context, flags, 0);
    Schedule(context, ids.Count,
      [=] WINNOW_HD(Id entry) { SetFlag(output, survivors.Get(ids.Get(entry))); });
  }
  else
  {
    FlagIf(
      context, survivors.size(), [=] WINNOW_HD(Id point)
      { return survivors.Get(point) == static_cast<Index>(point); }, output);
  }
  return flags;
}

HostBuffer<Id> CopyOffsets(const ListedCells& cells, Id cellSize)
{
  if (cellSize > 0 || cells.Count == 0)
  {
    return Multiples(cells.Count + 1, cellSize);
  }
  HostBuffer<Id> offsets(cells.Count + 1);
  ForEachIndex(offsets.size(), [&](Id cell) { offsets[cell] = cells.Offsets.Get(cell); });
  return offsets;
}

template <typename Index>
void RenumberCells(Context& context, const MergeRequest& request, CellPortal cells,
  Renumbering<Index> newId, MergeResult& result)
{
  const IdsView oldIds = cells.Connectivity;
  const Id pointCount = result.Points.Count();
  CellList list;
  list.Connectivity = HostBuffer<Id>(oldIds.Count);
  const IdBuffer ids(context, oldIds.Count, pointCount, list.Connectivity.data());
  const IdWriter output = ids.Writer();
  Schedule(context, oldIds.Count,
    [=] WINNOW_HD(Id entry) { output.Set(entry, newId(oldIds.Get(entry))); });
  cells.Connectivity = ids.Reader();
  if (CollapseCells(context, cells, request, result))
  {
    return;
  }

  ids.Download(context, { 0, oldIds.Count }, list.Connectivity.data());
  {
    const Stopwatch stopwatch(context.GetTransferTimes().Download);
    list.Offsets = CopyOffsets(request.Cells, cells.CellSize);
  }
  result.NewCells.resize(request.Collapse ? PolyKindCount : 1);
  result.NewCells[request.Collapse ? static_cast<int>(request.Collapse->Kind) : 0] =
    std::move(list);
  if (request.KeepOnDevice && !context.SharesHostMemory() && request.Cells.Count > 0)
  {
    Buffer<Id> offsets(context, cells.CellSize > 0 ? 0 : request.Cells.Count + 1);
    const auto copy = offsets.Writer();
    Schedule(
      context, offsets.size(), [=] WINNOW_HD(Id cell) { copy.Set(cell, cells.Offsets.Get(cell)); });
    result.NewCellsHome = ids.KeepAsCells(context, pointCount, cells.CellSize, offsets);
  }
}

template <typename Index>
HostBuffer<Id> MakeMap(Context& context, Renumbering<Index> newId, Id outputCount)
{
  HostBuffer<Id> map(newId.Survivors.size());
  const IdBuffer ids(context, map.size(), outputCount, map.data());
  const IdWriter output = ids.Writer();
  Schedule(
    context, map.size(), [=] WINNOW_HD(Id point) { output.Set(point, newId.OrElse(point, -1)); });
  ids.Download(context, { 0, map.size() }, map.data());
  return map;
}

template <typename Index>
Groups MakeGroups(Context& context, Renumbering<Index> newId, Id outputCount)
{
  const Id count = newId.Survivors.size();
  Buffer<Word> groupBuffer(context, count);
  Buffer<Word> memberBuffer(context, count);
  const auto groups = groupBuffer.Writer();
  const auto members = memberBuffer.Writer();
  Schedule(context, count,
    [=] WINNOW_HD(Id point)
    {
      groups.Set(point, newId.OrElse(point, outputCount));
      members.Set(point, point);
    });
  SortPairs(context, groups, members, 0, BitWidth(outputCount));
  const Buffer<Id> offsets(context, outputCount + 1);
  LowerBounds(context, groups, Counting<Word>(outputCount + 1), offsets);
  Groups result{ offsets.ToHost(context), HostBuffer<Id>(count) };
  context.Download(result.Members.data(), members.begin(), count * sizeof(Id));
  return result;
}

template <typename Index>
HostBuffer<std::uint8_t> SharedGhostBits(
  Context& context, const ArrayView& view, Renumbering<Index> newId, Id outputCount)
{
  // Atomics work on words, so this collects, a byte a point, the bits that some member lacks.
  const StagedArray staged = StageArray(context, view, { 0, view.Tuples });
  const ValuePortal ghosts = staged.Portal;
  Buffer<Word> wordBuffer(context, DivideUp(outputCount, sizeof(Word)));
  Fill(context, wordBuffer, 0);
  const auto words = wordBuffer.Writer();
  Schedule(context, view.Tuples,
    [=] WINNOW_HD(Id point)
    {
      if (const Id group = newId.OrElse(point, -1); group >= 0)
      {
        const auto lacking = static_cast<std::uint8_t>(~ghosts.Get<std::uint8_t>(point));
        AtomicOr(words.begin() + group / 8, Word{ lacking } << (group % 8 * 8));
      }
    });
  Schedule(context, words.size(), [=] WINNOW_HD(Id word) { words.Set(word, ~words.Get(word)); });
  HostBuffer<std::uint8_t> bits(outputCount);
  context.Download(bits.data(), words.begin(), outputCount);
  return bits;
}

/// Checks the cells and sends them up, on a stream and a thread of its own where that pays, since
/// the link is idle while the GPU sorts.
std::future<CellSource> StartStagingCells(
  Context& context, const MergeRequest& request, bool hasRoom)
{
  const ListedCells& cells = request.Cells;
  const bool overlap = hasRoom && !context.SharesHostMemory() &&
    cells.Connectivity.Count > Id{ 1 } << 20 && !(cells.Home && cells.Home->IsFilled());
  return std::async(overlap ? std::launch::async : std::launch::deferred,
    [&cells, pointCount = request.Points.Tuples, backend = context.GetBackend()]
    {
      Context side(backend);
      std::optional<CellSource> source;
      WithThreadLimit(
        [&] { source.emplace(side, cells, pointCount).Stage(side, { 0, cells.Count }); });
      return source.value();
    });
}

template <typename Index>
MergeResult MergeAs(Context& context, const MergeRequest& request)
{
  const Id count = request.Points.Tuples;
  const Span everyPoint{ 0, count };
  const Need need(request, sizeof(Index));
  RequireDeviceBytes(context, std::max(need.Matching, need.Renumbering), "merging");
  const bool hasRoom = context.Affordable(need.Matching + need.Cells) == need.Matching + need.Cells;
  MergeResult result;

  std::optional<Stage> stage(std::in_place, context, "match points", 0);
  StagedArray points = StageArray(context, request.Points, everyPoint);
  StagedArray mustMatch = StageArray(context, request.MustMatch, everyPoint);
  std::future<CellSource> pendingCells = StartStagingCells(context, request, hasRoom);
  context.Progress(0.15);
  if (request.Tolerance > 0 && !request.MustMatch)
  {
    const double unit = request.ToleranceIsRelative ? Diagonal(context, points.Portal, count) : 1;
    result.Tolerance = unit > 0 ? std::min(request.Tolerance * unit, DBL_MAX) : 0;
  }
  const Buffer<Index> survivors = result.Tolerance > 0
    ? MatchNear<Index>(context, points.Portal, request.Points, result.Tolerance)
    : MatchEqual<Index>(context, points.Portal, mustMatch.Portal, count);
  mustMatch = {};

  stage.emplace(context, "renumber", 0.7);
  std::optional<Stopwatch> waiting(std::in_place, context.GetTransferTimes().Upload);
  CellSource source = pendingCells.get();
  waiting.reset();
  StagedCells cells = source.Stage(context, { 0, request.Cells.Count });
  cells.Portal.Connectivity.Count = source.OffsetOf(request.Cells.Count);
  const RankedFlags kept(context,
    FlagKeptPoints(context, survivors.Reader(), cells.Portal.Connectivity, request.RemoveUnused));
  result.Points = DownloadSelection(context, kept, count, request.KeepOnDevice);
  // The host would read every line of the coordinates to pick out a few.
  if (!context.SharesHostMemory() && hasRoom && kept.Count() < count / 2)
  {
    const Buffer<char> coordinates(context, kept.Count() * request.Points.TupleBytes());
    GatherKept(context, points.Portal, kept.Reader(), coordinates.begin());
    result.Coordinates = coordinates.ToHost(context);
  }
  points = {};
  const Renumbering<Index> newId{ survivors.Reader(), kept.Reader() };
  RenumberCells(context, request, cells.Portal, newId, result);
  if (request.Ghosts)
  {
    result.Ghosts = SharedGhostBits(context, *request.Ghosts, newId, kept.Count());
  }
  if (request.WantMap)
  {
    result.Map = MakeMap(context, newId, kept.Count());
  }
  if (request.WantGroups)
  {
    result.Members = MakeGroups(context, newId, kept.Count());
  }
  return result;
}

}
WINNOW_NAMESPACE_END

template <>
winnow::MergeResult winnow::MergeOn<winnow::CompiledBackend>(
  Context& context, const MergeRequest& request)
{
  CheckRequest(request);
  return NeedsWideIds(request.Points.Tuples) ? MergeAs<Word>(context, request)
                                             : MergeAs<std::uint32_t>(context, request);
}

#include "../Runtime/Environment.h"
#include "../Runtime/Queue.h"

#include <winnow/HostParallel.h>
#include <winnow/Stopwatch.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

#include <future>

namespace winnow
{
namespace
{

/// Backend bytes. The cells add to the matching's only if they go up beside it.
struct Need
{
  Id Matching;
  Id Cells;
  Id Renumbering;
  /// The least that the result takes on the host.
  Id Output;

  explicit Need(const MergeJob& job)
  {
    constexpr Id scratch = Id{ 1 } << 18;
    const Id count = job.Points.Tuples;
    const Id indexBytes = BytesOfId(count);
    const Id coordinates = job.Points.Type == ValueType::Float32 ? 12 : 24;
    const Id input = scratch + count * (job.Points.TupleBytes() + 1);
    const Id sorting =
      4 * indexBytes + (job.Options.Tolerance > 0 ? coordinates : 0) + job.MustMatch.TupleBytes();
    const Id ordering = job.Options.Survives == Precedence::LowestId
      ? 0
      : Id{ sizeof(Id) } + job.Points.TupleBytes() + job.MustMatch.TupleBytes();
    this->Matching = input + count * (sorting + ordering);
    const IdLists& corners = job.Cells.Corners;
    const Id ids = job.Cells.Lattice ? corners.Count * corners.Size : corners.Ids.Tuples;
    this->Cells = (ids + corners.Offsets.Tuples) * indexBytes +
      (job.Cells.IsPolyData ? job.Cells.Types.Bytes() : 0);
    this->Matching += ordering > 0 ? this->Cells : 0;
    this->Output = ids * Id{ sizeof(Id) };
    // Groups, and cells that collapse, take a sort of 64-bit pairs.
    constexpr Id pairSort = 4 * sizeof(Word);
    const Id sorted =
      std::max(job.WantGroups ? count : 0, job.Cells.IsPolyData ? corners.Count : 0);
    this->Renumbering = input + count * indexBytes + 2 * this->Cells + sorted * pairSort;
  }
};

/// Checks the cells and sends them up, on a stream and a thread of its own where that pays, since
/// the link is idle while the GPU sorts.
std::future<CellSet> StartUpload(Context& context, const CellSet& given, bool hasRoom)
{
  // Of the types, only polydata's decide anything.
  CellSet cells = given.Bare();
  cells.Types = given.IsPolyData ? given.Types : Array{};
  const bool overlap = hasRoom && !context.SharesHostMemory() &&
    cells.Corners.Ids.Tuples > Id{ 1 } << 20 && !IsCached(context, cells.Corners);
  return std::async(overlap ? std::launch::async : std::launch::deferred,
    [cells, location = context.GetLocation()]() mutable
    {
      Context side(location);
      WithThreadLimit([&] { cells = Upload(side, cells); });
      return cells;
    });
}

/// Waits for them, and keeps them until the context's queued work has read them.
std::shared_ptr<const CellSet> AwaitCells(Context& context, std::future<CellSet> upload)
{
  const Stopwatch waiting(context.GetTransferTimes().Upload);
  return std::static_pointer_cast<const CellSet>(
    context.GetQueue().Hold(std::make_shared<CellSet>(upload.get())));
}

}

void RequireRoom(Context& context, const MergeJob& job)
{
  const Need need(job);
  RequireDeviceBytes(context, std::max(need.Matching, need.Renumbering), "merging");
  // On the host, the points are read in place, and a lattice's corners are listed before they are
  // renumbered.
  const Id working =
    std::max(need.Matching - job.Points.Bytes(), (job.Cells.Lattice ? 2 : 1) * need.Output);
  RequireHostBytes((job.Points.First ? 0 : job.Points.Bytes()) +
      (context.SharesHostMemory() ? working : need.Output),
    "merging");
}

MergeOutput MergeFromHost(Context& context, const MergeJob& job)
{
  RequireRoom(context, job);
  const Need need(job);
  const bool hasRoom = context.Affordable(need.Matching + need.Cells) == need.Matching + need.Cells;

  std::optional<Stage> stage(std::in_place, context, "match points", 0);
  Array points = Upload(context, job.Points);
  Array mustMatch = Upload(context, job.MustMatch);
  std::future<CellSet> upload = StartUpload(context, job.Cells, hasRoom);
  std::shared_ptr<const CellSet> cells;
  std::optional<GatherMap> order;
  if (job.Options.Survives != Precedence::LowestId)
  {
    cells = AwaitCells(context, std::exchange(upload, {}));
    order = OrderPoints(context, *cells, Upload(context, job.Ghosts), job.Options.Survives);
  }
  context.Progress(0.15);
  const Matches matches = MatchPoints(context, points, mustMatch, job.Options, order);
  mustMatch = {};
  order.reset();

  stage.emplace(context, "renumber", 0.7);
  cells = cells ? cells : AwaitCells(context, std::move(upload));
  Merged merged = MergeMatches(context, matches, *std::exchange(cells, nullptr), job.Options);
  MergeOutput output;
  output.Tolerance = merged.Tolerance;
  output.KindCounts = merged.KindCounts;
  output.Points = Download(context, merged.Points, job.Cache);
  output.Cells = Download(context, std::exchange(merged.Cells, {}));
  output.NewCells = Download(context, std::exchange(merged.NewCells, {}), job.Cache);
  // The host would read every line of the coordinates to pick out a few.
  if (!context.SharesHostMemory() && hasRoom && merged.Points.Count < points.Tuples / 2)
  {
    output.Coordinates = Download(context, Gather(context, points, merged.Points));
  }
  points = {};
  if (job.Ghosts)
  {
    output.Ghosts = Download(context, SharedBits(context, merged, Upload(context, job.Ghosts)));
  }
  if (job.WantIds || job.Cells.Faces)
  {
    output.Ids = DownloadIds(context, MergedIds(context, merged));
  }
  if (job.WantGroups)
  {
    output.Groups = Download(context, GroupMembers(context, merged));
  }
  if (!job.Cells.IsPolyData)
  {
    const Stopwatch stopwatch(context.GetTransferTimes().Download);
    Context host(Location::Host);
    output.NewCells =
      GatherCells(host, job.Cells, output.Cells, output.NewCells.Corners, output.Ids);
  }
  return output;
}

}

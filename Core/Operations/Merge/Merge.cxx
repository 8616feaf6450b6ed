#include "Driver/Batch.h"
#include "Runtime/Environment.h"
#include "Runtime/Queue.h"

#include <winnow/HostParallel.h>
#include <winnow/Stopwatch.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

#include <future>

namespace winnow
{
namespace
{

bool Repairs(const MergeJob& job)
{
  MergeOptions options = job.Options;
  options.RemoveGhostTwins = options.RemoveGhostTwins && job.CellGhosts;
  return options.Repairs();
}

bool NeedsTypes(const MergeJob& job)
{
  return job.Cells.IsPolyData || job.WantEdges || Repairs(job);
}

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
    this->Cells =
      (ids + corners.Offsets.Tuples) * indexBytes + (NeedsTypes(job) ? job.Cells.Types.Tuples : 0);
    this->Matching += ordering > 0 ? this->Cells : 0;
    this->Output = ids * Id{ sizeof(Id) };
    // Groups, and cells that collapse or are repaired, take a sort of 64-bit pairs.
    constexpr Id pairSort = 4 * sizeof(Word);
    const Id sorted = std::max({ job.WantGroups ? count * pairSort : 0,
      job.Cells.IsPolyData || Repairs(job) ? job.Cells.Count() * pairSort : 0,
      job.WantEdges ? ids * pairSort / 2 : 0 });
    this->Renumbering = input + count * indexBytes + 2 * this->Cells + sorted;
  }
};

/// Checks the cells and sends them up, on a stream and a thread of its own where that pays, since
/// the link is idle while the GPU sorts.
std::future<CellSet> StartUpload(Context& context, const MergeJob& job, bool isLargeAndFits)
{
  CellSet cells = job.Cells.Bare();
  cells.Types = NeedsTypes(job) ? job.Cells.Types : Array{};
  const bool overlap = isLargeAndFits && !context.SharesHostMemory() && !cells.Lattice &&
    !IsCached(context, cells.Corners);
  return std::async(overlap ? std::launch::async : std::launch::deferred,
    [cells, location = context.GetLocation()]() mutable
    {
      Context side(location);
      WithThreadLimit([&] { cells = Upload(side, cells); });
      return std::exchange(cells, {});
    });
}

/// Waits for them, and keeps them until the context's queued work has read them.
std::shared_ptr<const CellSet> AwaitCells(Context& context, std::future<CellSet> upload)
{
  const Stopwatch waiting(context.GetTransferTimes().Upload);
  return std::static_pointer_cast<const CellSet>(
    context.GetQueue().Hold(std::make_shared<CellSet>(upload.get())));
}

void RequireRoom(Context& context, const MergeJob& job, const Need& need)
{
  RequireDeviceBytes(context, std::max(need.Matching, need.Renumbering), "merging");
  // The host reads stored points in place, and lists other corners before it renumbers them.
  const bool lists = job.Cells.Lattice || job.Cells.Corners.Ids.Made;
  const Id working = std::max(
    need.Matching - (job.Points.Made ? 0 : job.Points.Bytes()), (lists ? 2 : 1) * need.Output);
  RequireHostBytes(context.SharesHostMemory() ? working : need.Output, "merging");
}

/// All its cells stay, in their order, and it asks for nothing that would have to be cut apart.
bool IsPlain(const MergeJob& job)
{
  const MergeOptions& options = job.Options;
  return job.Cells.Count() > 0 && !job.Cells.IsPolyData && !job.Cells.Faces && !job.MustMatch &&
    !job.WantIds && !job.WantGroups && !job.WantEdges && !options.Repairs() &&
    options.By == MergeBy::Position && options.Survives == Precedence::LowestId &&
    (options.Tolerance == 0 || !options.ToleranceIsRelative);
}

bool CanJoinMerges(const MergeJob& a, const MergeJob& b)
{
  return IsPlain(a) && HaveOneForm(a.Points, b.Points) && HaveOneForm(a.Ghosts, b.Ghosts) &&
    a.Options.Tolerance == b.Options.Tolerance && a.Options.RemoveUnused == b.Options.RemoveUnused;
}

std::vector<Merged> MergeBlocks(
  Context& context, const std::vector<const MergeJob*>& jobs, bool keep)
{
  const Blocks blocks(EachOf(jobs, &MergeJob::Cells));
  MergeJob job = *jobs.front();
  job.Cells = blocks.Mesh;
  job.Points = JoinEach(jobs, &MergeJob::Points);
  job.Ghosts = JoinEach(jobs, &MergeJob::Ghosts);
  if (jobs.size() > 1)
  {
    // Each block's number keeps its points from those of the others.
    std::vector<Array> numbers;
    for (const MergeJob* own : jobs)
    {
      numbers.push_back(Blank(ValueType::Int32, own->Points.Tuples, 1));
      *numbers.back().Data<std::int32_t>() = static_cast<std::int32_t>(numbers.size());
    }
    job.MustMatch = Join(std::move(numbers), ValueType::Int32, 1);
    job.Options.MustMatchKeepsTolerance = true;
    job.CellGhosts = {};
  }

  Merged whole = Merge(context, job);
  whole.Survivors = {};
  const Array ghosts = Download(context, whole.Ghosts);
  std::vector<Merged> results;
  Id first = 0;
  for (const Extraction& own : blocks.Download(context, whole, false, keep))
  {
    results.push_back({ whole, own, whole.KindCounts, std::exchange(whole.Claimed, 0) });
    results.back().Ghosts = GatherOnHost(
      ghosts.Slice({ first, first + own.Points.Count }), GatherMap::Identity(own.Points.Count));
    first += own.Points.Count;
  }
  if (Merged& lone = results.front(); jobs.size() == 1)
  {
    lone.Coordinates = Download(context, whole.Coordinates);
    lone.Ids = DownloadIds(context, whole.Ids);
    lone.Groups = DownloadNarrow(context, whole.Groups);
    lone.Edges = whole.Edges;
  }
  return results;
}

}

Merged Merge(Context& context, const MergeJob& job)
{
  const Need need(job);
  RequireRoom(context, job, need);
  const bool hasRoom = context.Affordable(need.Matching + need.Cells) == need.Matching + need.Cells;

  std::optional<Stage> stage(std::in_place, context, "match points", 0);
  Array points = Upload(context, job.Points);
  Array mustMatch = Upload(context, job.MustMatch);
  std::future<CellSet> upload = StartUpload(context, job, hasRoom && need.Output > Id{ 8 } << 20);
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
  const Array cellGhosts =
    Repairs(job) || job.WantEdges ? Upload(context, job.CellGhosts) : Array{};
  Merged merged =
    MergeMatches(context, matches, *std::exchange(cells, nullptr), job.Options, cellGhosts);
  // The host would read every line of the coordinates to pick out a few.
  if (!context.SharesHostMemory() && hasRoom && merged.Points.Count < points.Tuples / 2)
  {
    merged.Coordinates = Gather(context, points, merged.Points);
  }
  points = {};
  if (job.WantEdges)
  {
    merged.Edges = TallyEdges(context, merged.NewCells, Gather(context, cellGhosts, merged.Cells));
  }
  merged.Ghosts = job.Ghosts ? SharedBits(context, merged, Upload(context, job.Ghosts)) : Array{};
  merged.Groups = job.WantGroups ? GroupMembers(context, merged) : IdLists{};
  const Array ids = job.WantIds || job.Cells.Faces ? MergedIds(context, merged) : Array{};
  merged.Ids = job.WantIds ? ids : Array{};
  if (!job.Cells.IsPolyData)
  {
    merged.NewCells = GatherCells(context, job.Cells, merged.Cells, merged.NewCells.Corners, ids);
  }
  return merged;
}

std::vector<std::optional<Merged>> Drive(
  Context& context, const std::vector<std::optional<MergeJob>>& jobs, bool keep)
{
  return RunAlike<Merged>(
    jobs, CanJoinMerges, [&](const auto& set) { return MergeBlocks(context, set, keep); });
}

}

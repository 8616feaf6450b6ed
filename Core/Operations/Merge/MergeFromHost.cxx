#include "Columns/Together.h"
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
    const Id count = job.Points.Count();
    const Id indexBytes = BytesOfId(count);
    const Id coordinates = job.Points.Type == ValueType::Float32 ? 12 : 24;
    const Id input = scratch + count * (job.Points.TupleBytes() + 1);
    const Id sorting =
      4 * indexBytes + (job.Options.Tolerance > 0 ? coordinates : 0) + job.MustMatch.TupleBytes();
    const Id ordering = job.Options.Survives == Precedence::LowestId
      ? 0
      : Id{ sizeof(Id) } + job.Points.TupleBytes() + job.MustMatch.TupleBytes();
    this->Matching = input + count * (sorting + ordering);
    Id ids = 0;
    Id offsets = 0;
    for (const CellSet& part : job.Cells.Parts)
    {
      ids += part.Lattice ? part.Count() * part.Corners.Size : part.Corners.Ids.Tuples;
      offsets += part.Corners.Offsets.Tuples;
    }
    this->Cells = (ids + offsets) * indexBytes + (NeedsTypes(job) ? job.Cells.Types.Count() : 0);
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
  const std::vector<CellSet>& parts = job.Cells.Parts;
  const bool overlap = isLargeAndFits && !context.SharesHostMemory() &&
    !(parts.size() == 1 && (parts[0].Lattice || IsCached(context, parts[0].Corners)));
  return std::async(overlap ? std::launch::async : std::launch::deferred,
    [&job, location = context.GetLocation()]
    {
      Context side(location);
      CellSet cells;
      WithThreadLimit([&] { cells = UploadCorners(side, job.Cells, NeedsTypes(job)); });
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

/// A grid's types and faces never come back over the link.
void GatherTypesAndFaces(const JoinedCells& given, MergeOutput& output)
{
  Context host(Location::Host);
  CellSet cells = CellSet::Of({}, given.OnlyType);
  cells.Faces = JoinFaces(given);
  output.NewCells = GatherCells(host, cells, output.Cells, output.NewCells.Corners, output.Ids);
  output.NewCells.Types = GatherJoined(given.Types, output.Cells);
}

}

void RequireRoom(Context& context, const MergeJob& job)
{
  const Need need(job);
  RequireDeviceBytes(context, std::max(need.Matching, need.Renumbering), "merging");
  // On the host, one block's points are read in place. The corners of several, or of a lattice, are
  // listed before they are renumbered.
  const Id pointBytes = job.Points.Count() * job.Points.TupleBytes();
  const bool isOne = job.Cells.Parts.size() == 1;
  const Id working = std::max(need.Matching - (isOne ? pointBytes : 0),
    (isOne && !job.Cells.Parts[0].Lattice ? 1 : 2) * need.Output);
  Id unlisted = 0;
  for (const Array& points : job.Points.Parts)
  {
    unlisted += points.First ? 0 : points.Bytes();
  }
  RequireHostBytes(unlisted + (context.SharesHostMemory() ? working : need.Output), "merging");
}

MergeOutput MergeFromHost(Context& context, const MergeJob& job)
{
  RequireRoom(context, job);
  const Need need(job);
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
  MergeOutput output;
  if (job.WantEdges)
  {
    output.Edges = TallyEdges(context, merged.NewCells, Gather(context, cellGhosts, merged.Cells));
  }
  if (!job.Cells.IsPolyData)
  {
    merged.NewCells.Types = {};
  }
  output.Claimed = merged.Claimed;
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
  if (job.WantIds || job.Cells.HasFaces())
  {
    output.Ids = DownloadIds(context, MergedIds(context, merged));
  }
  if (job.WantGroups)
  {
    output.Groups = DownloadNarrow(context, GroupMembers(context, merged));
  }
  if (!job.Cells.IsPolyData)
  {
    const Stopwatch stopwatch(context.GetTransferTimes().Download);
    GatherTypesAndFaces(job.Cells, output);
  }
  return output;
}

}

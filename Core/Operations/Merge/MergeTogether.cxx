#include "Columns/Together.h"

#include <winnow/Stopwatch.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Together.h>

namespace winnow
{
namespace
{

/// One block, whose cells all stay, in their order.
bool IsPlain(const MergeJob& job)
{
  const MergeOptions& options = job.Options;
  return job.Cells.Parts.size() == 1 && job.Cells.Count() > 0 && !job.Cells.IsPolyData &&
    !job.Cells.HasFaces() && !job.MustMatch && !job.WantIds && !job.WantGroups && !job.WantEdges &&
    !options.Repairs() && options.By == MergeBy::Position &&
    options.Survives == Precedence::LowestId &&
    (options.Tolerance == 0 || !options.ToleranceIsRelative);
}

bool CanShareMerge(const MergeJob& a, const MergeJob& b)
{
  return IsPlain(a) && a.Points.Type == b.Points.Type &&
    a.Ghosts.Components == b.Ghosts.Components && a.Options.Tolerance == b.Options.Tolerance &&
    a.Options.RemoveUnused == b.Options.RemoveUnused;
}

std::vector<MergeOutput> MergeJoined(Context& context, const std::vector<const MergeJob*>& jobs)
{
  const MergeJob& first = *jobs.front();
  std::vector<CellSet> parts;
  std::vector<Array> points;
  std::vector<Array> ghosts;
  std::vector<Array> numbers;
  for (const MergeJob* job : jobs)
  {
    numbers.push_back(Blank(ValueType::Int32, job->Points.Count(), 1));
    *numbers.back().Data<std::int32_t>() = static_cast<std::int32_t>(parts.size());
    parts.push_back(job->Cells.Parts.front().Bare());
    parts.back().OnlyType = first.Cells.OnlyType;
    points.push_back(job->Points.Parts.front());
    ghosts.push_back(job->Ghosts.Parts.front());
  }
  const JoinedCells joined(std::move(parts));
  // Each block's number keeps its points from those of the others.
  MergeOptions options = first.Options;
  options.MustMatchKeepsTolerance = true;
  const Matches matches = MatchPoints(context, Upload(context, { points, first.Points.Type, 3 }),
    Upload(context, { numbers, ValueType::Int32, 1 }), options);
  const Merged merged =
    MergeMatches(context, matches, UploadCorners(context, joined, false), options);
  const IdLists corners = DownloadNarrow(context, merged.NewCells.Corners);
  const GatherMap staying = Download(context, merged.Points);
  const Array shared = first.Ghosts
    ? Download(
        context, SharedBits(context, merged, Upload(context, { ghosts, ValueType::UInt8, 1 })))
    : Array{};

  const Stopwatch stopwatch(context.GetTransferTimes().Download);
  std::vector<MergeOutput> results(jobs.size());
  results.front().Claimed = merged.Claimed;
  ForEachToTheEnd(static_cast<Id>(jobs.size()),
    [&](Id part)
    {
      const CellSet& own = jobs[part]->Cells.Parts.front();
      const Span newPoints = MappedSpan(staying, joined.Points.ItemsOf(part));
      MergeOutput& result = results[part];
      Context host(Location::Host);
      result.Tolerance = matches.Tolerance;
      result.Points = SliceOf(staying, joined.Points.ItemsOf(part));
      result.Cells = GatherMap::Identity(own.Count());
      result.NewCells = GatherCells(
        host, own, result.Cells, CutLists(corners, joined.Cells.ItemsOf(part), newPoints), {});
      result.Ghosts = Gather(host, shared.Slice(newPoints), GatherMap::Identity(newPoints.Size()));
    });
  return results;
}

}

std::vector<std::optional<MergeOutput>> MergeTogether(
  Context& context, const std::vector<MergeJob>& jobs)
{
  const Stage stage(context, "match points", 0);
  return RunAlikeTogether<MergeOutput>(
    jobs, CanShareMerge, [&](const auto& set) { return MergeJoined(context, set); });
}

}

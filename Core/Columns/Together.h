// For blocks that share a launch: choosing which go together, and cutting their result apart.
#pragma once

#include "HostGather.h"

#include <winnow/Errors.h>
#include <winnow/IdLists.h>

#include <algorithm>
#include <numeric>
#include <optional>

namespace winnow
{

/// Calls run(jobs) for each set of jobs that are alike, and returns the results in the jobs' order.
/// A job that is not like itself, or whose set does not fit on the device, has none.
template <typename Result, typename Job, typename Alike, typename Run>
std::vector<std::optional<Result>> RunAlikeTogether(
  const std::vector<Job>& jobs, const Alike& alike, const Run& run)
{
  std::vector<std::optional<Result>> results(jobs.size());
  std::vector<std::size_t> left(jobs.size());
  std::iota(left.begin(), left.end(), 0);
  const auto isAlone = [&](std::size_t job) { return !alike(jobs[job], jobs[job]); };
  left.erase(std::remove_if(left.begin(), left.end(), isAlone), left.end());
  while (!left.empty())
  {
    const Job& first = jobs[left.front()];
    const auto end = std::stable_partition(
      left.begin(), left.end(), [&](std::size_t job) { return alike(first, jobs[job]); });
    std::vector<const Job*> set(end - left.begin());
    std::transform(left.begin(), end, set.begin(), [&](std::size_t job) { return &jobs[job]; });
    try
    {
      std::vector<Result> own = run(set);
      for (std::size_t index = 0; index < own.size(); ++index)
      {
        results[left[index]] = std::move(own[index]);
      }
    }
    catch (const OutOfMemory&)
    {
      // One at a time, they may still fit.
      return results;
    }
    left.erase(left.begin(), end);
  }
  return results;
}

inline bool HaveOneForm(const Array& a, const Array& b)
{
  return a.Components == b.Components && (!a || a.Type == b.Type);
}

/// The part of a host map with no Ids that covers these input tuples, and where its result lies.
GatherMap SliceOf(const GatherMap& map, Span tuples);
Span MappedSpan(const GatherMap& map, Span tuples);

/// With ids and offsets as narrow as they are on the device, for a host that reads them once.
IdLists DownloadNarrow(Context& context, IdLists lists);

/// These host lists, in 64 bits and with `ids.Begin` taken from each id.
IdLists CutLists(const IdLists& lists, Span span, Span ids);

}

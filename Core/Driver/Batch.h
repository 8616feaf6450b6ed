// A GPU takes longer to start on a small block than to finish it. So blocks that are alike are
// joined, go through the operation as one mesh, and have its result cut apart.
#pragma once

#include "Columns/HostGather.h"

#include <winnow/Joined.h>
#include <winnow/Transfer.h>

#include <algorithm>
#include <functional>

namespace winnow
{

/// Calls run(jobs) for each set of jobs that are alike, and returns the results in the jobs' order.
/// Among several, a job that is not like itself, or whose set does not fit on the device, has none.
template <typename Result, typename Job, typename Alike, typename Run>
std::vector<std::optional<Result>> RunAlike(
  const std::vector<std::optional<Job>>& jobs, const Alike& alike, const Run& run)
{
  std::vector<std::optional<Result>> results(jobs.size());
  std::vector<std::size_t> left;
  for (std::size_t job = 0; job < jobs.size(); ++job)
  {
    if (jobs[job] && (jobs.size() == 1 || alike(*jobs[job], *jobs[job])))
    {
      left.push_back(job);
    }
  }
  while (!left.empty())
  {
    const auto end = std::stable_partition(left.begin() + 1, left.end(),
      [&](std::size_t job) { return alike(*jobs[left.front()], *jobs[job]); });
    std::vector<const Job*> set(end - left.begin());
    std::transform(left.begin(), end, set.begin(), [&](std::size_t job) { return &*jobs[job]; });
    try
    {
      auto job = left.begin();
      for (Result& result : run(set))
      {
        results[*job++] = std::move(result);
      }
    }
    catch (const OutOfMemory&)
    {
      if (jobs.size() == 1)
      {
        throw;
      }
      // One at a time, they may still fit.
      break;
    }
    left.erase(left.begin(), end);
  }
  return results;
}

inline bool HaveOneForm(const Array& a, const Array& b)
{
  return a.Components == b.Components && (!a || a.Type == b.Type);
}

/// of(job) for each of the jobs.
template <typename Job, typename Of>
auto EachOf(const std::vector<const Job*>& jobs, const Of& of)
{
  std::vector<std::decay_t<std::invoke_result_t<Of, const Job*>>> parts(jobs.size());
  std::transform(
    jobs.begin(), jobs.end(), parts.begin(), [&](const Job* job) { return std::invoke(of, job); });
  return parts;
}

/// The same for arrays of one form, joined.
template <typename Job, typename Of>
Array JoinEach(const std::vector<const Job*>& jobs, const Of& of)
{
  const Array like = std::invoke(of, jobs.front());
  return Join(EachOf(jobs, of), like.Type, like.Components);
}

/// The cells of one or more blocks, as one mesh.
class Blocks
{
public:
  /// Several must have no faces, and their types must decide nothing.
  explicit Blocks(std::vector<CellSet> parts);

  /// Brings home what an operation has kept of the mesh, in order. With `shares`, a block that has
  /// kept all its cells is Unchanged. Only the result of a lone block can be kept on the device.
  std::vector<Extraction> Download(
    Context& context, const Extraction& whole, bool shares, bool keep) const;

  CellSet Mesh;

private:
  std::vector<CellSet> Parts;
  Partition Cells;
  Partition Points;
};

inline Extraction Unchanged(const CellSet& cells)
{
  return { GatherMap::Identity(cells.Count()), GatherMap::Identity(cells.PointCount()), cells,
    true };
}

}

#include "Batches.h"

#include "../vtkWinnowFilter.h"

#include <winnow/Runtime.h>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

double SecondsSavedBy(const Workload& workload)
{
  return winnow::SecondsSavedOnGpu(workload.Job, workload.Items);
}

std::size_t EndOfBatch(const std::vector<Workload>& workloads, std::size_t first)
{
  constexpr Id smallBlock = Id{ 1 } << 18;
  const Id enough = smallBlock * 4 * winnow::GetThreadCount();
  const auto isSmall = [&](std::size_t index) { return workloads[index].Items <= smallBlock; };
  std::size_t end = first + 1;
  for (Id items = 0; isSmall(first) && end < workloads.size() && isSmall(end) && items < enough;
    ++end)
  {
    items += workloads[end].Items;
  }
  return end;
}

std::optional<Workload> SharedWorkload(const Workload* first, Id count, bool keepsOnDevice)
{
  Id items = 0;
  for (const Workload* own = first; own < first + count; ++own)
  {
    if (own->Job == winnow::Job::ThresholdLattice)
    {
      return std::nullopt;
    }
    items += own->Items;
  }
  // A shared upload is not kept, which pays only for the smallest of blocks that would be.
  const bool shares = count > 1 && (!keepsOnDevice || items < count << 15);
  // The CPU gains from the cache, on each block, about what the GPU does on so many items.
  constexpr Id each = 8000;
  return shares ? std::optional<Workload>({ first->Job, items - each * count }) : std::nullopt;
}

}

std::vector<Batch> PlanBatches(
  vtkWinnowFilter& filter, std::vector<Workload>& workloads, bool canShare)
{
  // Blocks that share a capped device would each plan for all of it.
  const bool sideBySide =
    filter.GetBackend() != vtkWinnowFilter::CUDA || winnow::GetDeviceMemoryLimit() == 0;
  constexpr std::size_t many = 16;
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < workloads.size(); first = batches.back().End)
  {
    Batch& batch = batches.emplace_back(
      Batch{ first, sideBySide ? EndOfBatch(workloads, first) : first + 1, {} });
    const auto count = static_cast<Id>(batch.End - first);
    if (canShare && workloads.size() >= many)
    {
      batch.Shared = SharedWorkload(&workloads[first], count, filter.GetKeepOnDevice());
    }
    // Launches from several threads wait for each other.
    constexpr double secondsForALaunch = 0.0005;
    for (std::size_t index = first; count > 1 && index < batch.End; ++index)
    {
      Workload& own = workloads[index];
      own.Items = SecondsSavedBy(own) > secondsForALaunch ? own.Items : 0;
    }
  }
  return batches;
}

double SecondsSavedOnGpu(const std::vector<Batch>& batches, const std::vector<Workload>& workloads)
{
  double seconds = 0;
  for (const auto& [first, end, shared] : batches)
  {
    seconds += shared ? SecondsSavedBy(*shared) : 0;
    for (std::size_t index = first; !shared && index < end; ++index)
    {
      seconds += SecondsSavedBy(workloads[index]);
    }
  }
  return seconds;
}

}

#include <winnow/Driver.h>
#include <winnow/Runtime.h>

#include <algorithm>

namespace winnow
{
namespace
{

double SecondsSavedBy(const Workload& workload)
{
  return SecondsSavedOnGpu(workload.Job, workload.Items);
}

Id EndOfBatch(const std::vector<Workload>& workloads, Id first)
{
  constexpr Id smallBlock = Id{ 1 } << 18;
  const Id enough = smallBlock * 4 * GetThreadCount();
  const auto isSmall = [&](std::size_t index)
  { return index < workloads.size() && workloads[index].Items <= smallBlock; };
  Id end = first + 1;
  for (Id items = 0; isSmall(first) && isSmall(end) && items < enough; ++end)
  {
    items += workloads[end].Items;
  }
  return end;
}

std::optional<Workload> JoinedWorkload(const Workload* first, Id count, bool keeps)
{
  Id items = 0;
  for (const Workload* own = first; own < first + count; ++own)
  {
    if (own->Job == Job::ThresholdLattice)
    {
      return std::nullopt;
    }
    items += own->Items;
  }
  // A joined upload is not kept, which pays only for the smallest of blocks that would be.
  const bool joins = count > 1 && (!keeps || items < count << 15);
  // The CPU gains from the cache, on each block, about what the GPU does on so many items.
  constexpr Id each = 8000;
  return joins ? std::optional<Workload>({ first->Job, items - each * count }) : std::nullopt;
}

}

std::vector<Batch> PlanBatches(
  const DriverOptions& options, std::vector<Workload>& workloads, bool canJoin)
{
  // Blocks that share a capped device would each plan for all of it.
  const bool sideBySide = options.Where != Backend::CUDA || GetDeviceMemoryLimit() == 0;
  constexpr Id many = 16;
  const auto count = static_cast<Id>(workloads.size());
  std::vector<Batch> batches;
  double saved = 0;
  for (Id first = 0; first < count; first = batches.back().Blocks.End)
  {
    auto& [blocks, joined] = batches.emplace_back();
    blocks = { first, sideBySide ? EndOfBatch(workloads, first) : first + 1 };
    if (canJoin && count >= many)
    {
      joined = JoinedWorkload(&workloads[first], blocks.Size(), options.Keeps);
    }
    saved += joined ? SecondsSavedBy(*joined) : 0;
    // Launches from several threads wait for each other.
    constexpr double secondsForALaunch = 0.0005;
    for (Id index = first; index < blocks.End; ++index)
    {
      Workload& own = workloads[index];
      own.Items = blocks.Size() == 1 || SecondsSavedBy(own) > secondsForALaunch ? own.Items : 0;
      saved += joined ? 0 : SecondsSavedBy(own);
    }
  }
  // All the blocks together must be worth the GPU's start.
  if (!options.Where && !TakesGpu(saved, options.Keeps))
  {
    std::for_each(workloads.begin(), workloads.end(), [](Workload& own) { own.Items = 0; });
    std::for_each(batches.begin(), batches.end(), [](Batch& batch) { batch.Joined.reset(); });
  }
  return batches;
}

}

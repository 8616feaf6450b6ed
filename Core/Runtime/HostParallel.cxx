#include "Environment.h"

#include <winnow/Fork.h>
#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>

#include <pthread.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace winnow
{
namespace
{

std::atomic<int> ChosenThreadCount{ 0 };

std::atomic<bool> HasUsedTbb{ false };
/// A fork copies none of TBB's threads, and leaves its locks as they held them.
bool HasLostTbb = false;

bool IsKnownToTbb()
{
  return tbb::this_task_arena::current_thread_index() != tbb::task_arena::not_initialized;
}

void NoteLossOfTbb()
{
  // VTK's filters may have started it too.
  HasLostTbb = HasLostTbb || HasUsedTbb || IsKnownToTbb();
}

[[maybe_unused]] const int TbbForkHandler = pthread_atfork(nullptr, nullptr, NoteLossOfTbb);

/// False if it is lost.
bool BeginToUseTbb()
{
  if (!HasUsedTbb)
  {
    HasUsedTbb = true;
  }
  return !HasLostTbb;
}

int CoresForTbb()
{
  // TBB keeps the answer in a local static.
  static ForkSafeMutex asking;
  const std::lock_guard lock(asking);
  return tbb::info::default_concurrency();
}

void InOwnGroup(const std::function<void()>& work)
{
  // Outside a task there is no group to be part of.
  if (!IsKnownToTbb() || !tbb::task::current_context())
  {
    work();
    return;
  }
  // A loop of one step stays on this thread.
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(0, 1, [&work](int /*step*/) { work(); }, own);
}

}

void SetThreadCount(int count)
{
  ChosenThreadCount = count;
}

int GetThreadCount()
{
  const int chosen = ChosenThreadCount;
  const int wanted = chosen > 0 ? chosen : DefaultThreadCount();
  return HasLostTbb ? 1 : std::min(wanted, Once([] { return CoresForTbb(); }));
}

void WithTbb(const std::function<void()>& parallel, const std::function<void()>& serial)
{
  if (BeginToUseTbb())
  {
    InOwnGroup(parallel);
  }
  else
  {
    serial();
  }
}

void WithThreadLimit(const std::function<void()>& work)
{
  const int threads = GetThreadCount();
  if (HasLostTbb)
  {
    work();
  }
  else if (threads >= tbb::this_task_arena::max_concurrency())
  {
    // For the loops in what the work calls of VTK.
    InOwnGroup(work);
  }
  else
  {
    // An arena of its own always has a seat for the caller, so `work` stays on this thread. A
    // global limit would slow the application's other uses of TBB.
    WithTbb([&] { tbb::task_arena(threads).execute(work); }, work);
  }
}

void ForEachLongSpan(Id count, Id grain, const std::function<void(Span)>& body)
{
  if (count > grain && BeginToUseTbb())
  {
    using Range = tbb::blocked_range<Id>;
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::parallel_for(
      Range(0, count, static_cast<std::size_t>(grain)),
      [&body](const Range& part) { body({ part.begin(), part.end() }); }, own);
  }
  else if (count > 0)
  {
    body({ 0, count });
  }
}

void ForEachSpan(Id count, Id grain, const std::function<void(Span)>& body)
{
  ForEachLongSpan(count > grain ? DivideUp(count, grain) : std::min<Id>(count, 1), 1,
    [&](Span spans)
    {
      for (Id index = spans.Begin; index < spans.End; ++index)
      {
        body({ index * grain, std::min(count, (index + 1) * grain) });
      }
    });
}

void ForEachToTheEnd(Id count, const std::function<void(Id)>& work)
{
  std::vector<std::exception_ptr> failures(count);
  ForEachSpan(count, 1,
    [&](Span span)
    {
      try
      {
        work(span.Begin);
      }
      catch (...)
      {
        failures[span.Begin] = std::current_exception();
      }
    });
  for (const std::exception_ptr& failure : failures)
  {
    if (failure)
    {
      std::rethrow_exception(failure);
    }
  }
}

}

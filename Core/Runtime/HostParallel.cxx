#include "Environment.h"

#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>

#include <tbb/info.h>
#include <tbb/parallel_for.h>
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
}

void SetThreadCount(int count)
{
  ChosenThreadCount = count;
}

int GetThreadCount()
{
  const int chosen = ChosenThreadCount;
  return std::min(chosen > 0 ? chosen : DefaultThreadCount(), tbb::info::default_concurrency());
}

void WithThreadLimit(const std::function<void()>& work)
{
  const int threads = GetThreadCount();
  if (threads >= tbb::this_task_arena::max_concurrency())
  {
    work();
    return;
  }
  // An arena of its own always has a seat for the caller, so `work` stays on this thread. A global
  // limit would slow the application's other uses of TBB.
  tbb::task_arena(threads).execute(work);
}

void ForEachSpan(Id count, Id grain, const std::function<void(Span)>& body)
{
  if (count > grain)
  {
    tbb::parallel_for(
      Id{ 0 }, count, grain, [&](Id first) { body({ first, std::min(count, first + grain) }); });
  }
  else if (count > 0)
  {
    body({ 0, count });
  }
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

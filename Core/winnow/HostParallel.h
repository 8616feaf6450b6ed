// Host loops that respect Winnow's thread count. Each is a TBB group of its own, since one that a
// caller's group can cancel would return with half its work done.
#pragma once

#include <winnow/Types.h>

#include <functional>

namespace winnow
{

/// Runs `work` on the calling thread, with the TBB work inside it held to GetThreadCount() threads.
WINNOW_CORE_EXPORT void WithThreadLimit(const std::function<void()>& work);

/// Calls `parallel`, which may use TBB's algorithms, on this thread and in a group of its own. In a
/// forked child that has lost TBB's threads it calls `serial`.
WINNOW_CORE_EXPORT void WithTbb(
  const std::function<void()>& parallel, const std::function<void()>& serial);

/// Calls `body` for consecutive spans of `grain` items that cover 0..count, in parallel.
WINNOW_CORE_EXPORT void ForEachSpan(Id count, Id grain, const std::function<void(Span)>& body);

/// As ForEachSpan, but the spans are as long as keeps the threads busy.
WINNOW_CORE_EXPORT void ForEachLongSpan(Id count, Id grain, const std::function<void(Span)>& body);

/// Calls work(index) for 0 <= index < count, in parallel; then throws the failure with the lowest
/// index. The other loops stop at whichever comes first.
WINNOW_CORE_EXPORT void ForEachToTheEnd(Id count, const std::function<void(Id)>& work);

/// A grain at which a light loop body outweighs the cost of a task.
constexpr Id LightGrain = Id{ 1 } << 16;

/// Calls visit(index) for 0 <= index < count, in parallel.
template <typename Visit>
void ForEachIndex(Id count, const Visit& visit)
{
  ForEachSpan(count, LightGrain / 4,
    [&visit](Span span)
    {
      for (Id index = span.Begin; index < span.End; ++index)
      {
        visit(index);
      }
    });
}

}

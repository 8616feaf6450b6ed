// Host loops that respect Winnow's thread count.
#pragma once

#include <winnow/Types.h>

#include <functional>

namespace winnow
{

/// Runs `work` on the calling thread, with the TBB work inside it held to GetThreadCount() threads.
WINNOW_CORE_EXPORT void WithThreadLimit(const std::function<void()>& work);

/// Calls `body` for consecutive spans of `grain` items that cover 0..count, in parallel.
WINNOW_CORE_EXPORT void ForEachSpan(Id count, Id grain, const std::function<void(Span)>& body);

/// Calls work(index) for 0 <= index < count, in parallel; then throws the first failure. In the
/// other loops, an exception cancels the loops inside the other calls, which carry on with
/// half-written arrays.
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

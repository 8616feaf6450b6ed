#include <winnow/GatherMap.h>
#include <winnow/HostParallel.h>
#include <winnow/SharedGpu.h>

#include <tbb/task_arena.h>

namespace winnow
{

void CopyToHost(const Array& array, void* packed)
{
  const auto copy = [&]
  {
    Context context(array.Where);
    const Array whole =
      array.IsPacked() ? array : Gather(context, array, GatherMap::Identity(array.Tuples));
    context.Download(packed, whole.First, whole.Bytes());
  };
  WithThreadLimit([&] { WithTbb([&] { tbb::this_task_arena::isolate(copy); }, copy); });
}

}

#include <winnow/HostParallel.h>
#include <winnow/operations/Merge.h>

#include <type_traits>

namespace winnow
{
namespace
{

template <typename T>
T Mean(const Array& array, int component, const Id* members, Id count)
{
  // Wide enough that integer sums are exact and floating-point ones cannot overflow.
  __extension__ using Sum = std::conditional_t<std::is_integral_v<T>, __int128, long double>;
  Sum sum = array.Get<T>(members[0], component); // NOLINT(bugprone-signed-char-misuse): a number
  for (Id member = 1; member < count; ++member)
  {
    sum += array.Get<T>(members[member], component);
  }
  if constexpr (std::is_integral_v<T>)
  {
    sum += sum < 0 ? -(count / 2) : count / 2;
  }
  return static_cast<T>(sum / count);
}

}

Array Average(const Array& array, const IdLists& groups)
{
  Array output = Array::Allocate(array.Type, groups.Count, array.Components);
  Dispatch(array.Type,
    [&](auto value)
    {
      using T = decltype(value);
      ForEachIndex(groups.Count,
        [&, means = output.Data<T>(), components = array.Components](Id group)
        {
          const Id first = groups.OffsetOf(group);
          for (int component = 0; component < components; ++component)
          {
            means[group * components + component] = Mean<T>(
              array, component, groups.Ids.Data<Id>() + first, groups.OffsetOf(group + 1) - first);
          }
        });
    });
  return output;
}

}

// A parallel sort of host values, with no scratch. It is not stable.
#pragma once

#include <winnow/HostParallel.h>

#include <tbb/parallel_sort.h>

#include <algorithm>

namespace winnow
{

template <typename Iterator, typename Compare = std::less<>>
void SortOnHost(Iterator first, Iterator last, const Compare& less = {})
{
  WithTbb([&] { tbb::parallel_sort(first, last, less); }, [&] { std::sort(first, last, less); });
}

}

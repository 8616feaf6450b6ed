// Running a host loop with the widest vectors that the processor has. Nothing is fused or
// reordered for them, so the results are equal bit for bit.
#pragma once

#include <winnow/Compilation.h>

namespace winnow
{

/// 512 with AVX-512, 256 with AVX2, or else 128; at most WINNOW_VECTOR_BITS.
WINNOW_CORE_EXPORT int VectorBits();

}

WINNOW_NAMESPACE_BEGIN

#if defined(__x86_64__) && !defined(__CUDACC__)
namespace detail
{

template <typename Work>
[[gnu::flatten, gnu::target("avx2,fma")]] auto WithAvx2(Work work)
{
  return work();
}

template <typename Work>
[[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl")]] auto WithAvx512(
  Work work)
{
  return work();
}

}
#endif

/// Returns work(). All that it calls is compiled three times, so keep it to the loop. Let it
/// capture by value, since a store could change what a reference leads to.
template <typename Work>
auto Vectorised(Work work)
{
#if defined(__x86_64__) && !defined(__CUDACC__)
  if (const int bits = VectorBits(); bits > 128)
  {
    return bits > 256 ? detail::WithAvx512(work) : detail::WithAvx2(work);
  }
#endif
  return work();
}

WINNOW_NAMESPACE_END

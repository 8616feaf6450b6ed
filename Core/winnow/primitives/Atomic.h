// Relaxed atomic updates for functors.
#pragma once

#include <winnow/Compilation.h>

WINNOW_NAMESPACE_BEGIN

// NOLINTBEGIN(readability-non-const-parameter): the builtins do write.
WINNOW_HD inline void AtomicAdd(Id* target, Id amount)
{
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(target), static_cast<unsigned long long>(amount));
#else
  __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

/// Looks first, since the bits are often set already and a read is far cheaper.
WINNOW_HD inline void AtomicOr(Word* target, Word bits)
{
#ifdef __CUDA_ARCH__
  auto* word = reinterpret_cast<unsigned long long*>(target);
  if ((__ldca(word) & bits) != bits)
  {
    atomicOr(word, bits);
  }
#else
  if ((__atomic_load_n(target, __ATOMIC_RELAXED) & bits) != bits)
  {
    __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
  }
#endif
}
// NOLINTEND(readability-non-const-parameter)

WINNOW_NAMESPACE_END

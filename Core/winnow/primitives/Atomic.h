// Relaxed atomic updates for functors.
#pragma once

#include <winnow/Compilation.h>

#include <type_traits>

WINNOW_NAMESPACE_BEGIN

// NOLINTBEGIN(readability-non-const-parameter): the builtins do write.
/// These two are for a value that other functors may be writing.
template <typename T>
WINNOW_HD T AtomicLoad(const T* source)
{
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(source);
#else
  return __atomic_load_n(source, __ATOMIC_RELAXED);
#endif
}

template <typename T>
WINNOW_HD void AtomicStore(T* target, std::common_type_t<T> value)
{
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(target) = value;
#else
  __atomic_store_n(target, value, __ATOMIC_RELAXED);
#endif
}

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

namespace detail
{
/// The same integer by the name that CUDA's atomics have for it.
template <typename T, bool Signed = std::is_signed_v<T>>
using CudaInteger = std::conditional_t<sizeof(T) == 4, std::conditional_t<Signed, int, unsigned>,
  std::conditional_t<Signed, long long, unsigned long long>>;
}

/// Sets *target to `desired` if it equals `expected`. Returns what it held. T has 32 or 64 bits.
template <typename T>
WINNOW_HD T AtomicCompareAndSwap(
  T* target, std::common_type_t<T> expected, std::common_type_t<T> desired)
{
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4);
#ifdef __CUDA_ARCH__
  using Bits = detail::CudaInteger<T, false>;
  return static_cast<T>(atomicCAS(
    reinterpret_cast<Bits*>(target), static_cast<Bits>(expected), static_cast<Bits>(desired)));
#else
  __atomic_compare_exchange_n(
    target, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

/// Lowers *target to `value`. Returns what it held. T has 32 or 64 bits.
template <typename T>
WINNOW_HD T AtomicMin(T* target, std::common_type_t<T> value)
{
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4);
#ifdef __CUDA_ARCH__
  using Integer = detail::CudaInteger<T>;
  return static_cast<T>(atomicMin(reinterpret_cast<Integer*>(target), static_cast<Integer>(value)));
#else
  T held = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (value < held &&
    !__atomic_compare_exchange_n(target, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
  {
  }
  return held;
#endif
}

WINNOW_NAMESPACE_END

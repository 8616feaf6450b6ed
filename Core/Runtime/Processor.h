// Whether this processor can run the build, which is for x86-64-v2 where it is for x86.
#pragma once

#ifdef __x86_64__
/// For what runs before the answer is known.
#define WINNOW_ON_ANY_PROCESSOR __attribute__((target("no-sse3,no-popcnt")))
#else
#define WINNOW_ON_ANY_PROCESSOR
#endif

namespace winnow
{

/// Null if it can.
WINNOW_ON_ANY_PROCESSOR inline const char* WhyNotThisProcessor()
{
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("sse4.1") ||
    !__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
  {
    return "Winnow needs a processor with SSE4.2 and POPCNT (x86-64-v2), and this one lacks them. "
           "In a virtual machine, choose a newer CPU model.";
  }
#endif
  return nullptr;
}

}

// How a primitive reaches Thrust, CUB or TBB: on the context's stream, with scratch from its pool,
// and with failures turned into Winnow's exceptions.
#pragma once

#include <winnow/Compilation.h>
#include <winnow/Context.h>
#include <winnow/HostParallel.h>

#include <thrust/system/system_error.h>
#ifdef __CUDACC__
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#else
#include <thrust/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>
#endif

#include <algorithm>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

WINNOW_NAMESPACE_BEGIN
namespace detail
{

/// Items in a TBB task: enough to outweigh the task's own cost.
constexpr Id CpuGrain = 4096;

[[nodiscard]] inline DeviceScope EnterBackend(const Context& context)
{
  if (context.GetBackend() != CompiledBackend)
  {
    throw InvalidInput("the context's backend is not the one that this code was compiled for");
  }
  return DeviceScope(CompiledBackend);
}

inline void RequireSize(Id size, Id expected, const char* what)
{
  if (size != expected)
  {
    throw InvalidInput(std::string(what) + " has " + std::to_string(size) + " items, not " +
      std::to_string(expected));
  }
}

/// For an output that is only partly filled.
inline void RequireRoom(Id size, Id needed, const char* what)
{
  RequireSize(std::min(size, needed), needed, what);
}

class ScratchAllocator
{
public:
  using value_type = char;

  explicit ScratchAllocator(Context& context)
    : Owner(context)
  {
  }

  char* allocate(std::ptrdiff_t bytes)
  {
    this->Blocks.push_back(this->Owner.Allocate(static_cast<std::size_t>(bytes)));
    return static_cast<char*>(this->Blocks.back().get());
  }
  void deallocate(char* pointer, std::size_t /*bytes*/)
  {
    this->Blocks.erase(std::find_if(this->Blocks.begin(), this->Blocks.end(),
      [pointer](const Memory& block) { return block.get() == pointer; }));
  }

private:
  Context& Owner;
  std::vector<Memory> Blocks;
};

/// Runs call(policy).
template <typename Call>
void WithThrust(Context& context, Call call)
{
  const DeviceScope scope = EnterBackend(context);
  ScratchAllocator scratch(context);
  try
  {
#ifdef __CUDACC__
    call(thrust::cuda::par_nosync(scratch).on(context.GetStream()));
#else
    WithTbb([&] { call(thrust::tbb::par(scratch)); }, [&] { call(thrust::seq); });
#endif
  }
  catch (const thrust::system_error& error)
  {
#ifdef __CUDACC__
    CheckCuda(error.code().value(), error.what());
#endif
    throw DeviceError(error.what());
  }
  catch (const std::bad_alloc& error)
  {
    throw OutOfMemory(error.what());
  }
}

/// Returns call(policy), which is a count.
template <typename Call>
Id CountWithThrust(Context& context, Call call)
{
  Id count = 0;
  WithThrust(context, [&](auto policy) { count = call(policy); });
  return count;
}

#ifdef __CUDACC__
constexpr int BlockThreads = 256;

/// Runs call(scratch, bytes) twice, as CUB asks: to size the scratch, then to work.
template <typename Call>
void WithCub(Context& context, const char* action, Call call)
{
  const DeviceScope scope = EnterBackend(context);
  std::size_t bytes = 0;
  CheckCuda(call(nullptr, bytes), action);
  const Memory scratch = context.Allocate(bytes);
  CheckCuda(call(scratch.get(), bytes), action);
}
#endif

}
WINNOW_NAMESPACE_END

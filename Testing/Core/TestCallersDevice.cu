// Winnow beside a program that uses CUDA itself.
#include "Harness.h"

#include <winnow/Cache.h>
#include <winnow/Ranges.h>
#include <winnow/Transfer.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Reduce.h>

#include <cuda.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace winnow::test
{
namespace
{

template <typename... Arguments>
void CallDriver(const char* name, Arguments... arguments)
{
  void* function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
  ASSERT_EQ(reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...), CUDA_SUCCESS)
    << name;
}

CUcontext CurrentContext()
{
  CUcontext current = nullptr;
  CallDriver("cuCtxGetCurrent", &current);
  return current;
}

void ExpectWorks(Context& context)
{
  const Buffer<Id> numbers(context, Large);
  Copy(context, Counting(Large), numbers);
  EXPECT_EQ(Reduce(context, numbers, Id{ 0 }), Large * (Large - 1) / 2);
  EXPECT_EQ(numbers.ToHost(context)[Large - 1], Large - 1);
}

// A second context on the one GPU stands for another device.
TEST_ON(RunsOn::Cuda, CallersDevice, IsPutBackOnEveryThread)
{
  const auto work = [&](bool hasItsOwn)
  {
    CUcontext own = nullptr;
    if (hasItsOwn)
    {
      CallDriver("cuCtxCreate_v2", &own, 0U, CUdevice{ 0 });
    }
    ExpectWorks(context);
    EXPECT_EQ(CurrentContext(), own);
    auto first = std::make_unique<Context>(Backend::CUDA);
    auto second = std::make_unique<Context>(Backend::CUDA);
    Memory memory = first->Allocate(1000);
    first.reset();
    ExpectWorks(*second);
    second.reset();
    memory.reset();
    ReleaseMemory();
    EXPECT_EQ(CurrentContext(), own);
    if (hasItsOwn)
    {
      CallDriver("cuCtxDestroy_v2", own);
    }
  };
  std::thread(work, false).join();
  std::thread(work, true).join();
}

void ExpectSurvives(void (*reset)())
{
  const std::vector<int> values = Indices(Large);
  Array host = Array::Of(values.data(), Large);
  host.Entry = std::make_shared<CacheEntry>(CacheEntry::BetweenRuns);
  for (int round = 0; round < 3; ++round)
  {
    Context before(Backend::CUDA);
    ExpectWorks(before);
    Upload(before, host);
    Array held = FindCopy(before, host);
    ASSERT_TRUE(held);
    Memory memory = before.Allocate(1 << 20);
    before.Synchronize();

    reset();
    // The first to notice is, in turn, an old context, a new one, and memory that is freed.
    if (round == 0)
    {
      EXPECT_PRED2(Contains, MessageOf<DeviceError>([&] { ExpectWorks(before); }), "was reset");
    }
    if (round == 2)
    {
      memory.reset();
      ReleaseMemory();
    }
    Context after(Backend::CUDA);
    EXPECT_FALSE(FindCopy(after, host));
    ExpectWorks(after);
    EXPECT_EQ(Download(after, Upload(after, host)).Get<int>(Large - 1, 0), Large - 1);
    EXPECT_THROW(before.Synchronize(), DeviceError);
    held = {};
    memory.reset();
    ExpectWorks(after);
  }
  ReleaseMemory();
  EXPECT_EQ(GetCounters().DeviceBytesInUse, 0);
  EXPECT_EQ(WhyNoCuda(), "");
}

// This program's CUDA runtime is another than Winnow's, as another library's would be.
TEST_ON(RunsOn::Cuda, CallersDevice, MayBeResetThroughTheRuntime)
{
  ExpectInOwnProcess([] { ExpectSurvives([] { ASSERT_EQ(cudaDeviceReset(), cudaSuccess); }); });
}

TEST_ON(RunsOn::Cuda, CallersDevice, MayBeResetThroughTheDriver)
{
  ExpectInOwnProcess(
    [] { ExpectSurvives([] { CallDriver("cuDevicePrimaryCtxReset_v2", CUdevice{ 0 }); }); });
}

TEST_ON(RunsOn::Cuda, CallersDevice, ItsStreamsAreNotWaitedFor)
{
  ExpectWorks(context);
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  std::atomic<bool> released{ false };
  const auto hold = [](void* flag)
  {
    for (int tick = 0; tick < 500 && !*static_cast<std::atomic<bool>*>(flag); ++tick)
    {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  };
  cudaLaunchHostFunc(stream, hold, &released);
  ReleaseMemory();
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  released = true;
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  cudaGetLastError();
}

}
}

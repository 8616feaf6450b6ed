// The pool of host memory: what it lends, what that costs, and when it lets go.
#include "Harness.h"

#include <winnow/HostBuffer.h>

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

namespace winnow::test
{
namespace
{

TEST(HostPool, RecyclesABlockForALikeSize)
{
  ReleaseMemory();
  const Counters before = GetCounters();
  const void* first = HostBuffer<char>(8 * MiB).data();
  EXPECT_EQ(GetCounters().IdleHostBytes, 8 * MiB);
  for (const Id size : { 8 * MiB, 6 * MiB, 9 * MiB })
  {
    const HostBuffer<char> again(size);
    std::fill(again.begin(), again.end(), 1);
    EXPECT_EQ(again.data(), first);
  }
  EXPECT_EQ(GetCounters().HostPoolMisses, before.HostPoolMisses + 1);
  EXPECT_EQ(GetCounters().HostBytesInUse, before.HostBytesInUse);
  ReleaseMemory();
  EXPECT_EQ(GetCounters().IdleHostBytes, 0);
}

TEST(HostPool, LendsNeitherABusyBlockNorAFarLargerOne)
{
  ReleaseMemory();
  const void* large = HostBuffer<char>(64 * MiB).data();
  const HostBuffer<char> first(2 * MiB);
  const HostBuffer<char> second(2 * MiB);
  EXPECT_NE(first.data(), large);
  EXPECT_GE(std::abs(first.data() - second.data()), 2 * MiB);
}

// These pages are never touched, so they cost nothing.
TEST(HostPool, IdleMemoryStaysBounded)
{
  ReleaseMemory();
  {
    std::vector<HostBuffer<char>> blocks(80);
    std::generate(blocks.begin(), blocks.end(), [] { return HostBuffer<char>(64 * MiB); });
  }
  EXPECT_GT(GetCounters().IdleHostBytes, 0);
  EXPECT_LE(GetCounters().IdleHostBytes, 4096 * MiB);

  ReleaseMemory();
  for (Id size = MiB; size <= 1024 * MiB; size *= 2)
  {
    const HostBuffer<char> growing(size);
    EXPECT_LE(GetCounters().IdleHostBytes, 384 * MiB);
  }
  ReleaseMemory();
}

TEST(HostPool, FreesReleasedAndMallocedMemory)
{
  const Id before = GetCounters().HostBytesInUse;
  char* released = HostBuffer<char>(2 * MiB).Release();
  EXPECT_GE(GetCounters().HostBytesInUse, before + 2 * MiB);
  FreeHost(std::aligned_alloc(2 * MiB, 2 * MiB));
  FreeHost(nullptr);
  FreeHost(released);
  EXPECT_EQ(GetCounters().HostBytesInUse, before);
  EXPECT_NE(HostBuffer<char>(0).data(), nullptr);
}

/// By the kernel's count, such as of "VmSize:".
Id BytesOfProcess(const std::string& name)
{
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != name)
  {
  }
  Id kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

std::vector<HostBuffer<char>> Filled(Id count, Id bytes)
{
  std::vector<HostBuffer<char>> blocks;
  for (Id block = 0; block < count; ++block)
  {
    std::memset(blocks.emplace_back(bytes).data(), 1, bytes);
  }
  return blocks;
}

TEST(HostPool, ManyArraysTakeTheirSizeAndAreCountedSo)
{
  for (const Id bytes : { MiB + 1, 2 * MiB + MiB / 9, 4 * MiB - 5000, 33 * MiB })
  {
    ReleaseMemory();
    const Id count = 70 * MiB / bytes;
    const Id resident = BytesOfProcess("VmRSS:");
    const Id counted = GetCounters().HostBytesInUse;
    const auto blocks = Filled(count, bytes);
    const Id taken = BytesOfProcess("VmRSS:") - resident;
    EXPECT_LE(taken, count * bytes * 11 / 10) << bytes;
    EXPECT_LE(std::abs(GetCounters().HostBytesInUse - counted - taken), 3 * MiB) << bytes;
  }
}

TEST(HostPool, SmallJobsLeaveLittleIdle)
{
  ReleaseMemory();
  for (Id count = 1; count <= 32; count *= 2)
  {
    Filled(count, 40 * MiB / count - count);
    EXPECT_LE(GetCounters().IdleHostBytes, 84 * MiB);
  }
}

TEST(HostPool, GivesBackWhatNobodyWantsAndKeepsWhatALoopReuses)
{
  ReleaseMemory();
  Filled(1, 64 * MiB);
  Filled(1, 4 * MiB);
  const Counters before = GetCounters();
  const Id resident = BytesOfProcess("VmRSS:");
  ASSERT_EQ(before.IdleHostBytes, 68 * MiB);
  for (int step = 0; step < 600 && GetCounters().IdleHostBytes > 4 * MiB; ++step)
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    Filled(1, 4 * MiB);
  }
  EXPECT_EQ(GetCounters().IdleHostBytes, 4 * MiB);
  EXPECT_EQ(GetCounters().HostPoolMisses, before.HostPoolMisses);
  EXPECT_LE(BytesOfProcess("VmRSS:"), resident - 60 * MiB);
}

void LimitAddressSpace(Id spareBytes)
{
  const rlimit limit{ static_cast<rlim_t>(BytesOfProcess("VmSize:") + spareBytes), RLIM_INFINITY };
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST(OwnProcess, WhatFitsTheAddressSpaceIsGranted)
{
  ExpectInOwnProcess(
    []
    {
      LimitAddressSpace(400 * MiB);
      EXPECT_NO_THROW(HostBuffer<char>(380 * MiB));
      const HostBuffer<char> first(150 * MiB);
      const HostBuffer<char> second(150 * MiB);
      // The pool leaves the rest to others.
      const std::unique_ptr<char[]> others(new (std::nothrow) char[80 * MiB]);
      EXPECT_NE(others.get(), nullptr);
      EXPECT_THROW(HostBuffer<char>(50 * MiB), OutOfMemory);
    });
}

TEST(OwnProcess, BlocksInUseGiveUpTheirRoomToGrow)
{
  ExpectInOwnProcess(
    []
    {
      const HostBuffer<char> first(200 * MiB);
      LimitAddressSpace(20 * MiB);
      const HostBuffer<char> second(100 * MiB);
      first[first.size() - 1] = second[second.size() - 1] = 1;
    });
}

}
}

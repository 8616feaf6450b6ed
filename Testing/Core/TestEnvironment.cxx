// What a process reads, or starts, only once.
#include "Harness.h"

#include <Runtime/Machine.h>
#include <tbb/info.h>
#include <winnow/AutoBackend.h>
#include <winnow/HostBuffer.h>

#include <sched.h>

#include <cstdlib>
#include <filesystem>
#include <map>

namespace winnow::test
{
namespace
{

using Variables = std::map<std::string, std::string>;

void ExpectWith(const Variables& variables, const std::function<void()>& checks)
{
  ExpectInOwnProcess(
    [&]
    {
      for (const char* name : { "WINNOW_NUM_THREADS", "WINNOW_DEVICE_MEMORY_LIMIT",
             "WINNOW_STAGE_ON_CPU", "OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
             "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE", "SLURM_NODEID" })
      {
        unsetenv(name);
      }
      for (const auto& [name, value] : variables)
      {
        setenv(name.c_str(), value.c_str(), 1);
      }
      checks();
    });
}

void ExpectThreads(const Variables& variables, int threads)
{
  const int usable = std::clamp(threads, 1, tbb::info::default_concurrency());
  ExpectWith(variables, [usable] { EXPECT_EQ(GetThreadCount(), usable); });
}

TEST(OwnProcess, RanksOnANodeShareItsCores)
{
  const int cores = GetMachineLimits().Cores;
  ExpectThreads({}, cores);
  for (const char* name : { "OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
         "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE" })
  {
    ExpectThreads({ { name, "2" } }, cores / 2);
    ExpectThreads({ { name, "10000" } }, 1);
  }
  ExpectThreads({ { "SLURM_STEP_TASKS_PER_NODE", "2(x3),1" } }, cores / 2);
  const auto onNode = [](const char* node, const char* tasks)
  { return Variables{ { "SLURM_NODEID", node }, { "SLURM_STEP_TASKS_PER_NODE", tasks } }; };
  ExpectThreads(onNode("2", "2(x3),1"), cores / 2);
  ExpectThreads(onNode("3", "2(x3),1"), cores);
  ExpectThreads(onNode("0", "1,2"), cores);
  ExpectThreads(onNode("1", "1,2"), cores / 2);
  ExpectThreads({ { "MPI_LOCALNRANKS", "0" } }, cores);
}

TEST(OwnProcess, TheAffinityMaskCapsTheThreads)
{
  cpu_set_t all;
  cpu_set_t one;
  ASSERT_EQ(sched_getaffinity(0, sizeof(all), &all), 0);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof(one), &one);
  ExpectWith({}, [] { EXPECT_EQ(GetThreadCount(), 1); });
  sched_setaffinity(0, sizeof(all), &all);
}

TEST(OwnProcess, NumThreadsOverridesTheShare)
{
  ExpectThreads({ { "WINNOW_NUM_THREADS", "1" } }, 1);
  ExpectThreads({ { "WINNOW_NUM_THREADS", "2" }, { "MPI_LOCALNRANKS", "10000" } }, 2);
}

TEST(OwnProcess, DeviceMemoryLimitTakesUnits)
{
  const std::map<std::string, Id> limits{ { "", 0 }, { "0", 0 }, { "12345", 12345 },
    { "3K", 3 << 10 }, { "512M", 512 << 20 }, { "1.5GB", 3 << 29 }, { "2TiB", Id{ 2 } << 40 } };
  for (const auto& limit : limits)
  {
    ExpectWith({ { "WINNOW_DEVICE_MEMORY_LIMIT", limit.first } },
      [&]
      {
        EXPECT_EQ(GetDeviceMemoryLimit(), limit.second);
        SetDeviceMemoryLimit(0);
        EXPECT_EQ(GetDeviceMemoryLimit(), 0);
      });
  }
}

TEST(OwnProcess, MalformedVariablesAreNamed)
{
  for (const char* text : { "many", "-1", "4 cores", "nan", "1e30" })
  {
    ExpectWith({ { "WINNOW_DEVICE_MEMORY_LIMIT", text }, { "WINNOW_NUM_THREADS", text } },
      []
      {
        EXPECT_PRED2(
          Contains, MessageOf<InvalidInput>(GetDeviceMemoryLimit), "WINNOW_DEVICE_MEMORY_LIMIT");
        EXPECT_PRED2(Contains, MessageOf<InvalidInput>(GetThreadCount), "WINNOW_NUM_THREADS");
      });
  }
}

TEST(OwnProcess, StageOnCpuSeparatesTheMemory)
{
  ExpectWith({}, [] { EXPECT_TRUE(Context(Backend::CPU).SharesHostMemory()); });
  ExpectWith({ { "WINNOW_STAGE_ON_CPU", "1" } },
    [] { EXPECT_FALSE(Context(Backend::CPU).SharesHostMemory()); });
}

TEST(OwnProcess, SmallJobsAndTheCpuBackendDoNotStartCuda)
{
  ExpectWith({},
    []
    {
      EXPECT_EQ(ChooseBackend(Job::Merge, 100, false), Backend::CPU);
      Context(Backend::CPU).Allocate(100);
      ReleaseMemory();
      EXPECT_EQ(GetCounters().DevicePoolBytes, 0);
      EXPECT_FALSE(IsCudaStarted());
    });
}

TEST(OwnProcess, AutoStartsCudaOnceThatWouldHavePaid)
{
  ExpectWith({},
    []
    {
      for (int run = 0; run < 3; ++run)
      {
        EXPECT_FALSE(TakesGpu(0.1, false));
        EXPECT_FALSE(IsCudaStarted());
      }
      const bool takes = TakesGpu(0.1, false);
      EXPECT_EQ(takes, WhyNoCuda().empty());
      EXPECT_FALSE(TakesGpu(0, true));
    });
}

void ExpectNoCuda()
{
  ASSERT_NE(WhyNoCuda(), "");
  EXPECT_PRED2(Contains, MessageOf<DeviceError>([] { Context{ Backend::CUDA }; }), WhyNoCuda());
  EXPECT_EQ(ChooseBackend(Job::Merge, Id{ 1 } << 30, true), Backend::CPU);
}

TEST(OwnProcess, HiddenGpusGiveDeviceErrorWithTheCause)
{
  ExpectWith({ { "CUDA_VISIBLE_DEVICES", "" } }, ExpectNoCuda);
}

// Made before CUDA starts, so destroyed after it has shut down.
HostBuffer<char> LastHostBuffer;
Memory LastMemory;

TEST_ON(RunsOn::Both, OwnProcess, ExitsCleanlyWithMemoryStillAlive)
{
  ExpectInOwnProcess(
    [&]
    {
      constexpr Id bytes = 3 << 20;
      LastHostBuffer = HostBuffer<char>(bytes);
      LastMemory = context.Allocate(bytes);
      EXPECT_GE(GetCounters().HostBytesInUse, bytes);
    });
}

#ifdef WINNOW_HAS_CUDA
TEST(OwnProcess, DriverThatIsTooOldIsNamed)
{
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "old-driver";
  ASSERT_TRUE(std::filesystem::exists(folder / "libcuda.so.1")) << folder;
  // The loader reads this as a process starts, so it is set here and not in the child.
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  const std::string path = inherited ? inherited : "";
  setenv("LD_LIBRARY_PATH", (folder.string() + (path.empty() ? "" : ":") + path).c_str(), 1);
  ExpectInOwnProcess(
    []
    {
      EXPECT_PRED2(Contains, WhyNoCuda(), "driver is too old: it supports CUDA 11.4");
      ExpectNoCuda();
    });
  setenv("LD_LIBRARY_PATH", path.c_str(), 1);
}
#endif

}
}

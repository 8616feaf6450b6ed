// The limits of control groups, read from a made-up /proc and /sys.
#include "Harness.h"

#include <Runtime/Machine.h>
#include <winnow/HostBuffer.h>

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace winnow::test
{
namespace
{

using CoresAndBytes = std::pair<int, Id>;

using Files = std::map<std::string, std::string>;

/// Returns ask(root), where `files` lie below sys/fs/cgroup.
template <typename Ask>
auto AskWith(const std::string& groups, Files files, const Ask& ask)
{
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("winnow-groups-" + std::to_string(getpid()));
  files["../../../proc/self/cgroup"] = groups;
  for (const auto& [name, text] : files)
  {
    const fs::path file = (root / "sys/fs/cgroup" / name).lexically_normal();
    fs::create_directories(file.parent_path());
    std::ofstream(file) << text << "\n";
  }
  const auto answer = ask(root);
  fs::remove_all(root);
  return answer;
}

/// On a machine with 64 cores and 1,000,000 bytes.
CoresAndBytes LimitsWith(const std::string& groups, const Files& files)
{
  const MachineLimits limits = AskWith(groups, files,
    [](const std::string& root) { return ApplyControlGroups({ 64, 1000000 }, root); });
  return { limits.Cores, limits.Bytes };
}

/// In MiB, on a machine with 1000 of which 400 are held, `own` of them by this process.
Id AvailableWith(const std::string& groups, Files files, int ranks = 1, Id own = 10)
{
  files["../../../proc/meminfo"] = "MemTotal: 1024000 kB\nMemFree: 5 kB\nMemAvailable: 614400 kB";
  files["../../../proc/self/statm"] =
    "0 " + std::to_string(own * MiB / sysconf(_SC_PAGESIZE) + 7) + " 7";
  return AskWith(
    groups, files, [ranks](const std::string& root) { return AvailableBytes(ranks, root) / MiB; });
}

TEST(AvailableMemory, IsWhatOtherProcessesLeave)
{
  EXPECT_EQ(AvailableWith("0::/", { { "memory.max", "max" } }), 600);
}

TEST(AvailableMemory, IsWhatTheFullestGroupHasLeftBesidesCachedFiles)
{
  const auto bytes = [](Id mebibytes) { return std::to_string(mebibytes * MiB); };
  EXPECT_EQ(
    AvailableWith("0::/job/step",
      { { "job/memory.max", bytes(500) }, { "job/memory.current", bytes(450) },
        { "job/memory.stat", "anon 1\ninactive_file " + bytes(30) + "\nactive_file " + bytes(40) },
        { "job/step/memory.max", bytes(300) }, { "job/step/memory.current", bytes(20) } }),
    120);
  EXPECT_EQ(AvailableWith("3:memory:/docker/abc",
              { { "memory/memory.limit_in_bytes", bytes(200) },
                { "memory/memory.usage_in_bytes", bytes(190) },
                { "memory/memory.stat", "inactive_file 1\ntotal_inactive_file " + bytes(50) } }),
    60);
}

TEST(AvailableMemory, IsSharedAmongRanksByWhatTheyHold)
{
  EXPECT_EQ(AvailableWith("", {}, 4), 150);
  EXPECT_EQ(AvailableWith("", {}, 4, 300), 450);
}

TEST(ControlGroups, NoLimitLeavesTheMachine)
{
  EXPECT_EQ(LimitsWith("", {}), CoresAndBytes(64, 1000000));
  EXPECT_EQ(
    LimitsWith("0::/",
      { { "cpu.max", "max 100000" }, { "memory.max", "max" }, { "cpuset.cpus.effective", "" } }),
    CoresAndBytes(64, 1000000));
}

TEST(ControlGroups, TheTightestGroupAboveBinds)
{
  EXPECT_EQ(LimitsWith("0::/job/step",
              { { "job/cpu.max", "250000 100000" }, { "job/step/cpu.max", "800000 100000" },
                { "job/memory.max", "9000" }, { "job/step/memory.max", "5000" },
                { "other/memory.max", "1" } }),
    CoresAndBytes(3, 5000));
  EXPECT_EQ(LimitsWith("0::/job", { { "job/cpuset.cpus.effective", "0-3,8,10-11" } }).first, 7);
}

TEST(ControlGroups, Version1InAContainer)
{
  EXPECT_EQ(
    LimitsWith("4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n1:name=systemd:/",
      { { "cpu,cpuacct/cpu.cfs_quota_us", "200000" }, { "cpu,cpuacct/cpu.cfs_period_us", "100000" },
        { "memory/memory.limit_in_bytes", "4096" } }),
    CoresAndBytes(2, 4096));
  EXPECT_EQ(LimitsWith("4:cpu:/\n2:cpuset:/",
              { { "cpu/cpu.cfs_quota_us", "-1" }, { "cpu/cpu.cfs_period_us", "100000" },
                { "cpuset/cpuset.effective_cpus", "4-8" } })
              .first,
    5);
}

TEST(ControlGroups, AJobBeyondTheLimitIsRefused)
{
  RequireHostBytes(Id{ 32 } << 20, "a small job");
  EXPECT_PRED2(Contains,
    MessageOf<OutOfMemory>([] { RequireHostBytes(GetMachineLimits().Bytes * 2, "the job"); }),
    "the job needs");
}

}
}

#include "Machine.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace winnow
{
namespace
{

using Path = std::filesystem::path;

/// The number at this place in a file; 0 if there is no file, or a word such as "max".
Id NumberIn(const Path& file, int place = 0)
{
  std::ifstream numbers(file);
  Id number = 0;
  for (int read = 0; read <= place; ++read)
  {
    numbers >> number;
  }
  return numbers ? number : 0;
}

/// In a list such as 0-3,8.
Id CoresIn(const Path& file)
{
  std::ifstream list(file);
  Id cores = 0;
  char before = ',';
  for (Id core = 0, previous = 0; list >> core; previous = core, list >> before)
  {
    cores += before == '-' ? core - previous : 1;
  }
  return cores;
}

template <typename T>
void LowerTo(T& limit, Id other)
{
  limit = other > 0 && other < limit ? static_cast<T>(other) : limit;
}

void ApplyGroup(MachineLimits& limits, const Path& group)
{
  const auto share = [](Id quota, Id period) { return period > 0 ? DivideUp(quota, period) : 0; };
  LowerTo(limits.Cores, share(NumberIn(group / "cpu.max"), NumberIn(group / "cpu.max", 1)));
  LowerTo(limits.Cores, CoresIn(group / "cpuset.cpus.effective"));
  LowerTo(limits.Bytes, NumberIn(group / "memory.max"));
  // Version 1's names.
  LowerTo(limits.Cores,
    share(NumberIn(group / "cpu.cfs_quota_us"), NumberIn(group / "cpu.cfs_period_us")));
  LowerTo(limits.Cores, CoresIn(group / "cpuset.effective_cpus"));
  LowerTo(limits.Bytes, NumberIn(group / "memory.limit_in_bytes"));
}

}

MachineLimits ApplyControlGroups(MachineLimits limits, const std::string& root)
{
  std::ifstream lines(Path(root) / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
    std::getline(lines, controllers, ':') && std::getline(lines, path);)
  {
    // Every group above binds too. A container sees its own at the top, whatever the path says.
    Path group = Path(root) / "sys/fs/cgroup" / controllers;
    ApplyGroup(limits, group);
    for (const Path& name : Path(path).relative_path())
    {
      ApplyGroup(limits, group /= name);
    }
  }
  return limits;
}

const MachineLimits& GetMachineLimits()
{
  static const MachineLimits limits =
    ApplyControlGroups({ static_cast<int>(std::thread::hardware_concurrency()),
                         Id{ sysconf(_SC_PHYS_PAGES) } * sysconf(_SC_PAGESIZE) },
      "/");
  return limits;
}

Id ResidentBytes()
{
  const char* pages = "/proc/self/statm";
  return (NumberIn(pages, 1) - NumberIn(pages, 2)) * sysconf(_SC_PAGESIZE);
}

}

#include "Machine.h"

#include <winnow/Fork.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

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

/// The sum of the numbers that follow these names at the start of a line; -1 if none does.
Id SumOfNamed(const Path& file, const std::vector<std::string>& names)
{
  std::ifstream lines(file);
  Id sum = -1;
  Id number = 0;
  for (std::string name, rest; lines >> name >> number; std::getline(lines, rest))
  {
    if (std::find(names.begin(), names.end(), name) != names.end())
    {
      sum = std::max<Id>(sum, 0) + number;
    }
  }
  return sum;
}

/// The fields of statm. It throws nothing, since memory is freed when there is none left.
std::array<Id, 6> MappedPages()
{
  std::array<char, 256> text{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<Id, 6> pages{};
  if (file >= 0 && read(file, text.data(), text.size() - 1) > 0)
  {
    char* rest = text.data();
    std::generate(pages.begin(), pages.end(), [&rest] { return std::strtoll(rest, &rest, 10); });
  }
  close(file);
  return pages;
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

/// By either version's name; 0 if it has none.
Id MemoryLimitOf(const Path& group)
{
  return NumberIn(group / "memory.max") + NumberIn(group / "memory.limit_in_bytes");
}

void ApplyGroup(MachineLimits& limits, const Path& group)
{
  const auto share = [](Id quota, Id period) { return period > 0 ? DivideUp(quota, period) : 0; };
  LowerTo(limits.Cores, share(NumberIn(group / "cpu.max"), NumberIn(group / "cpu.max", 1)));
  LowerTo(limits.Cores, CoresIn(group / "cpuset.cpus.effective"));
  LowerTo(limits.Bytes, MemoryLimitOf(group));
  // Version 1's names.
  LowerTo(limits.Cores,
    share(NumberIn(group / "cpu.cfs_quota_us"), NumberIn(group / "cpu.cfs_period_us")));
  LowerTo(limits.Cores, CoresIn(group / "cpuset.effective_cpus"));
}

/// This process's groups and all above them, which bind too. A container sees its own at the top,
/// whatever the path says.
std::vector<Path> ControlGroups(const Path& root)
{
  std::vector<Path> groups;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
    std::getline(lines, controllers, ':') && std::getline(lines, path);)
  {
    groups.push_back(root / "sys/fs/cgroup" / controllers);
    for (const Path& name : Path(path).relative_path())
    {
      groups.push_back(groups.back() / name);
    }
  }
  return groups;
}

/// Without the cached files, which the system drops when it must.
Id BytesHeldBy(const Path& group)
{
  const Path parts = group / "memory.stat";
  const Id charged = NumberIn(group / "memory.current");
  const Id cached = charged > 0
    ? SumOfNamed(parts, { "active_file", "inactive_file", "slab_reclaimable" })
    : SumOfNamed(parts, { "total_active_file", "total_inactive_file" });
  return (charged > 0 ? charged : NumberIn(group / "memory.usage_in_bytes")) -
    std::max<Id>(cached, 0);
}

}

MachineLimits ApplyControlGroups(MachineLimits limits, const std::string& root)
{
  for (const Path& group : ControlGroups(root))
  {
    ApplyGroup(limits, group);
  }
  return limits;
}

const MachineLimits& GetMachineLimits()
{
  return Once(
    []
    {
      const auto cores = static_cast<int>(std::thread::hardware_concurrency());
      return ApplyControlGroups(
        { cores, Id{ sysconf(_SC_PHYS_PAGES) } * sysconf(_SC_PAGESIZE) }, "/");
    });
}

Id AvailableBytes(int ranks, const std::string& root)
{
  const Path pages = Path(root) / "proc/self/statm";
  const Id own = (NumberIn(pages, 1) - NumberIn(pages, 2)) * sysconf(_SC_PAGESIZE);
  const auto shareOf = [ranks, own](Id limit, Id held)
  {
    // A rank's job grows with its data, and one rank often has all of that.
    const double part = static_cast<double>(own) / static_cast<double>(std::max<Id>(held, 1));
    const Id spare = std::max<Id>(limit - std::max(held, own), 0);
    return static_cast<Id>(static_cast<double>(spare) * std::clamp(part, 1.0 / ranks, 1.0));
  };
  const Path machine = Path(root) / "proc/meminfo";
  const Id total = 1024 * SumOfNamed(machine, { "MemTotal:" });
  const Id unheld = 1024 * SumOfNamed(machine, { "MemAvailable:" });
  Id available =
    unheld >= 0 ? shareOf(total, total - unheld) : shareOf(GetMachineLimits().Bytes, own);
  for (const Path& group : ControlGroups(root))
  {
    if (const Id limit = MemoryLimitOf(group); limit > 0 && limit < total)
    {
      available = std::min(available, shareOf(limit, BytesHeldBy(group)));
    }
  }
  return available;
}

Id SpareAddressSpace()
{
  Id spare = Unlimited;
  for (const auto& [resource, place] : { std::pair(RLIMIT_AS, 0), std::pair(RLIMIT_DATA, 5) })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < Word{ Unlimited })
    {
      const Id mapped = MappedPages()[place] * sysconf(_SC_PAGESIZE);
      spare = std::clamp<Id>(static_cast<Id>(limit.rlim_cur) - mapped, 0, spare);
    }
  }
  return spare;
}

}

#include "Environment.h"

#include "Machine.h"

#include <winnow/Errors.h>
#include <winnow/Fork.h>
#include <winnow/primitives/Vectorised.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <map>
#include <sstream>
#include <string>

namespace winnow
{
namespace
{

std::string Variable(const char* name)
{
  const char* text = std::getenv(name);
  return text ? text : "";
}

/// The number that the first of these variables to be set starts with.
int LauncherNumber(std::initializer_list<const char*> names, int least, int otherwise = 0)
{
  for (const char* name : names)
  {
    if (const std::string text = Variable(name); !text.empty())
    {
      return std::max(least, static_cast<int>(std::strtol(text.c_str(), nullptr, 10)));
    }
  }
  return std::max(least, otherwise);
}

/// Slurm lists every node's number, as in 2(x3),1 for three nodes with two and then one with one.
int SlurmTasksOnThisNode()
{
  std::istringstream entries(Variable("SLURM_STEP_TASKS_PER_NODE"));
  long nodesBefore = LauncherNumber({ "SLURM_NODEID" }, 0);
  int tasks = 0;
  for (std::string entry; nodesBefore >= 0 && std::getline(entries, entry, ',');)
  {
    char* rest = nullptr;
    tasks = static_cast<int>(std::strtol(entry.c_str(), &rest, 10));
    nodesBefore -= std::strncmp(rest, "(x", 2) == 0 ? std::strtol(rest + 2, nullptr, 10) : 1;
  }
  return tasks;
}

/// A number up to `most`, with one of the given suffixes; 0 if the variable is not set.
double Quantity(
  const char* name, const std::map<std::string, double>& units, double most, const char* example)
{
  const std::string text = Variable(name);
  if (text.empty())
  {
    return 0;
  }
  char* suffix = nullptr;
  const double number = std::strtod(text.c_str(), &suffix);
  const auto unit = units.find(suffix);
  if (suffix == text.c_str() || unit == units.end() ||
    !(number >= 0 && number * unit->second <= most))
  {
    throw InvalidInput(std::string(name) + " is '" + text + "'; write it as " + example);
  }
  return number * unit->second;
}

}

Id DefaultDeviceMemoryLimit()
{
  return Once(
    []
    {
      std::map<std::string, double> units{ { "", 1 } };
      double bytes = 1;
      for (const std::string prefix : { "K", "M", "G", "T" })
      {
        bytes *= 1024;
        units[prefix] = units[prefix + "B"] = units[prefix + "iB"] = bytes;
      }
      return static_cast<Id>(
        Quantity("WINNOW_DEVICE_MEMORY_LIMIT", units, 0x1p62, "bytes, or as 512M or 4G"));
    });
}

int DefaultThreadCount()
{
  return Once(
    []
    {
      const auto asked = static_cast<int>(
        Quantity("WINNOW_NUM_THREADS", { { "", 1 } }, 65536, "a number such as 8"));
      // TBB alone would give a rank that is not bound to cores a thread for every one.
      const int share = GetMachineLimits().Cores / LocalRankCount();
      return asked > 0 ? asked : std::max(share, 1);
    });
}

int VectorBits()
{
  // Loops ask for every batch, so it takes no lock.
  static std::atomic<int> known{ 0 };
  int bits = known.load(std::memory_order_relaxed);
  if (bits != 0)
  {
    return bits;
  }
  bits = 128;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
  {
    const bool isWidest = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    bits = isWidest ? 512 : 256;
  }
#endif
  const double most = Quantity("WINNOW_VECTOR_BITS", { { "", 1 } }, 512, "128, 256 or 512");
  while (most > 0 && bits > std::max(most, 128.0))
  {
    bits /= 2;
  }
  known = bits;
  return bits;
}

int LocalRank()
{
  return LauncherNumber({ "OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                          "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID" },
    0);
}

int LocalRankCount()
{
  return LauncherNumber({ "OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
                          "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE" },
    1, SlurmTasksOnThisNode());
}

Location CpuLocation()
{
  const bool mocked = Once([] { return Variable("WINNOW_STAGE_ON_CPU") == "1"; });
  return mocked ? Location::MockGpu : Location::Host;
}

bool NeedsWideIds(Id count)
{
  const bool always = Once([] { return Variable("WINNOW_WIDE_IDS") == "1"; });
  return always || count > INT32_MAX;
}

}

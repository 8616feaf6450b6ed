// What this process may use of the machine: all of it, or what its control groups allow.
#pragma once

#include <winnow/Types.h>

#include <string>

namespace winnow
{

struct MachineLimits
{
  int Cores;
  Id Bytes;
};

/// Read once.
WINNOW_CORE_EXPORT const MachineLimits& GetMachineLimits();
/// Lowers `limits` to those of the groups, of version 1 or 2, that root/proc/self/cgroup names.
WINNOW_CORE_EXPORT MachineLimits ApplyControlGroups(MachineLimits limits, const std::string& root);

/// The memory that this process holds and that no file backs.
Id ResidentBytes();

}

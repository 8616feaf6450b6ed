// What this process may use of the machine: all of it, or what its control groups allow.
#pragma once

#include <winnow/Types.h>

#include <limits>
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

/// What this process can take now without swapping, by root/proc and root/sys. The node's `ranks`
/// all ask at once, so each gets a share: an even one, or its share of what is in use if that is
/// more.
WINNOW_CORE_EXPORT Id AvailableBytes(int ranks, const std::string& root);

constexpr Id Unlimited = std::numeric_limits<Id>::max();
/// What `ulimit -v` and `ulimit -d` leave for further mappings.
Id SpareAddressSpace();

}

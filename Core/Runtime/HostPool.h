// The inside of AllocateHost and FreeHost.
#pragma once

#include <winnow/Runtime.h>

namespace winnow
{

void ReadHostCounters(Counters& counters);
void TrimHostPool();

/// Asks the allocation gate, if there is one.
void PassAllocationGate(MemorySpace space, std::size_t bytes);

}

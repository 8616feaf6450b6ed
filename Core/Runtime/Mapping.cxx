#include "Mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace winnow
{
namespace
{

Id WholePages(Id bytes, Id page = sysconf(_SC_PAGESIZE))
{
  return DivideUp(bytes, page) * page;
}

}

Mapping Mapping::Make(Id capacity)
{
  capacity = WholePages(capacity);
  void* mapped =
    mmap(nullptr, capacity + HugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
  {
    return {};
  }
  const auto lead = static_cast<Id>(-reinterpret_cast<std::uintptr_t>(mapped) % HugePage);
  char* start = static_cast<char*>(mapped) + lead;
  if (lead > 0)
  {
    munmap(mapped, lead);
  }
  munmap(start + capacity, HugePage - lead);
  // Some systems give them unasked.
  madvise(start, capacity, MADV_NOHUGEPAGE);
  return { start, capacity, 0, 0 };
}

void Mapping::Unmap() const
{
  munmap(this->Start, this->Capacity);
}

void Mapping::Use(Id bytes)
{
  this->Used = bytes;
  if (bytes <= this->Touched)
  {
    return;
  }
  // Huge pages fault in several times faster than small ones, but one byte takes a whole one. So
  // the last is huge only if little of the block goes to waste.
  const Id whole = WholePages(bytes, HugePage);
  const bool endsHuge = whole <= std::min(bytes + bytes / 16, this->Capacity);
  const Id huge = endsHuge ? whole : bytes / HugePage * HugePage;
  if (huge > this->Touched / HugePage * HugePage)
  {
    madvise(this->Start, huge, MADV_HUGEPAGE);
  }
  this->Touched = endsHuge ? whole : WholePages(bytes);
}

void Mapping::CutToUse()
{
  const Id kept = WholePages(this->Used);
  if (kept < this->Capacity && munmap(this->Start + kept, this->Capacity - kept) == 0)
  {
    this->Capacity = kept;
    this->Touched = kept;
  }
}

}

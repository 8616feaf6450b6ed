// Host memory for results. Large blocks are recycled, since touching fresh pages costs more than
// the transfer that fills them.
#pragma once

#include <winnow/Types.h>

#include <memory>
#include <utility>

namespace winnow
{

/// Uninitialised memory; never null. Throws OutOfMemory.
WINNOW_CORE_EXPORT void* AllocateHost(std::size_t bytes);
/// Takes memory from AllocateHost or malloc, on any thread, also while the process exits.
WINNOW_CORE_EXPORT void FreeHost(void* pointer);
/// Throws OutOfMemory, with the numbers, unless other processes and the control groups leave this
/// rank room for so much more. Linux would grant it, and kill the process halfway through the job.
WINNOW_CORE_EXPORT void RequireHostBytes(Id bytes, const char* job);

template <typename T>
class HostBuffer
{
public:
  HostBuffer() = default;
  explicit HostBuffer(Id count)
    : Values(static_cast<T*>(AllocateHost(static_cast<std::size_t>(count) * sizeof(T))))
    , Count(count)
  {
  }
  /// Takes over memory that FreeHost can free.
  HostBuffer(T* values, Id count)
    : Values(values)
    , Count(count)
  {
  }

  Id size() const { return this->Values ? this->Count : 0; }
  T* data() const { return this->Values.get(); }
  T* begin() const { return this->data(); }
  T* end() const { return this->data() + this->size(); }
  T& operator[](Id index) const { return this->data()[index]; }

  /// The caller now owes the pointer to FreeHost.
  T* Release() { return this->Values.release(); }

private:
  struct Deleter
  {
    void operator()(T* pointer) const { FreeHost(pointer); }
  };
  std::unique_ptr<T, Deleter> Values;
  Id Count = 0;
};

}

// The part of a Context that differs between the backends.
#pragma once

#include <winnow/Context.h>

#include <functional>
#include <memory>
#include <string>

namespace winnow
{

/// Writes the device form of some items to `slot`. Called from several threads.
using Pack = std::function<void(void* slot, Span items)>;
/// Takes the device form of some items from `slot`. Called from several threads.
using Unpack = std::function<void(const void* slot, Span items)>;

using Ownership = std::shared_ptr<const void>;

class Queue
{
public:
  virtual ~Queue() = default;

  virtual std::string GetDeviceName() const = 0;
  virtual CUstream_st* GetStream() const = 0;
  virtual Location GetLocation() const = 0;

  /// Null if there is no room.
  virtual Memory TryAllocate(std::size_t bytes) = 0;
  /// How many of `wanted` bytes are free.
  virtual Id FreeBytes(Id wanted) const = 0;
  virtual Id Capacity() const = 0;

  /// Both wait for queued work first, and are complete on return.
  virtual void Upload(void* destination, Id items, Id itemBytes, const Pack& pack) = 0;
  virtual void Download(const void* source, Id items, Id itemBytes, const Unpack& unpack) = 0;

  /// For memory that another queue frees: letting go of the result waits for this one's work.
  virtual Ownership Hold(Ownership memory) = 0;
  virtual void Synchronize() = 0;
  virtual ErrorSink GetErrorSink() = 0;
  /// The sink's message, whose first byte is set once it is raised.
  virtual const char* GetRaised() const = 0;
  virtual void ClearRaised() = 0;
};

std::unique_ptr<Queue> MakeCpuQueue(Location location);

// Cuda/ defines these, or NoCuda.cxx in a build without it.
std::unique_ptr<Queue> MakeCudaQueue();
void TrimDevicePool();
Id GetDevicePoolBytes();
void PushProfilerRange(const char* name);
void PopProfilerRange();

}

#include "Machine.h"
#include "Queue.h"

#include <winnow/HostBuffer.h>
#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>

#include <array>

namespace winnow
{
namespace
{

/// Work runs at once, so there is never anything to wait for.
class CpuQueue final : public Queue
{
public:
  explicit CpuQueue(Location location)
    : Where(location)
  {
  }

  std::string GetDeviceName() const override
  {
    const int threads = GetThreadCount();
    return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
  }
  CUstream_st* GetStream() const override { return nullptr; }
  Location GetLocation() const override { return this->Where; }

  Memory TryAllocate(std::size_t bytes) override { return { AllocateHost(bytes), FreeHost }; }
  Id FreeBytes(Id wanted) const override { return wanted; }
  Id Capacity() const override { return GetMachineLimits().Bytes; }

  void Upload(void* destination, Id items, Id itemBytes, const Pack& pack) override
  {
    ForEachSpan(items, DivideUp(TaskBytes, itemBytes),
      [&](Span span) { pack(static_cast<char*>(destination) + span.Begin * itemBytes, span); });
  }
  void Download(const void* source, Id items, Id itemBytes, const Unpack& unpack) override
  {
    ForEachSpan(items, DivideUp(TaskBytes, itemBytes),
      [&](Span span) { unpack(static_cast<const char*>(source) + span.Begin * itemBytes, span); });
  }

  Ownership Hold(Ownership memory) override { return memory; }
  void Synchronize() override {}
  ErrorSink GetErrorSink() override { return { &this->Claim, this->Message.data() }; }
  const char* GetRaised() const override { return this->Message.data(); }
  void ClearRaised() override
  {
    this->Claim = 0;
    this->Message[0] = 0;
  }

private:
  static constexpr Id TaskBytes = Id{ 1 } << 19;
  Location Where;
  int Claim = 0;
  std::array<char, ErrorSink::Capacity> Message{};
};

}

std::unique_ptr<Queue> MakeCpuQueue(Location location)
{
  return std::make_unique<CpuQueue>(location);
}

}

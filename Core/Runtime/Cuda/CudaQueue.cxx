#include "Device.h"
#include "PinnedCopy.h"
#include "Runtime/Queue.h"

#include <winnow/Runtime.h>

#include <algorithm>
#include <array>

namespace winnow
{
namespace
{

/// A stream, with the pinned memory that its small reads and its error message come through.
struct Channel
{
  struct Mailbox
  {
    alignas(64) std::array<char, 16384> Read;
    std::array<char, ErrorSink::Capacity> Message;
  };

  Channel()
  {
    void* memory = nullptr;
    CheckCuda(cudaMallocHost(&memory, sizeof(Mailbox)), "allocating pinned host memory");
    this->Mail = static_cast<Mailbox*>(memory);
    CheckCuda(cudaMalloc(&memory, sizeof(int)), "allocating device memory");
    this->Claim = static_cast<int*>(memory);
    this->Stream = this->Gpu.NewStream();
    this->ClearRaised();
  }

  void ClearRaised() const
  {
    const DeviceScope scope;
    this->Mail->Message[0] = 0;
    cudaMemsetAsync(this->Claim, 0, sizeof(int), this->Stream);
  }

  Device& Gpu = Device::Get();
  cudaStream_t Stream = nullptr;
  Mailbox* Mail = nullptr;
  int* Claim = nullptr;
};

Shelf<Channel>::Borrowed BorrowChannel()
{
  const DeviceScope scope;
  return Shelf<Channel>::Borrow();
}

/// A thread's contexts share one, since they may end in any order.
std::shared_ptr<DeviceScope> ScopeOfThisThread()
{
  thread_local std::weak_ptr<DeviceScope> shared;
  std::shared_ptr<DeviceScope> scope = shared.lock();
  shared = scope = scope ? scope : std::make_shared<DeviceScope>();
  return scope;
}

class CudaQueue final : public Queue
{
public:
  CudaQueue() = default;
  ~CudaQueue() override
  {
    const DeviceScope scope;
    if (this->Gpu.IsGone())
    {
      return;
    }
    cudaStreamSynchronize(this->Line->Stream);
    if (this->GetRaised()[0] != 0)
    {
      this->ClearRaised();
    }
    // The renderer shares the card, so only so much stays idle for the next run.
    const Id limit = this->Limit > 0 ? this->Limit : this->Gpu.Capacity;
    const Id used = this->Gpu.PoolBytes(cudaMemPoolAttrUsedMemCurrent);
    const Id most = std::min(limit, used + this->Gpu.Capacity / 8);
    if (this->Gpu.PoolBytes(cudaMemPoolAttrReservedMemCurrent) > most + PoolGranule)
    {
      cudaMemPoolTrimTo(this->Gpu.Pool, static_cast<std::size_t>(most));
    }
  }
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;

  std::string GetDeviceName() const override { return this->Gpu.Name; }
  /// All work asks for it first, so none starts on a GPU that has been reset.
  CUstream_st* GetStream() const override
  {
    this->Gpu.RequirePresent();
    return this->Line->Stream;
  }
  Location GetLocation() const override { return Location::Gpu; }

  Memory TryAllocate(std::size_t bytes) override
  {
    const DeviceScope scope;
    cudaStream_t stream = this->GetStream();
    void* pointer = nullptr;
    const auto allocate = [&]
    {
      return cudaMallocFromPoolAsync(
        &pointer, std::max<std::size_t>(bytes, 1), this->Gpu.Pool, stream);
    };
    cudaError_t status = allocate();
    if (status == cudaErrorMemoryAllocation)
    {
      // Blocks that are queued to be freed count only once their streams get there.
      cudaGetLastError();
      TrimDevicePool();
      status = allocate();
    }
    if (status == cudaErrorMemoryAllocation)
    {
      cudaGetLastError();
      return nullptr;
    }
    CheckCuda(status, "allocating device memory");
    return { pointer, [&gpu = this->Gpu, stream](void* block) { gpu.Free(block, stream); } };
  }

  Id FreeBytes(Id wanted) const override
  {
    this->Gpu.RequirePresent();
    const Id idle = this->Gpu.PoolBytes(cudaMemPoolAttrReservedMemCurrent) -
      this->Gpu.PoolBytes(cudaMemPoolAttrUsedMemCurrent);
    if (wanted <= idle)
    {
      return wanted;
    }
    const DeviceScope scope;
    std::size_t free = 0;
    std::size_t total = 0;
    CheckCuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
    // A margin for the renderer, and for the kernels that have yet to load.
    return std::min(wanted, idle + static_cast<Id>(free - free / 8));
  }
  Id Capacity() const override { return this->Gpu.Capacity; }

  void Upload(void* destination, Id items, Id itemBytes, const Pack& pack) override
  {
    this->Synchronize();
    PinnedUpload(destination, items, itemBytes, pack);
  }

  void Download(const void* source, Id items, Id itemBytes, const Unpack& unpack) override
  {
    auto& mailbox = this->Line->Mail->Read;
    const Id bytes = items * itemBytes;
    if (bytes == 0 || bytes > static_cast<Id>(mailbox.size()))
    {
      this->Synchronize();
      PinnedDownload(source, items, itemBytes, unpack);
      return;
    }
    const DeviceScope scope;
    CheckCuda(
      cudaMemcpyAsync(mailbox.data(), source, bytes, cudaMemcpyDeviceToHost, this->GetStream()),
      "a transfer");
    this->Synchronize();
    unpack(mailbox.data(), { 0, items });
  }

  Ownership Hold(Ownership memory) override
  {
    return { memory.get(),
      [&gpu = this->Gpu, stream = this->GetStream(), memory](const void* /*pointer*/) mutable
      {
        const DeviceScope scope;
        if (!gpu.IsGone())
        {
          cudaStreamSynchronize(stream);
        }
        memory.reset();
      } };
  }
  void Synchronize() override
  {
    const DeviceScope scope;
    CheckCuda(cudaStreamSynchronize(this->GetStream()), "a kernel");
  }

  // With unified addressing, a kernel writes pinned host memory through the same pointer.
  ErrorSink GetErrorSink() override
  {
    return { this->Line->Claim, this->Line->Mail->Message.data() };
  }
  const char* GetRaised() const override { return this->Line->Mail->Message.data(); }
  void ClearRaised() override { this->Line->ClearRaised(); }

private:
  /// The driver grows a pool in steps of this size.
  static constexpr Id PoolGranule = Id{ 32 } << 20;
  Device& Gpu = Device::Get();
  Id Limit = GetDeviceMemoryLimit();
  std::shared_ptr<DeviceScope> MakersScope = ScopeOfThisThread();
  Shelf<Channel>::Borrowed Line = BorrowChannel();
};

}

std::unique_ptr<Queue> MakeCudaQueue()
{
  if (const std::string problem = WhyNoCuda(); !problem.empty())
  {
    throw DeviceError("CUDA is not available: " + problem);
  }
  return std::make_unique<CudaQueue>();
}

}

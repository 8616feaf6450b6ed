// The GPU that this process uses, with what is too slow to make for each run.
#pragma once

#include <winnow/Context.h>
#include <winnow/Fork.h>

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace winnow
{

/// One try at starting the GPU. If that was busy, or another library has reset it, the next run
/// makes a new one. None is ever destroyed: memory may be freed while the process exits.
class Device
{
public:
  /// The latest. Starts CUDA on the first call.
  static Device& Get();
  /// Its context; null if it did not start, and in a forked child.
  static CUctx_st* GetPrimary();
  /// As WhyNoCuda. A GPU that was busy is tried again, at most once a second.
  static std::string GetProblem();

  /// Whether its streams, events and pinned memory are no more, after a reset or in a forked child.
  /// CUDA would crash on them.
  bool IsGone();
  /// Throws DeviceError if so.
  void RequirePresent();
  bool Works();
  /// After a failed call: notes whether the error has ended CUDA for this process.
  void NoteFailure(cudaError_t status);

  /// One that does not wait for the default stream. It is never destroyed.
  cudaStream_t NewStream();
  void WaitForOwnStreams();

  /// A block of the pool, once the stream is done with it.
  void Free(void* block, cudaStream_t stream);
  Id PoolBytes(cudaMemPoolAttr which) const;

  int GetOrdinal() const { return this->Ordinal; }

  std::string Name;
  Id Capacity = 0;
  cudaMemPool_t Pool = nullptr;
  /// Null until GetArrivalStream is called.
  std::atomic<cudaStream_t> Arrivals{ nullptr };

private:
  using Clock = std::chrono::steady_clock;

  explicit Device(const Device* previous);
  std::string Open();
  /// Also sets the time of the next try, if the cause may pass.
  std::string Explain(cudaError_t status);

  /// Keeps it in reach of leak checkers.
  [[maybe_unused]] const Device* Previous;
  int Ordinal = 0;
  CUctx_st* Primary = nullptr;
  /// Why it did not start.
  std::string Problem;
  Clock::time_point NextTry = Clock::time_point::max();
  std::atomic<cudaError_t> Fault{ cudaSuccess };
  /// A reset frees this memory, and gives no later allocation its id.
  void* Witness = nullptr;
  std::optional<Word> WitnessId;
  std::atomic<bool> WasReset{ false };

  std::mutex Mutex;
  std::vector<cudaStream_t> Streams;
};

/// Hands out objects that are made on demand, and then kept for as long as their `Gpu` is the
/// latest.
template <typename T>
class Shelf
{
public:
  struct PutBack
  {
    Shelf* Owner;
    void operator()(T* item) const
    {
      const std::lock_guard lock(this->Owner->Mutex);
      this->Owner->Spare.emplace_back(item);
    }
  };
  using Borrowed = std::unique_ptr<T, PutBack>;

  static Borrowed Borrow()
  {
    Shelf& shelf = Once([] { return Shelf(); });
    std::unique_lock lock(shelf.Mutex);
    for (; !shelf.Spare.empty(); shelf.Spare.pop_back())
    {
      if (&shelf.Spare.back()->Gpu == &Device::Get())
      {
        Borrowed item(shelf.Spare.back().release(), { &shelf });
        shelf.Spare.pop_back();
        return item;
      }
    }
    lock.unlock();
    return Borrowed(new T, { &shelf });
  }

private:
  ForkSafeMutex Mutex;
  std::vector<std::unique_ptr<T>> Spare;
};

/// The calling thread's, in the driver.
CUctx_st* GetCurrentContext();
void SetCurrentContext(CUctx_st* context);

/// The id of the allocation there, which no other ever gets: 0 if there is none, and no answer
/// after an error such as a kernel's fault.
std::optional<Word> AllocationIdAt(const void* pointer);

/// Whether this build has code that the current device can run.
cudaError_t ProbeKernelImage();

}

// The GPU that this process uses, with what is too slow to make for each run.
#pragma once

#include <winnow/Context.h>

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace winnow
{

/// Hands out objects that are made on demand and then kept for the life of the process.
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
      this->Owner->Spare.push_back(item);
    }
  };
  using Borrowed = std::unique_ptr<T, PutBack>;

  Borrowed Borrow()
  {
    {
      const std::lock_guard lock(this->Mutex);
      if (!this->Spare.empty())
      {
        Borrowed item(this->Spare.back(), { this });
        this->Spare.pop_back();
        return item;
      }
    }
    return Borrowed(new T, { this });
  }

private:
  std::mutex Mutex;
  std::vector<T*> Spare;
};

class Device
{
public:
  /// Starts CUDA on the first call. Never destroyed: memory may be freed while the process exits.
  static Device& Get();

  /// Empty while the device works. One that was busy is tried again, at most once a second.
  std::string GetProblem();
  bool Works() const { return this->Working; }
  /// After a failed call: notes whether the error has ended CUDA for this process.
  void NoteFailure(cudaError_t status);

  /// One that does not wait for the default stream. It is never destroyed.
  cudaStream_t NewStream();
  void WaitForOwnStreams();

  /// Null until it has started.
  std::atomic<CUctx_st*> Primary{ nullptr };
  std::string Name;
  Id Capacity = 0;
  cudaMemPool_t Pool = nullptr;

  Id PoolBytes(cudaMemPoolAttr which) const;

private:
  using Clock = std::chrono::steady_clock;

  Device();
  void Start();
  std::string Open(int ordinal);
  /// Also sets the time of the next try, if the cause may pass.
  std::string Explain(cudaError_t status);

  std::mutex Mutex;
  std::string Problem;
  std::atomic<bool> Working{ false };
  Clock::time_point NextTry = Clock::time_point::max();
  std::vector<cudaStream_t> Streams;
};

/// The calling thread's, in the driver.
CUctx_st* GetCurrentContext();
void SetCurrentContext(CUctx_st* context);

/// Whether this build has code that the current device can run.
cudaError_t ProbeKernelImage();

}

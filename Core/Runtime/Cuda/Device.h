// The GPU that this process uses, with what is too slow to make for each run.
#pragma once

#include <winnow/Types.h>

#include <cuda_runtime_api.h>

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

  /// Empty while the device works.
  std::string GetProblem() const;
  /// After a failed call: notes whether the error has ended CUDA for this process.
  void NoteFailure(cudaError_t status);

  /// Makes it the calling thread's device.
  void Select() const;

  int Ordinal = 0;
  std::string Name;
  Id Capacity = 0;
  cudaMemPool_t Pool = nullptr;

  Id PoolBytes(cudaMemPoolAttr which) const;

private:
  Device();
  std::string Start();

  mutable std::mutex Mutex;
  std::string Problem;
};

/// Whether this build has code that the current device can run.
cudaError_t ProbeKernelImage();

}

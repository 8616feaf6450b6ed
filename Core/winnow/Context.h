// Where work runs: a backend, its stream and its memory pool. One thread uses a context at a time.
#pragma once

#include <winnow/Errors.h>
#include <winnow/Types.h>

#include <memory>
#include <string>

struct CUctx_st;
struct CUstream_st;

namespace winnow
{

class Queue;

/// Hears of a run's stages, on the thread that uses the context.
class WINNOW_CORE_EXPORT Monitor
{
public:
  virtual ~Monitor() = default;
  virtual void BeginStage(const char* name) = 0;
  virtual void EndStage(const char* name) = 0;
  /// May throw Aborted.
  virtual void Progress(double fraction) = 0;
};

/// Lets a functor fail. The first message raised is thrown by the next Context::Synchronize.
class ErrorSink
{
public:
  static constexpr int Capacity = 256;

  WINNOW_HD ErrorSink(int* claim, char* message)
    : Claim(claim)
    , Message(message)
  {
  }

  WINNOW_HD void Raise(const char* text) const
  {
#ifdef __CUDA_ARCH__
    const int claimed = atomicExch(this->Claim, 1);
#else
    const int claimed = __atomic_exchange_n(this->Claim, 1, __ATOMIC_RELAXED);
#endif
    if (claimed != 0)
    {
      return;
    }
    // The first byte says that there is a message, so that an empty one counts too.
    int length = 0;
    for (; length < Capacity - 2 && text[length] != '\0'; ++length)
    {
      this->Message[1 + length] = text[length];
    }
    this->Message[1 + length] = '\0';
    this->Message[0] = 1;
  }

private:
  int* Claim;
  char* Message;
};

/// Backend memory. It may outlive its context.
using Memory = std::shared_ptr<void>;

/// Seconds spent moving data.
struct TransferTimes
{
  double Upload = 0;
  double Download = 0;
};

/// Makes Winnow's GPU the thread's current device, and puts the caller's back at the end. Every
/// primitive and transfer has one, and so has a Context on the thread that made it. Another thread
/// needs one around CUDA calls of its own. On the CPU backend it does nothing.
class WINNOW_CORE_EXPORT DeviceScope
{
public:
  explicit DeviceScope(Backend backend = Backend::CUDA);
  ~DeviceScope(); // NOLINT(performance-trivially-destructible): only without CUDA
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

private:
  CUctx_st* Callers = nullptr;
  /// Null unless it has switched the device.
  const void* Thread = nullptr;
};

class WINNOW_CORE_EXPORT Context
{
public:
  /// Throws DeviceError, with the cause, if the backend cannot run.
  explicit Context(Backend backend, Monitor* monitor = nullptr);
  /// The backend that works there. Location::Host runs an operation on host arrays in place.
  explicit Context(Location location, Monitor* monitor = nullptr);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Backend GetBackend() const { return this->Where; }
  std::string GetDeviceName() const;
  /// Null on the CPU backend.
  CUstream_st* GetStream() const;
  Location GetLocation() const;
  /// Whether functors can read host memory in place.
  bool SharesHostMemory() const;

  /// Uninitialised memory from the pool, ordered on the stream.
  Memory Allocate(std::size_t bytes);
  /// How many of `wanted` bytes could be allocated now, evicting the device cache if need be.
  Id Affordable(Id wanted) const;

  /// Work queued later sees the bytes, and `host` is free on return.
  void Upload(void* destination, const void* host, std::size_t bytes);
  /// Waits for queued work, then copies.
  void Download(void* host, const void* source, std::size_t bytes);

  /// Waits for this context's stream alone, and throws what its work raised.
  void Synchronize();
  ErrorSink GetErrorSink();

  /// Tells the monitor how far the run is, which may throw Aborted.
  void Progress(double fraction);
  Monitor* GetMonitor() const { return this->Listener; }
  TransferTimes& GetTransferTimes() { return this->Times; }
  Queue& GetQueue() { return *this->Work; }

private:
  Backend Where;
  Monitor* Listener;
  std::unique_ptr<Queue> Work;
  TransferTimes Times;
};

/// Names a stretch of a run, for the monitor and as an NVTX range.
class WINNOW_CORE_EXPORT Stage
{
public:
  /// `progress` is the fraction of the run that is done when the stage begins.
  Stage(Context& context, const char* name, double progress);
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

private:
  Context& Owner;
  const char* Name;
};

}

// State of the whole process that survives a fork on another thread. A child inherits a plain mutex
// locked, and the initialiser of a local static half run, and would wait for either for ever.
#pragma once

#include <winnow/Types.h>

#include <atomic>
#include <memory>
#include <mutex>

namespace winnow
{

/// A fork waits until no thread holds any of these. It takes none of them itself, so it adds
/// nothing to their order. Hold one briefly, and do not fork or wait for Python meanwhile.
class WINNOW_CORE_EXPORT ForkSafeMutex
{
public:
  void lock();
  void unlock();

private:
  std::mutex Mutex;
};

/// What a lambda returns, in place of a local static: kept from the first call on, and never
/// destroyed. Threads that arrive together may each call it; all get the same one of the results.
template <typename Make>
auto& Once(const Make& make)
{
  using T = decltype(make());
  static std::atomic<T*> kept{ nullptr };
  T* value = kept.load(std::memory_order_acquire);
  if (!value)
  {
    std::unique_ptr<T> made(new T(make()));
    if (kept.compare_exchange_strong(value, made.get()))
    {
      value = made.release();
    }
  }
  return *value;
}

}

#include <winnow/Fork.h>

#include <pthread.h>

namespace winnow
{
namespace
{

/// Shared by the holders of all the mutexes. It lets them in ahead of a waiting fork, so one that
/// holds a mutex can take another.
pthread_rwlock_t ForkGate = PTHREAD_RWLOCK_INITIALIZER;

void CloseForkGate()
{
  pthread_rwlock_wrlock(&ForkGate);
}

void OpenForkGate()
{
  pthread_rwlock_unlock(&ForkGate);
}

/// The child's thread has another id than the one that locked it.
void RenewForkGate()
{
  pthread_rwlock_init(&ForkGate, nullptr);
}

[[maybe_unused]] const int ForkGateHandlers =
  pthread_atfork(CloseForkGate, OpenForkGate, RenewForkGate);

}

void ForkSafeMutex::lock()
{
  pthread_rwlock_rdlock(&ForkGate);
  this->Mutex.lock();
}

void ForkSafeMutex::unlock()
{
  this->Mutex.unlock();
  pthread_rwlock_unlock(&ForkGate);
}

}

// Moving data between host and backend, changing its form on the way.
#pragma once

#include "Queue.h"

#include <chrono>

namespace winnow
{

/// Adds its own lifetime to a total of seconds.
class Stopwatch
{
public:
  explicit Stopwatch(double& total)
    : Total(total)
  {
  }
  ~Stopwatch() { this->Total += std::chrono::duration<double>(Clock::now() - this->Start).count(); }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

private:
  using Clock = std::chrono::steady_clock;
  double& Total;
  Clock::time_point Start = Clock::now();
};

/// Throws FunctorError if finished work has raised one.
void ThrowIfRaised(Queue& queue);

/// As Queue's, but counted and timed, and a download throws what earlier work raised.
void Upload(Context& context, void* destination, Id items, Id itemBytes, const Pack& pack);
void Download(Context& context, const void* source, Id items, Id itemBytes, const Unpack& unpack);

}

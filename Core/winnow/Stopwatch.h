// For the transfer times of a Context.
#pragma once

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

}

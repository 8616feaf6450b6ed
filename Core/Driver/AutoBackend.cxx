#include <winnow/AutoBackend.h>
#include <winnow/Runtime.h>

#include <algorithm>
#include <atomic>

namespace winnow
{
namespace
{

/// Measured: see docs/performance.md.
struct Gain
{
  /// What the GPU saves one thread on an item.
  double Nanoseconds;
  /// What a run costs there, beyond its cost on the CPU.
  double Milliseconds;
};

Gain GainOf(Job job)
{
  switch (job)
  {
    case Job::HistogramWithAverages:
      return { 0, 0 };
    case Job::Histogram:
      return { 1.1, 0.3 };
    case Job::ThresholdLattice:
      return { 2.1, 0.8 };
    case Job::HistogramWithSums:
      return { 10, 0.5 };
    case Job::Merge:
      return { 30, 0.15 };
    case Job::ThresholdListed:
      return { 35, 1.5 };
    case Job::SurfaceListed:
      return { 150, 0.4 };
    case Job::GroupStatistics:
    default:
      return { 30, 0.1 };
  }
}

constexpr double SecondsForAStart = 0.35;

/// What the jobs of this process have lost by not starting CUDA.
std::atomic<Id> ForgoneMicroseconds{ 0 };

}

double SecondsSavedOnGpu(Job job, Id items)
{
  // Beyond that, the host's memory holds the threads back.
  const int threads = std::min(GetThreadCount(), 32);
  const Gain gain = GainOf(job);
  return std::max(
    1e-9 * gain.Nanoseconds * static_cast<double>(items) / threads - 1e-3 * gain.Milliseconds, 0.0);
}

bool TakesGpu(double savedSeconds, bool repeated)
{
  if (savedSeconds <= 0)
  {
    return false;
  }
  // Nobody knows how many jobs will follow. Starting once the start would have paid for itself
  // costs at most twice what knowing would, and leaves no thread behind for exit or fork to wait
  // for.
  if (!IsCudaStarted() &&
    savedSeconds + 1e-6 * static_cast<double>(ForgoneMicroseconds) < SecondsForAStart)
  {
    ForgoneMicroseconds += static_cast<Id>((repeated ? 2e6 : 1e6) * savedSeconds);
    return false;
  }
  return WhyNoCuda().empty();
}

Backend ChooseBackend(Job job, Id items, bool repeated)
{
  return TakesGpu(SecondsSavedOnGpu(job, items), repeated) ? Backend::CUDA : Backend::CPU;
}

}

#include <winnow/AutoBackend.h>
#include <winnow/Runtime.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace winnow
{
namespace
{

/// What the GPU saves on an item, on a host with one thread. See docs/performance.md.
double SavedNanoseconds(Job job)
{
  switch (job)
  {
    case Job::HistogramWithAverages:
      return 0;
    case Job::HistogramWithSums:
      return 3;
    case Job::Histogram:
      return 0.4;
    case Job::ThresholdLattice:
      return 1;
    case Job::Merge:
      return 10;
    case Job::ThresholdListed:
      return 14;
    case Job::SurfaceListed:
      return 70;
    default:
      return 50;
  }
}

constexpr double SecondsForARun = 0.0004;
constexpr double SecondsForAStart = 0.35;

/// What the jobs of this process have lost by not starting CUDA.
std::atomic<Id> ForgoneMicroseconds{ 0 };

}

double SecondsSavedOnGpu(Job job, Id items)
{
  // Threads share the host's memory, so 16 of them are about three times as fast as two.
  const double saved =
    1e-9 * SavedNanoseconds(job) * static_cast<double>(items) / std::sqrt(GetThreadCount());
  return std::max(saved - SecondsForARun, 0.0);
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

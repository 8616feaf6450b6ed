#include <winnow/AutoBackend.h>
#include <winnow/Runtime.h>

namespace winnow
{
namespace
{

/// What an item costs one thread of the CPU backend. See docs/performance.md.
double CpuNanoseconds(Job job)
{
  switch (job)
  {
    case Job::ThresholdLattice:
    case Job::Histogram:
      return 7;
    case Job::ThresholdListed:
      return 60;
    case Job::Merge:
    case Job::SurfaceListed:
      return 100;
    default:
      return 300;
  }
}

}

Backend ChooseBackend(Job job, Id items, bool repeated)
{
  // The GPU is the faster for each item, but a run there has a fixed cost, and the first a far
  // larger one, which a job of a few milliseconds would earn back only if it is repeated.
  constexpr double worthARun = 1.2e6;
  constexpr double worthAStart = 10e6;
  const double cpuTime = static_cast<double>(items) * CpuNanoseconds(job) / GetThreadCount();
  const bool gains = cpuTime >= (repeated || IsCudaStarted() ? worthARun : worthAStart);
  return gains && WhyNoCuda().empty() ? Backend::CUDA : Backend::CPU;
}

}

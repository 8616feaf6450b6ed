// Picks, at run time, the compilation that suits the context.
#include "Backends.h"

namespace winnow
{
namespace
{

// Without CUDA there is never a CUDA context.
constexpr Backend Gpu = WINNOW_HAS_CUDA ? Backend::CUDA : Backend::CPU;
constexpr Backend Cpu = Backend::CPU;

template <typename Function>
Function Pick(const Context& context, Function onGpu, Function onCpu)
{
  return context.GetBackend() == Backend::CUDA ? onGpu : onCpu;
}

}

ThresholdResult Threshold(Context& context, const ThresholdRequest& request)
{
  return Pick(context, ThresholdOn<Gpu>, ThresholdOn<Cpu>)(context, request);
}

Selection SelectCells(Context& context, const ThresholdRequest& request)
{
  return Pick(context, SelectCellsOn<Gpu>, SelectCellsOn<Cpu>)(context, request);
}

Selection SelectPoints(Context& context, const ThresholdRequest& request)
{
  return Pick(context, SelectPointsOn<Gpu>, SelectPointsOn<Cpu>)(context, request);
}

MergeResult Merge(Context& context, const MergeRequest& request)
{
  return Pick(context, MergeOn<Gpu>, MergeOn<Cpu>)(context, request);
}

Interval FindRange(Context& context, const std::vector<HistogramPiece>& pieces, bool positiveOnly)
{
  Id bytes = 0;
  for (const HistogramPiece& piece : pieces)
  {
    bytes += piece.Count() * SampleBytes(piece);
  }
  // Values that cannot stay on the GPU for the counting would cross the link twice.
  if (context.GetBackend() == Backend::CUDA && context.Affordable(bytes) < bytes)
  {
    Context host(Cpu, context.GetMonitor());
    return FindRangeOn<Cpu>(host, pieces, positiveOnly);
  }
  return Pick(context, FindRangeOn<Gpu>, FindRangeOn<Cpu>)(context, pieces, positiveOnly);
}

HistogramResult Histogram(Context& context, const HistogramRequest& request, const Binning& binning)
{
  return Pick(context, HistogramOn<Gpu>, HistogramOn<Cpu>)(context, request, binning);
}

GroupStatisticsResult GroupStatistics(Context& context, const GroupStatisticsRequest& request)
{
  return Pick(context, GroupStatisticsOn<Gpu>, GroupStatisticsOn<Cpu>)(context, request);
}

}

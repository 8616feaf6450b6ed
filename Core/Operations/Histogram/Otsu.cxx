#include <winnow/operations/Histogram.h>

namespace winnow
{

Id OtsuSplit(const Binning& binning, const std::vector<long double>& heights)
{
  // Neither overflows, whatever doubles the bins and their heights are.
  struct Side
  {
    long double Height = 0;
    long double Moment = 0;
  };
  const auto with = [&](Side side, Id bin)
  {
    const long double offset = static_cast<long double>(binning.Center(bin)) - binning.Center(0);
    return Side{ side.Height + heights[bin], side.Moment + heights[bin] * offset };
  };
  std::vector<Side> above(binning.Count + 1);
  for (Id bin = binning.Count - 1; bin > 0; --bin)
  {
    above[bin] = with(above[bin + 1], bin);
  }
  Side below;
  long double most = 0;
  Id split = 0;
  for (Id edge = 1; edge < binning.Count; ++edge)
  {
    below = with(below, edge - 1);
    if (below.Height > 0 && above[edge].Height > 0)
    {
      const long double gap = above[edge].Moment / above[edge].Height - below.Moment / below.Height;
      if (const long double variance = below.Height * above[edge].Height * gap * gap;
        variance > most)
      {
        most = variance;
        split = edge;
      }
    }
  }
  return split;
}

}

#include <winnow/HostParallel.h>
#include <winnow/operations/Histogram.h>

#include <atomic>

namespace winnow
{
namespace
{

/// Neither overflows, whatever doubles the bins and their heights are.
struct OtsuClass
{
  OtsuClass operator+(const OtsuClass& more) const
  {
    return { this->Height + more.Height, this->Moment + more.Moment };
  }
  long double Mean() const { return this->Moment / this->Height; }

  long double Height = 0;
  long double Moment = 0;
};

/// Of even bins, in integers, which are several times as fast.
OtsuClass ClassOfCounts(const Binning& binning, const BinTotals& totals, Span bins)
{
  const Id* counts = totals.Counts.Data<Id>();
  Id height = 0;
  Id moment = 0;
  for (Id bin = bins.End - 1; bin >= bins.Begin; --bin)
  {
    moment += height;
    height += counts[bin];
  }
  const long double whole = height;
  return { whole, (whole * bins.Begin + moment) * binning.Width };
}

long double VarianceBetween(const OtsuClass& below, const OtsuClass& above)
{
  if (!(below.Height > 0 && above.Height > 0))
  {
    return 0;
  }
  const long double gap = above.Mean() - below.Mean();
  return below.Height * above.Height * gap * gap;
}

}

Id OtsuSplit(const Binning& binning, const BinTotals& totals, bool isWeighted)
{
  const auto classOf = [&, origin = binning.Center(0)](Id bin)
  {
    const long double height = totals.HeightOf(bin, isWeighted);
    return OtsuClass{ height, height * (static_cast<long double>(binning.Center(bin)) - origin) };
  };
  // Of many bins, most stretches need only their sums.
  const Id stretch = binning.Count > 1024 ? 256 : 1024;
  const Id stretches = DivideUp(binning.Count, stretch);
  std::vector<OtsuClass> before(stretches + 1);
  std::vector<OtsuClass> after(stretches + 1);
  // Far from 0, the rounding of the centres would count.
  const bool areWhole = !isWeighted && binning.IsLinear && binning.Scale == 1 &&
    std::fabs(binning.Center(0)) < binning.Width * static_cast<double>(16 * binning.Count);
  std::atomic<bool> hasNegative{ false };
  ForEachSpan(stretches > 1 ? binning.Count : 0, stretch,
    [&](Span bins)
    {
      OtsuClass sum = areWhole ? ClassOfCounts(binning, totals, bins) : OtsuClass{};
      for (Id bin = bins.Begin; !areWhole && bin < bins.End; ++bin)
      {
        const OtsuClass own = classOf(bin);
        sum = sum + own;
        if (isWeighted && own.Height < 0)
        {
          hasNegative = true;
        }
      }
      before[bins.Begin / stretch + 1] = after[bins.Begin / stretch] = sum;
    });
  for (Id index = 1; index <= stretches; ++index)
  {
    before[index] = before[index] + before[index - 1];
    after[stretches - index] = after[stretches - index] + after[stretches - index + 1];
  }
  long double reached = 0;
  for (Id index = 1; index < stretches && !hasNegative; ++index)
  {
    reached = std::max(reached, VarianceBetween(before[index], after[index]));
  }

  long double most = 0;
  Id split = 0;
  std::vector<OtsuClass> above(std::min(stretch, binning.Count));
  for (Id index = 0; index < stretches; ++index)
  {
    // Both means rise with the split, so no split in the stretch has more than this.
    const long double widest = after[index + 1].Mean() - before[index].Mean();
    if (before[index + 1].Height * after[index].Height * widest * widest < reached * (1 - 1e-9L) &&
      !hasNegative)
    {
      continue;
    }
    const Span bins{ index * stretch, std::min((index + 1) * stretch, binning.Count) };
    OtsuClass side = after[index + 1];
    for (Id bin = bins.End - 1; bin >= bins.Begin; --bin)
    {
      above[bin - bins.Begin] = side = side + classOf(bin);
    }
    side = before[index];
    for (Id bin = bins.Begin; bin + 1 < binning.Count && bin < bins.End; ++bin)
    {
      // Only a bin with a height gives a new split, so the lowest of equal ones is taken.
      const OtsuClass own = classOf(bin);
      side = side + own;
      const OtsuClass& rest = bin + 1 < bins.End ? above[bin + 1 - bins.Begin] : after[index + 1];
      if (const long double variance = own.Height != 0 ? VarianceBetween(side, rest) : 0;
        variance > most)
      {
        most = variance;
        split = bin + 1;
      }
    }
  }
  return split;
}

}

// Runs FindPeaks on each backend that this machine has, and checks it against a plain loop.
#include "FindPeaks.h"

#include <winnow/Runtime.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>

using winnow::Backend;
using winnow::Id;

namespace
{

std::vector<Id> PeaksByLoop(const std::vector<float>& signal)
{
  std::vector<Id> places;
  for (Id place = 1; place + 1 < static_cast<Id>(signal.size()); ++place)
  {
    if (signal[place] > signal[place - 1] && signal[place] > signal[place + 1])
    {
      places.push_back(place);
    }
  }
  std::stable_sort(places.begin(), places.end(), [&](Id a, Id b) { return signal[a] < signal[b]; });
  return places;
}

template <Backend Where>
bool RefusesNaN(winnow::Context& context)
{
  try
  {
    FindPeaks<Where>(context, { 1, NAN, 1 });
  }
  catch (const winnow::InvalidInput&)
  {
    return true;
  }
  return false;
}

template <Backend Where>
bool Check(const char* name, const std::vector<float>& signal)
{
  winnow::Context context(Where);
  const auto peaks = FindPeaks<Where>(context, signal);
  const auto expected = PeaksByLoop(signal);
  const bool right = std::equal(peaks.begin(), peaks.end(), expected.begin(), expected.end()) &&
    FindPeaks<Where>(context, {}).size() == 0 && RefusesNaN<Where>(context);
  std::cout << name << " (" << context.GetDeviceName() << "): " << peaks.size() << " peaks, "
            << (right ? "right" : "WRONG") << "\n";
  return right;
}

}

int main()
{
  std::mt19937 random(1);
  std::vector<float> signal(1000000);
  std::generate(signal.begin(), signal.end(), [&] { return static_cast<float>(random() % 1000); });

  bool right = Check<Backend::CPU>("CPU", signal);
  if (!winnow::WhyNoCuda().empty())
  {
    std::cout << "CUDA was not run: " << winnow::WhyNoCuda() << "\n";
  }
#if HAS_CUDA
  else
  {
    right = Check<Backend::CUDA>("CUDA", signal) && right;
  }
#endif
  return right ? 0 : 1;
}

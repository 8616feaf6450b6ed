#include "Measured.h"

#include <winnow/HostParallel.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace winnow
{
namespace
{

void AddCategory(std::vector<Category>& ascending, Category category)
{
  const auto place = std::lower_bound(ascending.begin(), ascending.end(), category.Value,
    [](const Category& left, double value) { return left.Value < value; });
  if (place == ascending.end() || place->Value != category.Value)
  {
    ascending.insert(place, category);
  }
}

}

std::optional<std::vector<Category>> FindCategories(
  const Array& values, const ColourScale& scale, Id most)
{
  const Measured measured{ { Context(Location::Host), values }, scale };
  const double largest = IsFloatingPoint(values.Type) ? INFINITY : 0x1p53 - 1;
  std::vector<Category> all;
  std::mutex mutex;
  std::atomic<bool> fails{ false };
  ForEachLongSpan(values.Tuples, LightGrain,
    [&](Span tuples)
    {
      std::vector<Category> own;
      double last = NAN;
      for (Id tuple = tuples.Begin; tuple < tuples.End; ++tuple)
      {
        const double value = measured.ValueOf(tuple);
        if (value == last || std::isnan(value))
        {
          continue;
        }
        last = value;
        AddCategory(own, { value, tuple });
        if (fails || static_cast<Id>(own.size()) > most || std::abs(value) > largest)
        {
          fails = true;
          return;
        }
      }
      const std::lock_guard lock(mutex);
      for (const Category& category : own)
      {
        AddCategory(all, category);
      }
      if (static_cast<Id>(all.size()) > most)
      {
        fails = true;
      }
    });
  return fails ? std::nullopt : std::optional(all);
}

}

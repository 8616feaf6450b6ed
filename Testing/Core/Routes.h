// Threshold and Merge from host arrays to host arrays, by either Route.
#pragma once

#include <winnow/operations/Merge.h>
#include <winnow/operations/Threshold.h>

#include "ArrayHarness.h"

namespace winnow::test
{

inline Rule UploadValues(Context& context, Rule rule)
{
  rule.Values = Upload(context, rule.Values);
  for (Rule& part : rule.Parts)
  {
    part = UploadValues(context, part);
  }
  return rule;
}

inline Extraction ThresholdBy(Route route, Context& context, const CellSet& cells, const Rule& rule)
{
  return Download(context,
    route == Route::InPlace
      ? Threshold(context, cells, rule)
      : Threshold(context, Upload(context, cells), UploadValues(context, rule)));
}

/// The output has its Ids.
inline Merged MergeBy(Route route, Context& context, const Array& points, const CellSet& cells,
  const MergeOptions& options)
{
  const bool uploads = route == Route::Plain;
  const MergeJob job{ uploads ? Upload(context, points) : points,
    uploads ? Upload(context, cells) : cells, options, {}, {}, {}, true };
  return Drive(context, std::vector{ std::optional(job) }, false).front().value();
}

}

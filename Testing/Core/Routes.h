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
  if (route == Route::FromHost)
  {
    return ThresholdFromHost(context, cells, rule);
  }
  const Extraction kept = Threshold(context, Upload(context, cells), UploadValues(context, rule));
  return { Download(context, kept.Cells), Download(context, kept.Points),
    Download(context, kept.NewCells), kept.Unchanged };
}

/// The output has its Ids.
inline MergeOutput MergeBy(Route route, Context& context, const Array& points, const CellSet& cells,
  const MergeOptions& options)
{
  if (route == Route::FromHost)
  {
    return MergeFromHost(context, { points, cells, options, {}, {}, {}, true });
  }
  const Merged merged = Merge(context, Upload(context, points), Upload(context, cells), options);
  MergeOutput output;
  output.Points = Download(context, merged.Points);
  output.Cells = Download(context, merged.Cells);
  output.NewCells = Download(context, merged.NewCells);
  output.Ids = DownloadIds(context, MergedIds(context, merged));
  return output;
}

}

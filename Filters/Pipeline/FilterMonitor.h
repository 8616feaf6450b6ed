// Passes stages to VTK's timer log and progress to the filter, and notices an abort.
#pragma once

#include <winnow/Context.h>

class vtkAlgorithm;

namespace vtkwinnow
{

class FilterMonitor final : public winnow::Monitor
{
public:
  explicit FilterMonitor(vtkAlgorithm& filter)
    : Filter(filter)
  {
  }

  void BeginStage(const char* name) override;
  void EndStage(const char* name) override;
  void Progress(double fraction) override;

  /// The part of the whole run that fractions now refer to.
  double Start = 0;
  double Length = 1;

private:
  vtkAlgorithm& Filter;
  double Reported = 0;
};

}

// Runs work on the backend that suits it. Under Auto, it moves to the host if the device fails.
#pragma once

#include <winnow/AutoBackend.h>
#include <winnow/Context.h>

#include <functional>
#include <optional>

namespace vtkwinnow
{

class Run;

struct Workload
{
  winnow::Job Job;
  winnow::Id Items;
};

class Executor
{
public:
  /// Only an executor on the filter's own thread may be `monitored`.
  Executor(Run& run, Workload workload, bool monitored);
  void Do(const std::function<void(winnow::Context&)>& work);

private:
  Run& Owner;
  Workload Size;
  winnow::Monitor* Listener;
  std::optional<winnow::Context> Context;
};

}

// Running operations: on which backend, which blocks together, and what to do if the GPU fails.
#pragma once

#include <winnow/AutoBackend.h>
#include <winnow/Context.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace winnow
{

struct Workload
{
  winnow::Job Job;
  Id Items;
};

struct DriverOptions
{
  /// Without one, the workload decides, and work that loses the GPU runs again on the host.
  std::optional<Backend> Where;
  /// Inputs and results stay on the device for later runs.
  bool Keeps = false;
  /// Optional. It hears of each piece of work that is done, and why that left the GPU if it did.
  std::function<void(Context&, const std::string&)> Report{};
};

class WINNOW_CORE_EXPORT Driver
{
public:
  Driver(DriverOptions options, Workload workload, Monitor* monitor = nullptr)
    : Options(std::move(options))
    , Size(workload)
    , Listener(monitor)
  {
  }

  /// All its calls share one context.
  void Do(const std::function<void(Context&)>& work);

private:
  DriverOptions Options;
  Workload Size;
  Monitor* Listener;
  std::optional<Context> Current;
};

/// Blocks that run side by side, since a small one cannot keep all threads busy.
struct Batch
{
  Span Blocks;
  /// Of them all, if they are worth one launch as one mesh.
  std::optional<Workload> Joined;
};

/// Also empties the workloads that are to stay on the CPU, if no backend is given.
WINNOW_CORE_EXPORT std::vector<Batch> PlanBatches(
  const DriverOptions& options, std::vector<Workload>& workloads, bool canJoin);

}

#include "Executor.h"

#include "../vtkWinnowFilter.h"
#include "Run.h"

namespace vtkwinnow
{

Executor::Executor(Run& run, Workload workload, bool monitored)
  : Owner(run)
  , Size(workload)
  , Listener(monitored ? &run.Monitor : nullptr)
{
}

void Executor::Do(const std::function<void(winnow::Context&)>& work)
{
  vtkWinnowFilter& filter = this->Owner.Filter;
  const bool isAuto = filter.GetBackend() == vtkWinnowFilter::AUTO;
  std::string reason;
  try
  {
    if (!this->Context)
    {
      this->Context.emplace(isAuto
          ? winnow::ChooseBackend(this->Size.Job, this->Owner.AvoidsGpu ? 0 : this->Size.Items,
              filter.GetKeepOnDevice())
          : static_cast<winnow::Backend>(filter.GetBackend()),
        this->Listener);
    }
    work(*this->Context);
  }
  catch (const winnow::Error& error)
  {
    const bool ofDevice = dynamic_cast<const winnow::OutOfMemory*>(&error) ||
      dynamic_cast<const winnow::DeviceError*>(&error);
    if (!isAuto || !ofDevice || (this->Context && this->Context->SharesHostMemory()))
    {
      throw;
    }
    reason = error.what();
  }
  if (!reason.empty())
  {
    work(this->Context.emplace(winnow::Location::Host, this->Listener));
  }
  this->Owner.AddUsage(*this->Context, reason);
}

}

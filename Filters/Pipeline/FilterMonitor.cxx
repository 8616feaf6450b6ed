#include "FilterMonitor.h"

#include "../Bridge/Abort.h"

#include <winnow/Fork.h>

#include <vtkTimerLog.h>

#include <mutex>

namespace vtkwinnow
{
namespace
{

/// The timer log is global and has no lock of its own.
winnow::ForkSafeMutex TimerLogMutex;
const std::string Prefix = "Winnow: ";

}

void FilterMonitor::BeginStage(const char* name)
{
  const std::lock_guard lock(TimerLogMutex);
  vtkTimerLog::MarkStartEvent((Prefix + name).c_str());
}

void FilterMonitor::EndStage(const char* name)
{
  const std::lock_guard lock(TimerLogMutex);
  vtkTimerLog::MarkEndEvent((Prefix + name).c_str());
}

void FilterMonitor::Progress(double fraction)
{
  if (const double done = this->Start + this->Length * fraction; done >= this->Reported + 0.01)
  {
    this->Reported = done;
    this->Filter.UpdateProgress(done);
  }
  if (IsAborted(this->Filter))
  {
    throw winnow::Aborted();
  }
}

}

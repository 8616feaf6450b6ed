// Keeps the report of a filter's last run up to date on the client. ParaView fetches information
// properties before Apply runs the pipeline, so the panel would show the run before the last.

#include "ProxyWatcher.h"

namespace
{

void RefreshReport(vtkSMProxy* filter)
{
  filter->UpdatePropertyInformation();
}

const ProxyWatcher ReportWatcher(
  [](vtkSMProxy* proxy)
  {
    if (proxy->GetProperty("ExecutionSummary"))
    {
      CallOn<RefreshReport>(proxy, vtkCommand::UpdateDataEvent);
    }
  });

}

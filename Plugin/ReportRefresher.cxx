// Keeps the report of a filter's last run up to date on the client.
//
// ParaView fetches information properties before Apply runs the pipeline, so the panel would show
// the run before the last. A proxy class of our own could mend that too, but then every client
// would need the plugin; this way it is enough for the server to have it.

#include <vtkCommand.h>
#include <vtkProcessModule.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyManager.h>
#include <vtkWeakPointer.h>

namespace
{

class ReportRefresher
{
public:
  ReportRefresher()
  {
    if (vtkProcessModule::GetProcessModule())
    {
      this->Manager = vtkSMProxyManager::GetProxyManager();
      this->Observer =
        this->Manager->AddObserver(vtkCommand::RegisterEvent, this, &ReportRefresher::Watch);
    }
  }

  ~ReportRefresher()
  {
    if (this->Manager)
    {
      this->Manager->RemoveObserver(this->Observer);
    }
  }

  ReportRefresher(const ReportRefresher&) = delete;
  void operator=(const ReportRefresher&) = delete;

private:
  void Watch(vtkObject* /*manager*/, unsigned long /*event*/, void* data)
  {
    const auto* registered = static_cast<vtkSMProxyManager::RegisteredProxyInformation*>(data);
    if (registered->Proxy && registered->Proxy->GetProperty("ExecutionSummary"))
    {
      registered->Proxy->AddObserver(vtkCommand::UpdateDataEvent, this, &ReportRefresher::Refresh);
    }
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): AddObserver wants a member.
  void Refresh(vtkObject* proxy, unsigned long /*event*/, void* /*data*/)
  {
    vtkSMProxy::SafeDownCast(proxy)->UpdatePropertyInformation();
  }

  vtkWeakPointer<vtkSMProxyManager> Manager;
  unsigned long Observer = 0;
};

// Made when the plugin is loaded: ParaView 5.11 has no hook for that outside of Qt.
ReportRefresher Refresher;

}

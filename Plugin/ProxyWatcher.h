// Tells the client of each proxy that joins the pipeline.
//
// Proxy classes of our own could act too, but then every client would need the plugin; this way it
// is enough for the server to have it.
#pragma once

#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkProcessModule.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyManager.h>
#include <vtkWeakPointer.h>

/// Calls Act(object) at each such event.
template <auto Act, typename Object>
void CallOn(Object* object, unsigned long event)
{
  const vtkNew<vtkCallbackCommand> command;
  command->SetCallback([](vtkObject* caller, unsigned long /*event*/, void* /*own*/, void* /*data*/)
    { Act(static_cast<Object*>(caller)); });
  object->AddObserver(event, command);
}

/// Make it a static variable: outside of Qt, ParaView 5.11 has no hook for the loading of a plugin.
class ProxyWatcher
{
public:
  explicit ProxyWatcher(void (*watch)(vtkSMProxy*))
    : Watch(watch)
  {
    if (vtkProcessModule::GetProcessModule())
    {
      this->Manager = vtkSMProxyManager::GetProxyManager();
      this->Observer =
        this->Manager->AddObserver(vtkCommand::RegisterEvent, this, &ProxyWatcher::Notify);
    }
  }

  ~ProxyWatcher()
  {
    if (this->Manager)
    {
      this->Manager->RemoveObserver(this->Observer);
    }
  }

  ProxyWatcher(const ProxyWatcher&) = delete;
  void operator=(const ProxyWatcher&) = delete;

private:
  void Notify(vtkObject* /*manager*/, unsigned long /*event*/, void* data)
  {
    if (vtkSMProxy* proxy =
          static_cast<vtkSMProxyManager::RegisteredProxyInformation*>(data)->Proxy)
    {
      this->Watch(proxy);
    }
  }

  void (*Watch)(vtkSMProxy*);
  vtkWeakPointer<vtkSMProxyManager> Manager;
  unsigned long Observer = 0;
};

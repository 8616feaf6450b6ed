// Shows as a surface what another filter makes of a mask. ParaView would show a masked image as an
// outline or a slice, in which nothing is hidden.

#include "ProxyWatcher.h"

#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

#include <string_view>

namespace
{

/// Whether an input has ghost flags, and has had them all the way from a Winnow filter.
bool ReceivesMask(vtkSMProxy* consumer)
{
  if (!consumer->GetProperty("Input"))
  {
    return false;
  }
  const vtkSMPropertyHelper inputs(consumer, "Input");
  for (unsigned index = 0; index < inputs.GetNumberOfElements(); ++index)
  {
    auto* source = vtkSMSourceProxy::SafeDownCast(inputs.GetAsProxy(index));
    vtkPVDataInformation* data =
      source ? source->GetDataInformation(inputs.GetOutputPort(index)) : nullptr;
    if (data &&
      (data->GetArrayInformation("vtkGhostType", vtkDataObject::CELL) ||
        data->GetArrayInformation("vtkGhostType", vtkDataObject::POINT)) &&
      (std::string_view(source->GetXMLName()).rfind("Winnow", 0) == 0 || ReceivesMask(source)))
    {
      return true;
    }
  }
  return false;
}

void WatchForMasks(vtkSMProxy* proxy)
{
  auto* display = vtkSMRepresentationProxy::SafeDownCast(proxy);
  if (!display || !display->GetProperty("RepresentationTypesInfo") ||
    display->GetSessionProxyManager()->GetInLoadXMLState())
  {
    return;
  }
  const std::string_view style = vtkSMPropertyHelper(display, "Representation").GetAsString();
  if ((style == "Outline" || style == "Slice") && ReceivesMask(display))
  {
    display->SetRepresentationType("Surface");
  }
}

const ProxyWatcher MaskWatcher(WatchForMasks);

}

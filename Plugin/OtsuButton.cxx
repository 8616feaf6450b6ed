// The thresholds' button Use Otsu Bound, which counts the tested values and sets the bound.

#include "ProxyWatcher.h"

#include <vtkSMParaViewPipelineController.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMTrace.h>
#include <vtkSMUncheckedPropertyHelper.h>
#include <vtkSMVectorProperty.h>

#include <vtkWinnowThresholdBase.h>

#include <cmath>
#include <string_view>

namespace
{

constexpr const char* OtsuButton = "UseOtsuBound";
/// One for each value of a byte.
constexpr int OtsuBins = 256;

/// Of the array that the panel shows, applied or not. NaN if it has no two classes.
double FindOtsuBound(vtkSMProxy* threshold)
{
  const auto histogram = vtk::TakeSmartPointer(vtkSMSourceProxy::SafeDownCast(
    threshold->GetSessionProxyManager()->NewProxy("filters", "WinnowHistogram")));
  const vtkSMPropertyHelper input(threshold, "Input");
  const vtkSMUncheckedPropertyHelper array(threshold, "SelectInputScalars");
  vtkSMPropertyHelper(histogram, "Input").Set(input.GetAsProxy(), input.GetOutputPort());
  vtkSMPropertyHelper(histogram, "SelectInputArray")
    .SetInputArrayToProcess(array.GetInputArrayAssociation(), array.GetInputArrayNameToProcess());
  vtkSMPropertyHelper(histogram, "Component")
    .Set(vtkSMUncheckedPropertyHelper(threshold, "SelectedComponent").GetAsInt());
  for (const char* name : { "Backend", "KeepOnDevice" })
  {
    vtkSMPropertyHelper(histogram, name)
      .Set(vtkSMUncheckedPropertyHelper(threshold, name).GetAsInt());
  }
  vtkSMPropertyHelper(histogram, "BinCount").Set(OtsuBins);
  histogram->UpdateVTKObjects();

  vtkSMProxy* clock =
    vtkNew<vtkSMParaViewPipelineController>()->FindTimeKeeper(threshold->GetSession());
  histogram->UpdatePipeline(clock ? vtkSMPropertyHelper(clock, "Time").GetAsDouble() : 0);
  histogram->UpdatePropertyInformation();
  return vtkSMPropertyHelper(histogram, "OtsuThreshold").GetAsDouble();
}

void UseOtsuBound(vtkSMProxy* threshold)
{
  const double bound = FindOtsuBound(threshold);
  if (std::isnan(bound))
  {
    vtkWarningWithObjectMacro(
      threshold, "Otsu's method needs two different values. Choose another array or component.");
    return;
  }
  const int method = vtkSMUncheckedPropertyHelper(threshold, "ThresholdMethod").GetAsInt();
  const char* name =
    method == vtkWinnowThresholdBase::THRESHOLD_LOWER ? "LowerThreshold" : "UpperThreshold";
  // The bound itself is in the lower class.
  const bool keepsUpper = method == vtkWinnowThresholdBase::THRESHOLD_UPPER;
  SM_SCOPED_TRACE(PropertiesModified).arg("proxy", threshold);
  vtkSMVectorProperty::SafeDownCast(threshold->GetProperty(name))->ClearUncheckedElements();
  vtkSMPropertyHelper(threshold, name).Set(keepsUpper ? std::nextafter(bound, HUGE_VAL) : bound);
  threshold->UpdateVTKObjects();
}

void WatchOtsuButton(vtkSMProxy* proxy)
{
  if (!proxy->GetProperty(OtsuButton))
  {
    return;
  }
  const vtkNew<vtkCallbackCommand> command;
  command->SetCallback(
    [](vtkObject* caller, unsigned long /*event*/, void* /*own*/, void* property)
    {
      if (property && std::string_view(static_cast<const char*>(property)) == OtsuButton)
      {
        UseOtsuBound(static_cast<vtkSMProxy*>(caller));
      }
    });
  proxy->AddObserver(vtkCommand::UpdatePropertyEvent, command);
}

const ProxyWatcher OtsuWatcher(WatchOtsuButton);

}

// Sets up a new chart of Winnow Histogram so that it shows the counts, however the bins are spaced.
//
// ParaView gives all bars the width of the first bin, also on a logarithmic axis. So uneven bins
// are drawn side by side, by their index, and the axis is labelled with their edges.

#include "ProxyWatcher.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMStringVectorProperty.h>
#include <vtkSMViewProxy.h>

#include <cmath>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace
{

/// Marks the charts that were set up here, also in a saved state. Others are left alone.
constexpr const char* Spacing = "Winnow.BinSpacing";
constexpr int MostLabels = 6;

bool IsHistogram(vtkSMProxy* proxy)
{
  return proxy && std::string_view(proxy->GetXMLName()) == "WinnowHistogram";
}

vtkSMSourceProxy* InputOf(vtkSMProxy* chart)
{
  return vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(chart, "Input").GetAsProxy());
}

std::vector<vtkSMProxy*> ConsumersWith(vtkSMProxy* proxy, const char* property)
{
  std::vector<vtkSMProxy*> found;
  for (unsigned index = 0; index < proxy->GetNumberOfConsumers(); ++index)
  {
    if (vtkSMProxy* consumer = proxy->GetConsumerProxy(index);
      consumer && consumer->GetProperty(property))
    {
      found.push_back(consumer);
    }
  }
  return found;
}

bool IsOn(vtkSMProxy* proxy, const char* property)
{
  return vtkSMPropertyHelper(proxy, property).GetAsInt() != 0;
}

void SetAndApply(vtkSMProxy* proxy, const char* property, bool value)
{
  vtkSMPropertyHelper(proxy, property).Set(value ? 1 : 0);
  proxy->UpdateVTKObjects();
}

/// Pairs of a position and a text. None if the table has no edges.
std::vector<std::string> EdgeLabels(vtkSMSourceProxy* histogram)
{
  vtkPVDataInformation* table = histogram->GetDataInformation();
  vtkPVArrayInformation* lower = table->GetArrayInformation("bin_lower_edges", vtkDataObject::ROW);
  vtkPVArrayInformation* upper = table->GetArrayInformation("bin_upper_edges", vtkDataObject::ROW);
  const std::vector<double> given = vtkSMPropertyHelper(histogram, "BinEdges").GetDoubleArray();
  const auto bins = static_cast<std::size_t>(table->GetNumberOfRows());
  std::vector<std::string> labels;
  for (std::size_t edge = 0; lower && upper && edge <= bins; edge += bins / MostLabels + 1)
  {
    const double part = static_cast<double>(edge) / static_cast<double>(bins);
    std::ostringstream text;
    text.precision(given.empty() ? 3 : 6);
    text << (edge < given.size() ? given[edge]
                                 : std::pow(lower->GetComponentRange(0)[0], 1 - part) *
          std::pow(upper->GetComponentRange(0)[1], part));
    labels.insert(
      labels.end(), { edge == 0 ? "-0.5" : std::to_string(edge - 1) + ".5", text.str() });
  }
  return labels;
}

void LabelAxis(vtkSMProxy* view)
{
  const vtkSMPropertyHelper charts(view, "Representations");
  for (unsigned index = 0; index < charts.GetNumberOfElements(); ++index)
  {
    vtkSMProxy* chart = charts.GetAsProxy(index);
    if (!chart || !chart->HasAnnotation(Spacing) || !IsHistogram(InputOf(chart)) ||
      !IsOn(chart, "Visibility") || !IsOn(chart, "UseIndexForXAxis"))
    {
      continue;
    }
    auto* shown = vtkSMStringVectorProperty::SafeDownCast(view->GetProperty("BottomAxisLabels"));
    if (const auto labels = EdgeLabels(InputOf(chart));
      !labels.empty() && labels != shown->GetElements())
    {
      shown->SetElements(labels);
      SetAndApply(view, "BottomAxisUseCustomLabels", true);
      // The axis takes its labels in an update, and the one for this picture is over.
      vtkSMViewProxy::SafeDownCast(view)->Update();
    }
  }
}

void FollowSpacing(vtkSMProxy* histogram)
{
  const bool isUneven = IsOn(histogram, "LogScale") ||
    vtkSMPropertyHelper(histogram, "BinEdges").GetNumberOfElements() > 0;
  const char* spacing = isUneven ? "uneven" : "even";
  for (vtkSMProxy* chart : ConsumersWith(histogram, "UseIndexForXAxis"))
  {
    if (chart->HasAnnotation(Spacing) && chart->GetAnnotation(Spacing) != std::string_view(spacing))
    {
      chart->SetAnnotation(Spacing, spacing);
      SetAndApply(chart, "UseIndexForXAxis", isUneven);
      for (vtkSMProxy* view : ConsumersWith(chart, "BottomAxisLabels"))
      {
        SetAndApply(view, "BottomAxisUseCustomLabels", isUneven);
      }
    }
  }
}

void SetUpChart(vtkSMProxy* chart)
{
  const std::string centres =
    vtkSMPropertyHelper(InputOf(chart), "BinExtentsArrayName").GetAsString();
  // Also while the table has no edges, so that they stay hidden when it gets them.
  for (const char* name : { "bin_lower_edges", "bin_upper_edges", centres.c_str() })
  {
    vtkSMPropertyHelper(chart, "SeriesVisibility").SetStatus(name, 0);
  }
  vtkSMPropertyHelper(chart, "XArrayName").Set(centres.c_str());
  SetAndApply(chart, "UseIndexForXAxis", false);
  chart->SetAnnotation(Spacing, "even");
  FollowSpacing(InputOf(chart));
}

void WatchForCharts(vtkSMProxy* proxy)
{
  if (IsHistogram(proxy))
  {
    CallOn<FollowSpacing>(proxy, vtkCommand::UpdateEvent);
  }
  else if (proxy->GetProperty("BottomAxisLabels"))
  {
    CallOn<LabelAxis>(proxy, vtkCommand::UpdateDataEvent);
  }
  else if (proxy->GetProperty("UseIndexForXAxis") && IsHistogram(InputOf(proxy)) &&
    !proxy->GetSessionProxyManager()->GetInLoadXMLState())
  {
    SetUpChart(proxy);
  }
}

const ProxyWatcher ChartWatcher(WatchForCharts);

}

// A spreadsheet sorts its columns by name, which puts a region's label and size out of sight. So
// when a table of regions is first shown, the widest of the columns before them start hidden.

#include "ProxyWatcher.h"

#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMStringVectorProperty.h>

#include <vtkDataObject.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace
{

/// Marks a representation until its view has been set up.
constexpr const char* NewSheet = "Winnow.NewSheet";

vtkSMSourceProxy* StatisticsShownBy(vtkSMProxy* sheet)
{
  auto* input = vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(sheet, "Input").GetAsProxy());
  return input && std::string_view(input->GetXMLName()) == "WinnowGroupStatistics" ? input
                                                                                   : nullptr;
}

bool IsOfRegions(vtkSMSourceProxy* statistics)
{
  const auto has = [info = statistics->GetDataInformation()](const char* column)
  { return info->GetArrayInformation(column, vtkDataObject::FIELD_ASSOCIATION_ROWS) != nullptr; };
  return has("size") && has("bounds") && !has("mean");
}

void HideWideColumns(vtkSMProxy* view)
{
  const vtkSMPropertyHelper sheets(view, "Representations");
  for (unsigned index = 0; index < sheets.GetNumberOfElements(); ++index)
  {
    vtkSMProxy* sheet = sheets.GetAsProxy(index);
    if (!sheet || !sheet->HasAnnotation(NewSheet))
    {
      continue;
    }
    sheet->RemoveAnnotation(NewSheet);
    if (vtkSMSourceProxy* statistics = StatisticsShownBy(sheet);
      !statistics || !IsOfRegions(statistics))
    {
      continue;
    }
    auto* hidden = vtkSMStringVectorProperty::SafeDownCast(view->GetProperty("HiddenColumnLabels"));
    std::vector<std::string> labels = hidden->GetElements();
    for (const char* label :
      { "bounds", "bounds_Magnitude", "centroid_Magnitude", "axes_Magnitude" })
    {
      if (std::find(labels.begin(), labels.end(), label) == labels.end())
      {
        labels.emplace_back(label);
      }
    }
    hidden->SetElements(labels);
    view->UpdateVTKObjects();
  }
}

void WatchForSheets(vtkSMProxy* proxy)
{
  if (proxy->GetProperty("HiddenColumnLabels"))
  {
    CallOn<HideWideColumns>(proxy, vtkCommand::UpdateDataEvent);
  }
  else if (proxy->GetXMLName() &&
    std::string_view(proxy->GetXMLName()) == "SpreadSheetRepresentation" &&
    StatisticsShownBy(proxy) && !proxy->GetSessionProxyManager()->GetInLoadXMLState())
  {
    proxy->SetAnnotation(NewSheet, "1");
  }
}

const ProxyWatcher SheetWatcher(WatchForSheets);

}

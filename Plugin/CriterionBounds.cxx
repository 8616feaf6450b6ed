// When the user picks a criterion's array in the panel, its bounds move to that array's range, so
// that the new criterion starts by passing everything.

#include "ProxyWatcher.h"

#include <vtkSMDomain.h>
#include <vtkSMProperty.h>
#include <vtkSMStringVectorProperty.h>

#include <string>

namespace
{

void ResetIfPicked(vtkSMDomain* range)
{
  vtkSMProperty* bound = range->GetProperty();
  const std::string name = bound->GetXMLName();
  auto* array = vtkSMStringVectorProperty::SafeDownCast(
    bound->GetParent()->GetProperty((name.substr(0, name.find_last_of("LU")) + "Array").c_str()));
  // Scripts and states set an array at once. Only in the panel does it wait for Apply.
  if (array->GetNumberOfUncheckedElements() == 5 &&
    std::string(array->GetUncheckedElement(4)) != array->GetElement(4))
  {
    bound->ResetToDomainDefaults(/*use_unchecked_values=*/true);
  }
}

void WatchCriteria(vtkSMProxy* proxy)
{
  if (std::string(proxy->GetXMLName()).rfind("WinnowThreshold", 0) != 0)
  {
    return;
  }
  for (const char* end : { "Lower", "Upper" })
  {
    for (int number = 1; vtkSMProperty* bound =
                           proxy->GetProperty(("Criterion" + std::to_string(number) + end).c_str());
      ++number)
    {
      CallOn<ResetIfPicked>(bound->GetDomain("range"), vtkCommand::DomainModifiedEvent);
    }
  }
}

const ProxyWatcher CriteriaWatcher(WatchCriteria);

}

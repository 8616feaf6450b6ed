#include "CopyOptions.h"

#include "StandIns.h"

#include <vtkAlgorithm.h>
#include <vtkClientServerInterpreter.h>
#include <vtkClientServerInterpreterInitializer.h>
#include <vtkClientServerStream.h>
#include <vtkPVSessionBase.h>
#include <vtkPVXMLElement.h>
#include <vtkProcessModule.h>
#include <vtkSIProxyDefinitionManager.h>

namespace
{

using Stream = vtkClientServerStream;

template <typename... Arguments>
bool Call(const char* type, vtkAlgorithm* filter, const std::string& method, Stream& result,
  const Arguments&... arguments)
{
  Stream message;
  ((message << Stream::Invoke << filter << method.c_str()) << ... << arguments) << Stream::End;
  return vtkClientServerInterpreterInitializer::GetGlobalInterpreter()->CallCommandFunction(
           type, filter, method.c_str(), message, result) != 0;
}

bool Get(const char* type, vtkAlgorithm* filter, const std::string& setter, Stream& value)
{
  const bool exists = Call(type, filter, "G" + setter.substr(1), value);
  // A stream cannot copy a bool from another.
  if (int flag = 0; exists && value.GetArgumentType(0, 0) == Stream::bool_value)
  {
    value.GetArgument(0, 0, &flag);
    value.Reset();
    value << Stream::Reply << flag << Stream::End;
  }
  return exists;
}

bool IsDefault(const Stream& value, vtkPVXMLElement* property)
{
  double given = 0;
  double usual = 0;
  return value.GetArgument(0, 0, &given) &&
    property->GetScalarAttribute("default_values", &usual) && given == usual;
}

}

std::string CopyOptions(const StandIn& standIn, vtkAlgorithm* stock, vtkAlgorithm* winnow)
{
  auto* session =
    vtkPVSessionBase::SafeDownCast(vtkProcessModule::GetProcessModule()->GetSession());
  vtkPVXMLElement* proxy = session->GetProxyDefinitionManager()->GetCollapsedProxyDefinition(
    "filters", standIn.Proxy, nullptr);
  for (unsigned index = 0; index < proxy->GetNumberOfNestedElements(); ++index)
  {
    vtkPVXMLElement* property = proxy->GetNestedElement(index);
    const std::string setter = property->GetAttributeOrEmpty("command");
    if (setter == "SetInputArrayToProcess")
    {
      winnow->SetInputArrayToProcess(0, stock->GetInputArrayInformation(0));
      continue;
    }
    if (!property->GetAttribute("name") || property->GetAttribute("information_only") ||
      setter.empty() || setter == "SetInputConnection")
    {
      continue;
    }
    const auto renamed = standIn.Renamed.find(setter);
    Stream value;
    Stream ignored;
    const bool isTaken = Get(proxy->GetAttribute("class"), stock, setter, value) &&
      (Call(winnow->GetClassName(), winnow,
         renamed == standIn.Renamed.end() ? setter : renamed->second, ignored,
         value.GetArgument(0, 0)) ||
        IsDefault(value, property));
    if (!isTaken)
    {
      return std::string("Winnow lacks the option ") + property->GetAttribute("name");
    }
  }
  return {};
}

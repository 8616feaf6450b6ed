// Makes a class of the plugin known to ParaView, so that a proxy can name it.
#pragma once

#include <vtkClientServerInterpreter.h>
#include <vtkClientServerInterpreterInitializer.h>
#include <vtkClientServerStream.h>

/// It has the commands of vtkObject, and those that `Command` knows.
template <typename Class,
  bool (*Command)(Class&, const char* method, vtkClientServerStream& result)>
void Wrap(vtkClientServerInterpreter* interpreter, const char* name)
{
  // From the other plugin.
  if (interpreter->HasCommandFunction(name))
  {
    return;
  }
  interpreter->AddNewInstanceFunction(
    name, [](void* /*context*/) -> vtkObjectBase* { return Class::New(); });
  interpreter->AddCommandFunction(name,
    [](vtkClientServerInterpreter* self, vtkObjectBase* object, const char* method,
      const vtkClientServerStream& message, vtkClientServerStream& result, void* /*context*/)
    {
      if (Command(*static_cast<Class*>(object), method, result))
      {
        return 1;
      }
      return self->CallCommandFunction("vtkObject", object, method, message, result);
    });
}

/// Assign the result to a static variable, so that this runs when the plugin is loaded.
inline bool ForEveryInterpreter(void (*add)(vtkClientServerInterpreter*))
{
  vtkClientServerInterpreterInitializer::GetInitializer()->RegisterCallback(add);
  return true;
}

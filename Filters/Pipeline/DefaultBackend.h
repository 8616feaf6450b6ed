// The backend that the environment asks for.
#pragma once

#include <strings.h>

#include <cstdlib>
#include <string>

namespace vtkwinnow
{

/// As in the filters' Backend property, or -1 if the variable makes no sense.
inline int BackendFromEnvironment()
{
  const char* name = std::getenv("WINNOW_BACKEND");
  int backend = 0;
  for (const char* known : { "auto", "cuda", "cpu" })
  {
    if (!name || !*name || strcasecmp(name, known) == 0 || name == std::to_string(backend))
    {
      return backend;
    }
    ++backend;
  }
  return -1;
}

}

#include "Processor.h"

#include <cstdio>
#include <cstdlib>

namespace winnow
{
namespace
{

/// Runs first of all, since the other initialisers may hold an illegal instruction already. A
/// library has no way to refuse being loaded, so the plugin and the Python package ask beforehand.
[[gnu::constructor(101)]] WINNOW_ON_ANY_PROCESSOR void RequireProcessor()
{
  if (const char* problem = WhyNotThisProcessor())
  {
    std::fprintf(stderr, "%s\n", problem);
    std::_Exit(EXIT_FAILURE);
  }
}

}
}

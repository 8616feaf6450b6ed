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
    // A fortified fprintf is inline, and so cannot be called from code for another processor.
    std::fputs(problem, stderr);
    std::fputc('\n', stderr);
    std::_Exit(EXIT_FAILURE);
  }
}

}
}

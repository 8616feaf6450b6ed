// Update() for the Python functions, which call it through ctypes. That frees the GIL with any VTK.
#include "WinnowFiltersModule.h"

#include <vtkAlgorithm.h>

#include <atomic>
#include <csignal>

namespace
{

std::atomic<vtkAlgorithm*> Running;
std::atomic<bool> WasInterrupted;

void Interrupt(int /*signal*/)
{
  WasInterrupted = true;
  Running.load()->AbortExecute = 1;
}

}

extern "C" WINNOWFILTERS_EXPORT void WinnowUpdate(vtkAlgorithm* algorithm)
{
  algorithm->Update();
}

/// For the main thread alone. Python would see Ctrl-C only after the run, so until then the signal
/// stops the filter, and is then sent again.
extern "C" WINNOWFILTERS_EXPORT void WinnowUpdateUntilInterrupted(vtkAlgorithm* algorithm)
{
  Running = algorithm;
  WasInterrupted = false;
  struct sigaction own = {};
  struct sigaction pythons = {};
  own.sa_handler = Interrupt;
  own.sa_flags = SA_RESTART;
  sigaction(SIGINT, &own, &pythons);
  algorithm->Update();
  sigaction(SIGINT, &pythons, nullptr);
  if (WasInterrupted)
  {
    std::raise(SIGINT);
  }
}

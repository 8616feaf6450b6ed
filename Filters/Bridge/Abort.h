// Stopping a filter. CheckAbort came between two releases, and builds that call themselves 9.2
// differ in it.
#pragma once

#include <vtkAlgorithm.h>

namespace vtkwinnow
{

/// Whether the user has asked this filter, or one upstream, to stop.
inline bool IsAborted(vtkAlgorithm& filter)
{
#if WINNOW_VTK_CHECK_ABORT
  return filter.CheckAbort();
#else
  return filter.GetAbortExecute() != 0;
#endif
}

/// Has the pipeline treat the output as that of an aborted run, which the next Update repeats.
inline void MarkAborted([[maybe_unused]] vtkAlgorithm& filter)
{
#if WINNOW_VTK_CHECK_ABORT
  filter.SetAbortOutput(true);
#endif
}

}

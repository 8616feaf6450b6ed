// The differences between the versions of VTK that Winnow supports, from 9.2 on, are all in this
// folder.
#pragma once

#include <vtkAlgorithm.h>
#include <vtkVersionMacros.h>

#define WINNOW_VTK_AT_LEAST(major, minor)                                                          \
  (VTK_MAJOR_VERSION * 100 + VTK_MINOR_VERSION >= (major) * 100 + (minor))

namespace vtkwinnow
{

/// Whether the user has asked this filter, or one upstream, to stop. CheckAbort came between two
/// releases, and builds that call themselves 9.2 differ in it.
template <typename Filter>
auto IsAborted(Filter* filter) -> decltype(filter->CheckAbort())
{
  return filter->CheckAbort();
}

template <typename... Otherwise>
bool IsAborted(vtkAlgorithm* filter, Otherwise... /*none*/)
{
  return filter->GetAbortExecute() != 0;
}

}

/**
 * @class vtkWinnowCompositeMapper
 * @brief Draws blocks of polydata as VTK's composite mapper does, in the way of vtkWinnowMapper.
 */
#pragma once

#include "WinnowRenderingModule.h"

#include <vtkVersionMacros.h>
#if VTK_MAJOR_VERSION == 9 && VTK_MINOR_VERSION < 3
#define WINNOW_VTK_HAS_DELEGATORS 0
#include <vtkCompositePolyDataMapper2.h>
#else
#define WINNOW_VTK_HAS_DELEGATORS 1
#include <vtkCompositePolyDataMapper.h>
#endif

#include <memory>
#include <string>
#include <vector>

namespace vtkwinnow
{
struct Origins;
struct Report;
}

class WINNOWRENDERING_EXPORT vtkWinnowCompositeMapper
#if WINNOW_VTK_HAS_DELEGATORS
  : public vtkCompositePolyDataMapper
#else
  : public vtkCompositePolyDataMapper2
#endif
{
public:
  static vtkWinnowCompositeMapper* New();
#if WINNOW_VTK_HAS_DELEGATORS
  vtkTypeMacro(vtkWinnowCompositeMapper, vtkCompositePolyDataMapper);
#else
  vtkTypeMacro(vtkWinnowCompositeMapper, vtkCompositePolyDataMapper2);
#endif
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// As in vtkWinnowMapper. VTK builds like blocks together, and these tell of the slowest group.
  std::string GetLastPath();
  std::string GetLastReason();
  ///@}

#ifndef __VTK_WRAP__
  /// For a caller that hands it shallow copies.
  vtkwinnow::Origins& GetOrigins() { return *this->Origins; }
#endif

protected:
  vtkWinnowCompositeMapper();
  ~vtkWinnowCompositeMapper() override = default;

  void ComputeBounds() override;
#if WINNOW_VTK_HAS_DELEGATORS
  vtkCompositePolyDataMapperDelegator* CreateADelegator() override;
#else
  vtkCompositeMapperHelper2* CreateHelper() override;
#endif

private:
  vtkWinnowCompositeMapper(const vtkWinnowCompositeMapper&) = delete;
  void operator=(const vtkWinnowCompositeMapper&) = delete;

  std::shared_ptr<vtkwinnow::Report> NewReport();
  vtkwinnow::Report SlowestBuild() const;

  std::shared_ptr<vtkwinnow::Origins> Origins;
  /// One for each group of blocks, for as long as that lasts.
  std::vector<std::weak_ptr<vtkwinnow::Report>> Builds;
};

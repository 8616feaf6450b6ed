/**
 * @class vtkWinnowMapper
 * @brief Draws polydata as vtkPolyDataMapper does, but takes a new surface in at once.
 *
 * It keeps VTK's shaders and settings. It fills their buffers on all of Winnow's threads or, if a
 * Winnow filter has kept the surface on the GPU that draws, on that GPU. Whatever it does not know
 * is built by VTK's own code.
 */
#pragma once

#include "WinnowRenderingModule.h"

#include <vtkOpenGLPolyDataMapper.h>

#include <memory>
#include <string>

namespace vtkwinnow
{
struct Report;
}

class WINNOWRENDERING_EXPORT vtkWinnowMapper : public vtkOpenGLPolyDataMapper
{
public:
  static vtkWinnowMapper* New();
  vtkTypeMacro(vtkWinnowMapper, vtkOpenGLPolyDataMapper);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// Who last filled the buffers: "Device", "Host" or "VTK". Empty before the first frame.
  std::string GetLastPath();
  /// Why that was not the next quicker path. Empty after "Device".
  std::string GetLastReason();

  ///@{
  /// The same, for the latest of all Winnow's mappers in this process.
  static std::string GetLatestPath();
  static std::string GetLatestReason();
  ///@}

  ///@{
  /// Whether the polydata mappers that anyone in this process makes from now on are Winnow's.
  static void SetOverridesVTK(bool overrides);
  static bool GetOverridesVTK();
  ///@}

protected:
  vtkWinnowMapper();
  ~vtkWinnowMapper() override = default;

  void ComputeBounds() override;

  std::shared_ptr<vtkwinnow::Report> LastBuild;

private:
  vtkWinnowMapper(const vtkWinnowMapper&) = delete;
  void operator=(const vtkWinnowMapper&) = delete;
};

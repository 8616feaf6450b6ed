// The faces that the representation hands to ParaView, from the representation's own input.
#pragma once

#include "../Rendering/Origins.h"

#include <vtkWinnowSurface.h>

class SurfaceForView : public vtkWinnowSurface
{
public:
  static SurfaceForView* New();
  vtkTypeMacro(SurfaceForView, vtkWinnowSurface);

  /// Names under which arrays pass ParaView's steps, which replace original ids, and copy the whole
  /// surface if it has ghost flags.
  static constexpr const char* PointIds = "vtkWinnowPointIds";
  static constexpr const char* CellIds = "vtkWinnowCellIds";
  static constexpr const char* Ghosts = "vtkWinnowGhostType";

  /// Takes the producer of the representation's input. Call it before each use.
  void Follow(vtkAlgorithm* producer);
  bool IsAfterWinnow() const { return this->Upstream != nullptr; }

  struct Faces
  {
    /// Null if the input is left to ParaView.
    vtkSmartPointer<vtkDataObject> Data;
    /// Faces that ParaView is to divide come in unstructured grids.
    bool HasGrids = false;
    bool UsesAllPoints = false;
    vtkwinnow::Origins Origins{};
  };
  Faces Extract(vtkInformationVector* input);

  /// ParaView asks for ghost cells of unstructured data alone, but a masked lattice needs them too.
  void RequestGhosts(vtkInformation* inputInfo);

  bool Triangulates = false;

protected:
  SurfaceForView();

  vtkAlgorithm* GetProducer() override { return this->Producer; }
  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;

private:
  bool Takes(vtkDataObject* input) const;

  vtkAlgorithm* Producer = nullptr;
  /// The nearest Winnow filter that the input comes from, through any other filters.
  vtkWinnowFilter* Upstream = nullptr;
};

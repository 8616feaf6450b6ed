// The faces that the representation hands to ParaView, from the representation's own input.
#pragma once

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

  struct Faces
  {
    vtkSmartPointer<vtkDataObject> Data;
    /// Otherwise it is a copy of the input, which is left to ParaView.
    bool IsWinnows = false;
    /// Faces that ParaView is to divide come in unstructured grids.
    bool HasGrids = false;
    bool UsesAllPoints = false;
  };
  Faces Extract(vtkInformationVector* input);

  /// ParaView asks for ghost cells of unstructured data alone, but a masked lattice needs them too.
  void RequestGhosts(vtkInformation* inputInfo);

  /// Of the representation's input. Set it before each call.
  vtkAlgorithm* Producer = nullptr;
  bool Triangulates = false;

protected:
  SurfaceForView();

  vtkAlgorithm* GetProducer() override { return this->Producer; }
  vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) override;

private:
  bool Takes(vtkDataObject* input);
};

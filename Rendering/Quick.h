// The quick path, for any of VTK's OpenGL polydata mappers. VTK builds its buffers for a stand-in
// of each block, and so sets its own shaders, colour texture, shift and scale. Winnow's buffers
// then take the places of VTK's.
#pragma once

#include "DrawnBlocks.h"

#include <winnow/HostParallel.h>

#include <vtkActor.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseVectorKey.h>
#include <vtkOpenGLIndexBufferObject.h>
#include <vtkOpenGLRenderPass.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLVertexBufferObject.h>
#include <vtkOpenGLVertexBufferObjectGroup.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <utility>

namespace vtkwinnow
{

template <typename Base>
class Quick : public Base
{
public:
  using Base::MapScalars;
  /// VTK calls this for each block, with that block's own settings in force.
  vtkUnsignedCharArray* MapScalars(vtkDataSet* input, double alpha, int& cellFlag) override
  {
    DrawnBlocks::Piece* piece = this->Building ? this->Building->Find(input) : nullptr;
    // An exporter must not get the stand-in's colours.
    if (!piece && std::exchange(this->HasStandInColours, false))
    {
      this->ClearColorArrays();
      this->Modified();
    }
    vtkUnsignedCharArray* colours =
      Base::MapScalars(piece ? piece->StandIn : input, alpha, cellFlag);
    if (piece && (this->Colors || this->ColorCoordinates))
    {
      this->NoteColours(*piece, alpha);
    }
    return colours;
  }

  void ReleaseGraphicsResources(vtkWindow* window) override
  {
    this->Own.Release();
    Base::ReleaseGraphicsResources(window);
  }

protected:
  ~Quick() override { this->Own.Release(); }

  virtual std::vector<Slot> GetSlots() = 0;
  virtual const Origins* GetOrigins() { return nullptr; }
  virtual void NoteBuild(const Report& report) = 0;

  bool GetNeedToRebuildBufferObjects(vtkRenderer* renderer, vtkActor* actor) override
  {
    return Base::GetNeedToRebuildBufferObjects(renderer, actor) ||
      (this->StockIndices && this->FindObstacle(renderer, actor));
  }

  /// It may write to the buffer of the points.
  void UpdateCameraShiftScale(vtkRenderer* renderer, vtkActor* actor) override
  {
    if (!this->StockIndices)
    {
      Base::UpdateCameraShiftScale(renderer, actor);
    }
  }

  void BuildBufferObjects(vtkRenderer* renderer, vtkActor* actor) override
  {
    Report report{ Report::Stock, "" };
    try
    {
      if (const char* obstacle = this->FindObstacle(renderer, actor))
      {
        report.Reason = obstacle;
      }
      else
      {
        winnow::WithThreadLimit([&] { report = this->BuildQuickly(renderer, actor); });
      }
    }
    catch (const std::exception& error)
    {
      report.Reason = error.what();
    }
    this->Building = nullptr;
    if (report.Path == Report::Stock)
    {
      this->BuildAsVtkDoes(renderer, actor);
    }
    this->VBOBuildTime.Modified();
    this->NoteBuild(Report::Latest(&report));
  }

private:
  const char* FindObstacle(vtkRenderer* renderer, vtkActor* actor)
  {
    // Before VTK 9.7, the map from triangles to cells leaves out those with no area.
    if (renderer->GetSelector() || DrawsValues(actor))
    {
      return "the frame was for picking or for values";
    }
    vtkProperty* look = actor->GetProperty();
    if (look->GetRepresentation() != VTK_SURFACE || look->GetVertexVisibility())
    {
      return "points or a wireframe are drawn";
    }
    if (!this->ExtraAttributes.empty())
    {
      return "arrays are mapped to attributes of the shaders";
    }
    constexpr int firstByCamera =
      vtkOpenGLVertexBufferObject::ShiftScaleMethod::NEAR_PLANE_SHIFT_SCALE;
    return this->GetVBOShiftScaleMethod() >= firstByCamera ? "the points' shift follows the camera"
                                                           : nullptr;
  }

  static bool DrawsValues(vtkActor* actor)
  {
    vtkInformation* keys = actor->GetPropertyKeys();
    vtkInformationObjectBaseVectorKey* passes = vtkOpenGLRenderPass::RenderPasses();
    for (int index = 0; keys && keys->Has(passes) && index < keys->Length(passes); ++index)
    {
      if (keys->Get(passes, index)->IsA("vtkValuePass"))
      {
        return true;
      }
    }
    return false;
  }

  /// It is called from within VTK, through which nothing may be thrown.
  void NoteColours(DrawnBlocks::Piece& piece, double alpha)
  {
    int cellFlag = 0;
    vtkAbstractArray* scalars = Base::GetAbstractScalars(piece.Real, this->ScalarMode,
      this->ArrayAccessMode, this->ArrayId, this->ArrayName, cellFlag);
    const ColourRequest request{ scalars, cellFlag == 1, this->LookupTable, this->ColorMode,
      this->ArrayComponent, alpha };
    try
    {
      if (!scalars || cellFlag > 1)
      {
        throw winnow::InvalidInput("the colours are from field data");
      }
      piece.HasCellColours = request.OnCells;
      piece.Colours = this->Colors ? PlainColours(piece.Arrays, request)
                                   : ColourCoordinates(piece.Arrays, request);
    }
    catch (const std::exception&)
    {
      this->Failure = std::current_exception();
    }
  }

  /// Leaves VTK nothing of the stand-ins or of Winnow's that it could take for its own.
  void Withdraw()
  {
    if (this->StockIndices)
    {
      this->Primitives[Base::PrimitiveTris].IBO = std::exchange(this->StockIndices, nullptr);
    }
    if (std::exchange(this->HasStandIns, false))
    {
      this->VBOs->ClearAllVBOs();
      this->ClearColorArrays();
    }
    this->HasStandInColours = false;
  }

  void BuildAsVtkDoes(vtkRenderer* renderer, vtkActor* actor)
  {
    this->Withdraw();
    // Built in a pass that picks points, a composite mapper would go on drawing points.
    const auto populates = std::exchange(this->PopulateSelectionSettings, 0);
    Base::BuildBufferObjects(renderer, actor);
    this->PopulateSelectionSettings = populates;
  }

  Report BuildQuickly(vtkRenderer* renderer, vtkActor* actor)
  {
    this->Own.Begin(vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow()));
    const std::vector<Slot> slots = this->GetSlots();
    std::vector<vtkPolyData*> blocks(slots.size());
    std::transform(
      slots.begin(), slots.end(), blocks.begin(), [](const Slot& slot) { return *slot.Data; });
    Contexts contexts(blocks);
    const Origins* origins = this->GetOrigins();
    if (contexts.Device && origins && !origins->ByPolygons.empty())
    {
      winnow::DoubtCopies();
    }
    DrawnBlocks pieces(contexts, slots, origins);

    // So that it clears VTK's own buffers and colours too, which are of the real blocks.
    this->HasStandIns = true;
    this->Withdraw();
    this->HasStandIns = this->HasStandInColours = true;
    this->Building = &pieces;
    this->Failure = nullptr;
    pieces.WithStandIns([&] { Base::BuildBufferObjects(renderer, actor); });
    this->Building = nullptr;
    if (this->Failure)
    {
      std::rethrow_exception(std::exchange(this->Failure, nullptr));
    }
    this->TakePlaces(pieces);
    return this->Own.Fill(contexts, pieces.AreOnDevice());
  }

  void TakePlaces(DrawnBlocks& pieces)
  {
    vtkOpenGLIndexBufferObject*& indices = this->Primitives[Base::PrimitiveTris].IBO;
    if (static_cast<winnow::Id>(indices->IndexCount) != 3 * pieces.Count())
    {
      throw winnow::InvalidInput("the points of a block are all in one place");
    }
    if (this->HaveCellNormals && this->CellNormalTexture->GetVTKDataType() != VTK_FLOAT)
    {
      throw winnow::DeviceError("OpenGL has no textures of floats");
    }
    // VTK 9.2 has one attribute for both kinds of texture coordinates.
    const std::string colours = !this->ColorCoordinates ? "scalarColor"
      : this->VBOs->GetVBO("colorTCoord")               ? "colorTCoord"
                                                        : "tcoord";
    pieces.RequireColoursOn(this->VBOs->GetVBO(colours.c_str()) != nullptr, this->HaveCellScalars);

    auto [triangles, sides] = pieces.Triangles(!this->EdgeValues.empty());
    this->StockIndices = std::exchange(indices, this->Own.UseIndices(std::move(triangles)));
    this->Own.ReplaceAttributes(this->VBOs, pieces.PointCount(), [&](const std::string& name)
      { return pieces.Attribute(name, name == colours, this->VBOs->GetVBO(name.c_str())); });
    if (!this->EdgeValues.empty())
    {
      this->Own.ReplaceTexels("sides", this->EdgeTexture, std::move(sides));
    }
    if (this->HaveCellScalars)
    {
      this->Own.ReplaceTexels("cell colours", this->CellScalarTexture, pieces.CellColours());
    }
    if (this->HaveCellNormals)
    {
      this->Own.ReplaceTexels("cell normals", this->CellNormalTexture, pieces.CellNormals());
    }
  }

  /// VTK's own, while Winnow's are in their place.
  vtkOpenGLIndexBufferObject* StockIndices = nullptr;
  bool HasStandIns = false;
  bool HasStandInColours = false;
  /// Set while VTK builds for the stand-ins.
  DrawnBlocks* Building = nullptr;
  std::exception_ptr Failure;
  Buffers Own{ [this]
    {
      this->Withdraw();
      this->VBOBuildState.Clear();
    } };
};

}

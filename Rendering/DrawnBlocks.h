// The blocks of one build: their stand-ins, and what they put in each buffer. Whatever only VTK can
// build makes these throw, with the reason.
#pragma once

#include "Buffers.h"
#include "Colouring.h"

#include <deque>
#include <unordered_map>

class vtkOpenGLCellToVTKCellMap;
class vtkOpenGLVertexBufferObject;

namespace vtkwinnow
{

/// Where a mapper keeps a block, and what it notes about it. Only a composite one has the ranges.
struct Slot
{
  vtkPolyData** Data;
  vtkOpenGLCellToVTKCellMap* Map;
  unsigned* StartVertex = nullptr;
  unsigned* NextVertex = nullptr;
  unsigned* StartIndex = nullptr;
  unsigned* NextIndex = nullptr;
};

class DrawnBlocks
{
public:
  struct Piece
  {
    Slot Place;
    vtkPolyData* Real;
    Mesh Arrays;
    /// One triangle, with the block's arrays and its bounds.
    vtkSmartPointer<vtkPolyData> StandIn{};
    winnow::Span Points{};
    winnow::Span Triangles{};
    /// The polygons from the first to the last whose triangles are no fan.
    winnow::Span Clipped{};
    std::optional<winnow::Filling> Colours{};
    bool HasCellColours = false;
  };

  DrawnBlocks(Contexts& contexts, const std::vector<Slot>& slots, const Origins* origins);

  /// Calls `build` with the stand-ins in the slots, and then notes the real blocks' places there.
  void WithStandIns(const std::function<void()>& build);
  /// By its data or its stand-in. Null if there is none.
  Piece* Find(vtkDataSet* data);

  winnow::Id Count() const { return static_cast<winnow::Id>(this->All.size()); }
  winnow::Id PointCount() const { return this->All.back().Points.End; }
  bool AreOnDevice() const;
  /// Whether VTK has found colours where the blocks have theirs.
  void RequireColoursOn(bool points, bool cells) const;

  /// The indices and, if wanted, the sides.
  std::pair<Contents, Contents> Triangles(bool withSides);
  /// `model` is what VTK has built for the stand-ins.
  Contents Attribute(const std::string& name, bool isColours, vtkOpenGLVertexBufferObject* model);
  Contents CellColours();
  Contents CellNormals();

private:
  template <typename Make>
  Contents Gather(winnow::Span Piece::* items, winnow::Id itemBytes, const Make& make);

  std::deque<Piece> All;
  std::unordered_map<vtkDataSet*, Piece*> ByData;
};

}

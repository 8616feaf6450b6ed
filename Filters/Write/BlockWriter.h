// Putting a block's output together on the host, from its input and an operation's results.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/Joined.h>
#include <winnow/Stopwatch.h>
#include <winnow/operations/Cut.h>

namespace vtkwinnow
{

/// The mapped tuples of a host array or, with `groups`, their means. `gathered`, if given, has the
/// former already.
winnow::Array Carry(const winnow::Array& values, const winnow::GatherMap& map,
  const winnow::IdLists* groups, const winnow::Array& weights = {},
  const winnow::Array& gathered = {});

/// For strings, bits and variants, which are not blocks of bytes. A part may be null; its tuples
/// are then empty, or 0.
vtkSmartPointer<vtkAbstractArray> CarryOneByOne(vtkAbstractArray* like,
  const std::vector<vtkAbstractArray*>& parts, const winnow::Partition& tuples,
  const winnow::GatherMap& map);

/// A cut's maps, which come down only if the host needs them.
class BlendMaps
{
public:
  BlendMaps(winnow::Context& where, std::vector<winnow::BlendMap> made)
    : Made(std::move(made))
    , Where(where)
  {
  }

  const std::vector<winnow::BlendMap>& OnHost();

  const std::vector<winnow::BlendMap> Made;

private:
  winnow::Context& Where;
  std::vector<winnow::BlendMap> Downloaded;
};

/// Its lifetime is the run's stage "gather arrays", and counts as download time. An association is
/// vtkDataObject::POINT or CELL. With `groups`, a tuple becomes its group's mean, where a mean
/// makes sense.
class WINNOWFILTERS_EXPORT BlockWriter
{
public:
  explicit BlockWriter(Block& block);

  /// From now on, an identity map gives the input's own arrays, not copies.
  void ShareUnchangedArrays() { this->Shares = true; }

  /// `precision` is a vtkAlgorithm::DesiredOutputPrecision. `gathered`, if given, has the mapped
  /// points already.
  void SetPoints(const winnow::GatherMap& map, int precision,
    const winnow::IdLists* groups = nullptr, const winnow::Array& gathered = {});

  /// Points that are not the block's own.
  void SetPoints(const winnow::Array& points, int precision);

  /// For an unstructured grid: new cells, or the input's own, which `cells` were read from.
  void SetCells(const winnow::CellSet& cells);
  void ShareCells(const winnow::CellSet& cells);
  /// New cells without faces, which are carried over from the input through these maps.
  void SetCells(
    winnow::CellSet cells, const winnow::GatherMap& map, const winnow::GatherMap& points);
  /// For polydata: cells sorted by kind, with this many of each; or a vertex for each point.
  void SetPolyCells(
    const winnow::IdLists& corners, const std::array<winnow::Id, winnow::PolyKindCount>& counts);
  void SetVertices();

  /// All the point or cell data, with names, component names and roles.
  /// The output must have none of those names yet.
  void CarryArrays(int association, const winnow::GatherMap& map,
    const winnow::IdLists* groups = nullptr, const winnow::Array& weights = {});
  /// The point data, through maps with weights: on the device, for the arrays that are there.
  void BlendArrays(BlendMaps& maps);
  /// By default as vtkOriginalPointIds or vtkOriginalCellIds.
  void AddOriginalIds(int association, const winnow::GatherMap& map, const char* name = nullptr);
  /// Does nothing if `values` is no array.
  void AddArray(int association, const char* name, const winnow::Array& values);

  /// Makes the output the input itself.
  void ShareAll();
  /// The same, with what is not flagged hidden by ghost flags.
  void Mask(int association, const winnow::Array& flags);
  /// After a mask of the points of polydata or an unstructured grid. Views read their flags only if
  /// there are 3-D or curved cells. Where there are none, this hides the cells that use a hidden
  /// point; a poly-vertex just loses those.
  void MaskCellsByPoints(const winnow::CellSet& cells, const winnow::Array& flags);

private:
  vtkSmartPointer<vtkAbstractArray> CarryArray(vtkAbstractArray* array,
    const winnow::GatherMap& map, const winnow::IdLists* groups, const winnow::Array& weights,
    const winnow::Array& gathered = {});
  winnow::Array BlendArray(vtkDataArray* array, BlendMaps& maps);
  void SetCoordinates(vtkSmartPointer<vtkDataArray> coordinates, int precision);
  void Hide(int association, const winnow::Array& flags);

  Block& Work;
  bool Shares = false;
  winnow::Stage Stage;
  winnow::Stopwatch Stopwatch;
  winnow::Context Host{ winnow::Location::Host };
};

}

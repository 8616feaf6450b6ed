// BlockWriter's part for outputs that are the input, with some of it hidden.
#include "../Bridge/CellArrays.h"
#include "../Bridge/DataSetCache.h"
#include "../Bridge/DataSets.h"
#include "../Bridge/Protected.h"
#include "BlockWriter.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Threshold.h>

#include <vtkDataSetAttributes.h>
#include <vtkPolyData.h>

#include <cstring>

using winnow::Array, winnow::CellType, winnow::Id, winnow::Rule;

namespace vtkwinnow
{
namespace
{

/// A poly-vertex keeps only its flagged ids, unless it has none.
winnow::IdLists TrimVertices(const winnow::CellSet& cells, const Array& flags)
{
  const winnow::IdLists& lists = cells.Corners;
  winnow::IdLists trimmed{ lists.Count, 0, lists.Limit,
    Array::Allocate(winnow::ValueType::Int64, lists.Ids.Tuples),
    Array::Allocate(winnow::ValueType::Int64, lists.Count + 1) };
  Id* ids = trimmed.Ids.Data<Id>();
  Id* offsets = trimmed.Offsets.Data<Id>();
  Id count = offsets[0] = 0;
  for (Id list = 0; list < lists.Count; offsets[++list] = count)
  {
    const bool isVertex = !cells.Types || cells.Types.Get<CellType>(list) == CellType::PolyVertex;
    for (const bool all : { !isVertex, true })
    {
      const Id end = count == offsets[list] ? lists.OffsetOf(list + 1) : 0;
      for (Id entry = lists.OffsetOf(list); entry < end; ++entry)
      {
        const Id id = ids[count] = lists.Ids.IdAt(entry);
        const auto word = flags.Get<winnow::Word>(id / winnow::WordBits);
        count += all || (word >> id % winnow::WordBits & 1) != 0 ? 1 : 0;
      }
    }
  }
  trimmed.Ids.Tuples = count;
  return trimmed;
}

void ReplaceVertices(
  vtkPolyData* poly, const winnow::CellSet& cells, const winnow::IdLists& vertices)
{
  // SetVerts drops the map that alone knows of cells that were inserted in mixed order, or deleted.
  const auto map = CellMapOf(poly);
  poly->SetVerts(AdoptLists(vertices));
  const CellType* types = cells.Types.Data<CellType>();
  const auto byKind = [](CellType a, CellType b) { return winnow::KindOf(a) < winnow::KindOf(b); };
  if (winnow::HasEmptyType(cells) || !std::is_sorted(types, types + cells.Types.Tuples, byKind))
  {
    CellMapOf(poly) = map;
  }
}

}

void BlockWriter::Hide(int association, const Array& flags)
{
  Block& block = this->Work;
  const Array ghosts = block.GhostsThatHide(association, flags, winnow::CacheEntry::BetweenRuns);
  const auto array = Adopt(ghosts, vtkDataSetAttributes::GhostArrayName());
  block.Output->GetAttributes(association)->AddArray(array);
  block.Keep(array, ghosts.Entry);
}

void BlockWriter::ShareAll()
{
  Block& block = this->Work;
  block.Output->ShallowCopy(block.Input);
  if (block.CachesOutput())
  {
    block.OutputCache->SetShallowCopy(block.Output, block.Input, *block.Cache);
  }
}

void BlockWriter::Mask(int association, const Array& flags)
{
  Block& block = this->Work;
  this->ShareAll();
  this->Hide(association, flags);
  // ParaView keeps a mesh's surface for as long as its points and cells are not modified.
  if (vtkDataArray* stored = StoredPoints(block.Input))
  {
    vtkPointSet::SafeDownCast(block.Output)->SetPoints(NewPoints(stored));
  }
}

void BlockWriter::MaskCellsByPoints(const winnow::CellSet& cells, const Array& flags)
{
  if (cells.Count() == 0 || winnow::FindSolidOrCurved(cells))
  {
    return;
  }
  const Rule shows = ShowsWith(cells, Rule::Flagged(flags));
  this->Hide(vtkDataObject::CELL, SelectCells(this->Host, cells, shows));

  auto* poly = vtkPolyData::SafeDownCast(this->Work.Output);
  winnow::CellSet vertices = poly
    ? winnow::CellSet::Of(ViewLists(poly->GetVerts(), cells.PointCount()), CellType::PolyVertex)
    : cells;
  const auto* types = vertices.Types.Data<char>();
  if (types ? !std::memchr(types, VTK_POLY_VERTEX, vertices.Count())
            : vertices.OnlyType != CellType::PolyVertex)
  {
    return;
  }
  vertices = Upload(this->Host, vertices);
  const winnow::IdLists trimmed =
    vertices.Corners.Size == 1 ? vertices.Corners : TrimVertices(vertices, flags);
  if (trimmed.Ids.Tuples == vertices.Corners.Ids.Tuples)
  {
    return;
  }
  if (poly)
  {
    ReplaceVertices(poly, cells, trimmed);
  }
  else
  {
    vtkwinnow::SetCells(vtkUnstructuredGrid::SafeDownCast(this->Work.Output),
      Adopt(winnow::ListTypes(cells)), AdoptLists(trimmed), {});
  }
  this->Work.Keep(nullptr, nullptr);
}

}

#include "Compatibility.h"

#include "Arrays.h"

#include <winnow/Errors.h>
#include <winnow/HostParallel.h>

#include <vtkAlgorithm.h>
#include <vtkCellArray.h>
#include <vtkCompositeDataIterator.h>
#include <vtkIdTypeArray.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiPieceDataSet.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#if WINNOW_VTK_AT_LEAST(9, 6)
#include <vtkConstantArray.h>
#else
#include <vtkUniformGridAMR.h>
#include <vtkUniformGridAMRDataIterator.h>
#endif

using winnow::Id;
using winnow::Span;

namespace vtkwinnow
{
namespace
{

// CheckAbort came between two releases, and builds that call themselves 9.2 differ in it.
template <typename Filter>
auto Aborted(Filter& filter, int /*preferred*/) -> decltype(filter.CheckAbort())
{
  return filter.CheckAbort();
}

template <typename Filter>
bool Aborted(Filter& filter, long /*otherwise*/)
{
  return filter.GetAbortExecute() != 0;
}

void RequireSoundFaces(bool sound)
{
  if (!sound)
  {
    throw winnow::InvalidInput("the face offsets of a polyhedron run past the end of the faces");
  }
}

}

bool IsAborted(vtkAlgorithm& filter)
{
  return Aborted(filter, 0);
}

#if WINNOW_VTK_AT_LEAST(9, 6)

Id FixedCellSize(vtkCellArray* cells)
{
  return cells->IsStorageFixedSize() && cells->GetNumberOfCells() > 0 && cells->GetOffset(0) == 0
    ? cells->GetCellSize(0)
    : 0;
}

vtkDataArray* GetCellTypes(vtkUnstructuredGrid* grid)
{
  return grid->GetCellTypes();
}

std::optional<int> ConstantCellType(vtkDataArray* types)
{
  auto* constant = vtkConstantArray<unsigned char>::FastDownCast(types);
  return constant && constant->GetNumberOfValues() > 0 ? std::optional<int>(constant->GetValue(0))
                                                       : std::nullopt;
}

void CopyStructure(vtkCompositeDataSet* input, vtkCompositeDataSet* output)
{
  output->CopyStructure(input);
}

void SetBlock(vtkCompositeDataSet* output, vtkCompositeDataIterator* at, vtkDataObject* block)
{
  output->SetDataSet(at, block);
}

#else

Id FixedCellSize(vtkCellArray* /*cells*/)
{
  return 0;
}

vtkDataArray* GetCellTypes(vtkUnstructuredGrid* grid)
{
  return grid->GetCellTypesArray();
}

std::optional<int> ConstantCellType(vtkDataArray* /*types*/)
{
  return std::nullopt;
}

// AMR is no tree yet, and CopyStructure would lose its levels.
void CopyStructure(vtkCompositeDataSet* input, vtkCompositeDataSet* output)
{
  auto* amr = vtkUniformGridAMR::SafeDownCast(input);
  auto* levels = vtkMultiBlockDataSet::SafeDownCast(output);
  if (!amr || !levels)
  {
    output->CopyStructure(input);
    return;
  }
  for (unsigned level = 0; level < amr->GetNumberOfLevels(); ++level)
  {
    vtkNew<vtkMultiPieceDataSet> pieces;
    pieces->SetNumberOfPieces(amr->GetNumberOfDataSets(level));
    levels->SetBlock(level, pieces);
  }
}

void SetBlock(vtkCompositeDataSet* output, vtkCompositeDataIterator* at, vtkDataObject* block)
{
  auto* inAmr = vtkUniformGridAMRDataIterator::SafeDownCast(at);
  auto* levels = vtkMultiBlockDataSet::SafeDownCast(output);
  if (!inAmr || !levels)
  {
    output->SetDataSet(at, block);
    return;
  }
  vtkMultiPieceDataSet::SafeDownCast(levels->GetBlock(inAmr->GetCurrentLevel()))
    ->SetPiece(inAmr->GetCurrentIndex(), block);
}

#endif

#if WINNOW_VTK_AT_LEAST(9, 4)

// Faces are a cell array of polygons, and a second one lists the faces of each cell.

bool HasPolyhedra(vtkDataObject* data)
{
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  return grid && grid->GetPolyhedronFaceLocations() && grid->GetPolyhedronFaces() &&
    grid->GetPolyhedronFaces()->GetNumberOfCells() > 0;
}

FaceReader ReadFaces(vtkUnstructuredGrid* grid)
{
  const CellsView faces = ViewCells(grid->GetPolyhedronFaces());
  const CellsView lists = ViewCells(grid->GetPolyhedronFaceLocations());
  winnow::CheckOffsets(faces.Cells);
  winnow::CheckOffsets(lists.Cells);
  return [faces, lists](Id cell, const FaceVisitor& visit)
  {
    const Span list = cell < lists.Cells.Count ? lists.Entries(cell) : Span{};
    for (Id entry = list.Begin; entry < list.End; ++entry)
    {
      const Id face = lists.Cells.Connectivity.Get(entry);
      RequireSoundFaces(face >= 0 && face < faces.Cells.Count);
      visit(faces.Cells.Connectivity, faces.Entries(face));
    }
  };
}

void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells, FaceList faces)
{
  const Id count = faces.Faces.Offsets.size() - 1;
  grid->SetPolyhedralCells(vtkUnsignedCharArray::SafeDownCast(types), cells,
    AdoptCells({ std::move(faces.FirstFaces), winnow::Multiples(count, 1) }),
    AdoptCells(std::move(faces.Faces)));
}

void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells)
{
  grid->SetPolyhedralCells(vtkUnsignedCharArray::SafeDownCast(types), cells, nullptr, nullptr);
}

void SetSameCells(vtkUnstructuredGrid* grid, vtkUnstructuredGrid* source)
{
#if WINNOW_VTK_AT_LEAST(9, 6)
  vtkDataArray* types = source->GetCellTypes();
#else
  vtkUnsignedCharArray* types = source->GetCellTypesArray();
#endif
  grid->SetPolyhedralCells(
    types, source->GetCells(), source->GetPolyhedronFaceLocations(), source->GetPolyhedronFaces());
}

#else

// Faces are one stream: for each polyhedron its number of faces, then each face's size and ids.

bool HasPolyhedra(vtkDataObject* data)
{
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  return grid && grid->GetFaceLocations() && grid->GetFaces() &&
    grid->GetFaces()->GetNumberOfValues() > 0;
}

FaceReader ReadFaces(vtkUnstructuredGrid* grid)
{
  const winnow::IdsView stream{ grid->GetFaces()->GetPointer(0),
    grid->GetFaces()->GetNumberOfValues(), sizeof(vtkIdType) == sizeof(Id) };
  return [stream, starts = grid->GetFaceLocations()](Id cell, const FaceVisitor& visit)
  {
    Id next = cell < starts->GetNumberOfValues() ? starts->GetValue(cell) : -1;
    RequireSoundFaces(next < stream.Count);
    for (Id faces = next < 0 ? 0 : stream.Get(next++); faces > 0; --faces)
    {
      RequireSoundFaces(next < stream.Count);
      const Id size = stream.Get(next++);
      RequireSoundFaces(size >= 0 && size <= stream.Count - next);
      visit(stream, { next, next + size });
      next += size;
    }
  };
}

void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells, FaceList faces)
{
  const auto& firstFaces = faces.FirstFaces;
  const auto& offsets = faces.Faces.Offsets;
  winnow::HostBuffer<Id> starts(firstFaces.size() - 1);
  Id polyhedra = 0;
  for (Id cell = 0; cell < starts.size(); ++cell)
  {
    const Id first = firstFaces[cell];
    starts[cell] = first < firstFaces[cell + 1] ? polyhedra++ + first + offsets[first] : -1;
  }
  winnow::HostBuffer<Id> stream(polyhedra + offsets.size() - 1 + faces.Faces.Connectivity.size());
  winnow::ForEachSpan(starts.size(), winnow::LightGrain / 32,
    [&](Span span)
    {
      const Id* ids = faces.Faces.Connectivity.data();
      for (Id cell = span.Begin; cell < span.End; ++cell)
      {
        if (starts[cell] < 0)
        {
          continue;
        }
        Id* next = &stream[starts[cell]];
        *next++ = firstFaces[cell + 1] - firstFaces[cell];
        for (Id face = firstFaces[cell]; face < firstFaces[cell + 1]; ++face)
        {
          *next++ = offsets[face + 1] - offsets[face];
          next = std::copy(ids + offsets[face], ids + offsets[face + 1], next);
        }
      }
    });
  grid->SetCells(vtkUnsignedCharArray::SafeDownCast(types), cells, AdoptIds(std::move(starts)),
    AdoptIds(std::move(stream)));
}

void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells)
{
  grid->SetCells(vtkUnsignedCharArray::SafeDownCast(types), cells, nullptr, nullptr);
}

void SetSameCells(vtkUnstructuredGrid* grid, vtkUnstructuredGrid* source)
{
  grid->SetCells(source->GetCellTypesArray(), source->GetCells(), source->GetFaceLocations(),
    source->GetFaces());
}

#endif

}

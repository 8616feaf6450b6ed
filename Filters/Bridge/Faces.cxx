// The faces of polyhedra, which VTK stores in one of two ways.
#include "Arrays.h"
#include "CellArrays.h"

#include <winnow/HostParallel.h>

#include <numeric>

using winnow::Array, winnow::Id, winnow::IdLists, winnow::Word, winnow::WordBits;

namespace vtkwinnow
{

#if WINNOW_VTK_FACE_ARRAYS

// As in Core: a cell array of polygons, and a second one that lists the faces of each cell.

std::vector<vtkObject*> FaceStoresOf(vtkUnstructuredGrid* grid)
{
  std::vector<vtkObject*> stores;
  for (vtkCellArray* lists : { grid->GetPolyhedronFaces(), grid->GetPolyhedronFaceLocations() })
  {
    if (lists)
    {
      stores.insert(
        stores.end(), { lists, lists->GetOffsetsArray(), lists->GetConnectivityArray() });
    }
  }
  return stores;
}

std::optional<winnow::Polyhedra> ViewFaces(vtkUnstructuredGrid* grid, const Array& /*wanted*/)
{
  const IdLists faces = ViewLists(grid->GetPolyhedronFaces(), grid->GetNumberOfPoints());
  if (faces.Count == 0 || !grid->GetPolyhedronFaceLocations())
  {
    return std::nullopt;
  }
  const IdLists given =
    winnow::CheckOffsets(ViewLists(grid->GetPolyhedronFaceLocations(), faces.Count));
  winnow::CheckIds(given, "face");
  IdLists ofCells = given;
  if (const Id count = grid->GetNumberOfCells(); given.Count != count)
  {
    // The cells after the last polyhedron need not be listed.
    ofCells = { count, 0, faces.Count, given.Ids,
      Array::Allocate(winnow::ValueType::Int64, count + 1), true };
    winnow::ForEachIndex(count + 1, [&](Id cell)
      { ofCells.Offsets.Data<Id>()[cell] = given.OffsetOf(std::min(cell, given.Count)); });
  }
  return winnow::Polyhedra{ ofCells, winnow::CheckOffsets(faces) };
}

void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells,
  const std::optional<winnow::Polyhedra>& faces)
{
  const bool any = faces && faces->PointsOfFaces.Count > 0;
  grid->SetPolyhedralCells(vtkUnsignedCharArray::SafeDownCast(types), cells,
    any ? AdoptLists(faces->FacesOfCells) : nullptr,
    any ? AdoptLists(faces->PointsOfFaces) : nullptr);
}

void SetSameCells(vtkUnstructuredGrid* grid, vtkUnstructuredGrid* source)
{
  grid->SetPolyhedralCells(GetCellTypes(source), source->GetCells(),
    source->GetPolyhedronFaceLocations(), source->GetPolyhedronFaces());
}

#else

// One stream: for each polyhedron its number of faces, then each face's size and ids.

std::vector<vtkObject*> FaceStoresOf(vtkUnstructuredGrid* grid)
{
  return { grid->GetFaces(), grid->GetFaceLocations() };
}

std::optional<winnow::Polyhedra> ViewFaces(vtkUnstructuredGrid* grid, const Array& wanted)
{
  vtkIdTypeArray* starts = grid->GetFaceLocations();
  const Id length = starts && grid->GetFaces() ? grid->GetFaces()->GetNumberOfValues() : 0;
  if (length == 0)
  {
    return std::nullopt;
  }
  const auto forEachFace = [&, stream = grid->GetFaces()->GetPointer(0)](Id cell, const auto& visit)
  {
    const bool skips = wanted && (wanted.Data<Word>()[cell / WordBits] >> cell % WordBits & 1) == 0;
    Id next = !skips && cell < starts->GetNumberOfValues() ? starts->GetValue(cell) : -1;
    const auto readCount = [&]
    {
      if (next >= length || stream[next] < 0 || stream[next] >= length - next)
      {
        throw winnow::InvalidInput(
          "the face offsets of a polyhedron run past the end of the faces");
      }
      return stream[next++];
    };
    for (Id faces = next < 0 ? 0 : readCount(); faces > 0; --faces)
    {
      const Id size = readCount();
      visit(stream + next, size);
      next += size;
    }
  };

  const Id count = grid->GetNumberOfCells();
  const Array firstFaceArray = winnow::Sequence(count + 1, 0);
  const Array firstIdArray = winnow::Sequence(count + 1, 0);
  Id* firstFaces = firstFaceArray.Data<Id>();
  Id* firstIds = firstIdArray.Data<Id>();
  winnow::ForEachIndex(count,
    [&](Id cell)
    {
      forEachFace(cell,
        [&](const vtkIdType* /*ids*/, Id size)
        {
          ++firstFaces[cell + 1];
          firstIds[cell + 1] += size;
        });
    });
  std::partial_sum(firstFaces, firstFaces + count + 1, firstFaces);
  std::partial_sum(firstIds, firstIds + count + 1, firstIds);

  const Id faceCount = firstFaces[count];
  const IdLists faces{ faceCount, 0, grid->GetNumberOfPoints(),
    Array::Allocate(winnow::ValueType::Int64, firstIds[count]),
    Array::Allocate(winnow::ValueType::Int64, faceCount + 1), true };
  Id* offsets = faces.Offsets.Data<Id>();
  offsets[0] = 0;
  winnow::ForEachIndex(count,
    [&](Id cell)
    {
      Id face = firstFaces[cell];
      Id next = firstIds[cell];
      forEachFace(cell,
        [&](const vtkIdType* ids, Id size)
        {
          std::copy_n(ids, size, faces.Ids.Data<Id>() + next);
          offsets[++face] = next += size;
        });
    });
  return winnow::Polyhedra{
    { count, 0, faceCount, winnow::Sequence(faceCount, 1), firstFaceArray, true }, faces
  };
}

void SetCells(vtkUnstructuredGrid* grid, vtkDataArray* types, vtkCellArray* cells,
  const std::optional<winnow::Polyhedra>& faces)
{
  if (!faces || faces->PointsOfFaces.Count == 0)
  {
    grid->SetCells(vtkUnsignedCharArray::SafeDownCast(types), cells, nullptr, nullptr);
    return;
  }
  const IdLists& ofCells = faces->FacesOfCells;
  const IdLists& points = faces->PointsOfFaces;
  const Array startArray = Array::Allocate(winnow::ValueType::Int64, ofCells.Count);
  Id* starts = startArray.Data<Id>();
  Id polyhedra = 0;
  for (Id cell = 0; cell < ofCells.Count; ++cell)
  {
    const Id first = ofCells.OffsetOf(cell);
    starts[cell] =
      first < ofCells.OffsetOf(cell + 1) ? polyhedra++ + first + points.OffsetOf(first) : -1;
  }
  const Array stream =
    Array::Allocate(winnow::ValueType::Int64, polyhedra + points.Count + points.Ids.Tuples);
  winnow::ForEachIndex(ofCells.Count,
    [&, ids = points.Ids.Data<Id>()](Id cell)
    {
      if (starts[cell] < 0)
      {
        return;
      }
      Id* next = stream.Data<Id>() + starts[cell];
      *next++ = ofCells.OffsetOf(cell + 1) - ofCells.OffsetOf(cell);
      for (Id face = ofCells.OffsetOf(cell); face < ofCells.OffsetOf(cell + 1); ++face)
      {
        *next++ = points.OffsetOf(face + 1) - points.OffsetOf(face);
        next = std::copy(ids + points.OffsetOf(face), ids + points.OffsetOf(face + 1), next);
      }
    });
  grid->SetCells(
    vtkUnsignedCharArray::SafeDownCast(types), cells, AdoptIds(startArray), AdoptIds(stream));
}

void SetSameCells(vtkUnstructuredGrid* grid, vtkUnstructuredGrid* source)
{
  grid->SetCells(source->GetCellTypesArray(), source->GetCells(), source->GetFaceLocations(),
    source->GetFaces());
}

#endif

}

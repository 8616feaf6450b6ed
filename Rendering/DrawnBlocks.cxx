#include "DrawnBlocks.h"

#include <winnow/HostParallel.h>

#include <vtkCellData.h>
#include <vtkIdTypeArray.h>
#include <vtkOpenGLCellToVTKCellMap.h>
#include <vtkOpenGLIndexBufferObject.h>
#include <vtkOpenGLPolyDataMapper.h>
#include <vtkOpenGLVertexBufferObject.h>
#include <vtkPointData.h>
#include <vtkProperty.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>
#include <utility>

using winnow::Filling, winnow::Id, winnow::Span;

namespace vtkwinnow
{
namespace
{

#if WINNOW_VTK_CLIPS_EARS
constexpr Id LargestFan = 4;
#else
constexpr Id LargestFan = INT64_MAX;
#endif

void Require(bool holds, const char* reason)
{
  if (!holds)
  {
    throw winnow::InvalidInput(reason);
  }
}

/// From the first polygon that is too large for a fan to the last.
Span FindClipped(const winnow::IdLists& polygons)
{
  const char* tooSmall = "a polygon has fewer than three corners";
  if (polygons.Size > 0)
  {
    Require(polygons.Size >= 3, tooSmall);
    return { 0, polygons.Size > LargestFan ? polygons.Count : 0 };
  }
  Span all{ polygons.Count, 0 };
  std::mutex mutex;
  winnow::ForEachSpan(polygons.Count, winnow::LightGrain,
    [&](Span span)
    {
      Span own{ polygons.Count, 0 };
      Id begin = polygons.OffsetOf(span.Begin);
      for (Id polygon = span.Begin; polygon < span.End; ++polygon)
      {
        const Id end = polygons.OffsetOf(polygon + 1);
        const Id size = end - std::exchange(begin, end);
        Require(size >= 3, tooSmall);
        if (size > LargestFan)
        {
          own = { std::min(own.Begin, polygon), polygon + 1 };
        }
      }
      const std::lock_guard lock(mutex);
      all = { std::min(all.Begin, own.Begin), std::max(all.End, own.End) };
    });
  return all.End > 0 ? all : Span{};
}

vtkSmartPointer<vtkCellArray> CopyPolygons(const winnow::IdLists& polygons)
{
  const vtkNew<vtkIdTypeArray> offsets;
  const vtkNew<vtkIdTypeArray> ids;
  Require(
    offsets->SetNumberOfValues(polygons.Count + 1) && ids->SetNumberOfValues(polygons.Ids.Tuples),
    "there is no memory for the polygons");
  winnow::ForEachIndex(
    polygons.Count + 1, [&](Id list) { offsets->SetValue(list, polygons.OffsetOf(list)); });
  winnow::ForEachIndex(
    polygons.Ids.Tuples, [&](Id entry) { ids->SetValue(entry, polygons.Ids.IdAt(entry)); });
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(offsets.Get(), ids.Get());
  return cells;
}

/// The same arrays in the same order and roles, each with `tuples` times its first tuple.
void CopyFirstTuples(vtkDataSetAttributes* from, Id needed, vtkDataSetAttributes* to, Id tuples)
{
  for (int index = 0; index < from->GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray* array = from->GetAbstractArray(index);
    Require(array->GetNumberOfTuples() >= std::max<Id>(needed, 1), "an array is too short");
    const auto copy = vtk::TakeSmartPointer(array->NewInstance());
    copy->SetName(array->GetName());
    copy->SetNumberOfComponents(array->GetNumberOfComponents());
    copy->SetNumberOfTuples(tuples);
    for (Id tuple = 0; tuple < tuples; ++tuple)
    {
      copy->SetTuple(tuple, 0, array);
    }
    if (auto* numbers = vtkDataArray::SafeDownCast(array))
    {
      vtkDataArray::SafeDownCast(copy)->SetLookupTable(numbers->GetLookupTable());
    }
    Require(to->AddArray(copy) == index, "two arrays have one name");
  }
  int roles[vtkDataSetAttributes::NUM_ATTRIBUTES];
  from->GetAttributeIndices(roles);
  for (const int role : { vtkDataSetAttributes::SCALARS, vtkDataSetAttributes::NORMALS,
         vtkDataSetAttributes::TCOORDS, vtkDataSetAttributes::TANGENTS })
  {
    if (roles[role] >= 0)
    {
      to->SetActiveAttribute(roles[role], role);
    }
  }
}

vtkSmartPointer<vtkPolyData> StandInFor(vtkPolyData* real)
{
  // VTK shifts and scales the points by these.
  const double* box = real->GetPoints()->GetBounds();
  Require(box[0] <= box[1] && box[2] <= box[3] && box[4] <= box[5] &&
      std::all_of(box, box + 6, [](double bound) { return std::abs(bound) < VTK_FLOAT_MAX; }),
    "the points are not finite");
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  points->InsertNextPoint(box[0], box[2], box[4]);
  points->InsertNextPoint(box[1], box[3], box[5]);
  points->InsertNextPoint((box[0] + box[1]) / 2, (box[2] + box[3]) / 2, (box[4] + box[5]) / 2);
  const vtkNew<vtkCellArray> triangle;
  triangle->InsertNextCell({ 0, 1, 2 });

  auto standIn = vtkSmartPointer<vtkPolyData>::New();
  standIn->SetPoints(points);
  standIn->SetPolys(triangle);
  CopyFirstTuples(real->GetPointData(), real->GetNumberOfPoints(), standIn->GetPointData(), 3);
  CopyFirstTuples(real->GetCellData(), real->GetNumberOfCells(), standIn->GetCellData(), 1);
  standIn->GetFieldData()->ShallowCopy(real->GetFieldData());
  return standIn;
}

struct MapAccess : vtkOpenGLCellToVTKCellMap
{
  /// Or a map that VTK has emptied could pass for that of the real cells.
  static void Forget(vtkOpenGLCellToVTKCellMap* map)
  {
    (map->*&MapAccess::CellCellMap).clear();
    (map->*&MapAccess::MapBuildState).Clear();
  }
};

void PutBack(const DrawnBlocks::Piece& piece)
{
  const Slot& slot = piece.Place;
  vtkPolyData* real = *slot.Data = piece.Real;
  vtkCellArray* cells[] = { real->GetVerts(), real->GetLines(), real->GetPolys(),
    real->GetStrips() };
  MapAccess::Forget(slot.Map);
  slot.Map->SetStartOffset(piece.Triangles.Begin);
  slot.Map->BuildPrimitiveOffsetsIfNeeded(cells, VTK_SURFACE, real->GetPoints());
  if (slot.StartVertex)
  {
    *slot.StartVertex = piece.Points.Begin;
    *slot.NextVertex = piece.Points.End;
    slot.StartIndex[vtkOpenGLPolyDataMapper::PrimitiveTris] = 3 * piece.Triangles.Begin;
    slot.NextIndex[vtkOpenGLPolyDataMapper::PrimitiveTris] = 3 * piece.Triangles.End;
  }
}

template <typename T>
Filling BytesOf(std::vector<T> values, Id count)
{
  Require(static_cast<Id>(values.size()) == count, "some polygons have no triangles");
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  Filling filling{ Filling::Bytes, winnow::Array::Of(owner->data(), count) };
  filling.Values.Owner = owner;
  return filling;
}

vtkDataArray* ArrayOfAttribute(vtkPolyData* data, const std::string& name)
{
  vtkPointData* arrays = data->GetPointData();
  const std::pair<const char*, vtkDataArray*> known[] = {
    { "vertexMC", data->GetPoints()->GetData() }, { "normalMC", arrays->GetNormals() },
    { "tcoord", arrays->GetTCoords() }, { "tangentMC", arrays->GetTangents() }
  };
  for (const auto& [attribute, array] : known)
  {
    if (name == attribute && array)
    {
      return array;
    }
  }
  throw winnow::InvalidInput("the shaders take " + name + ", which a block does not have");
}

}

DrawnBlocks::DrawnBlocks(Contexts& contexts, const std::vector<Slot>& slots, const Origins* origins)
{
  std::unordered_set<vtkDataArray*> positions;
  Id points = 0;
  Id triangles = 0;
  for (const Slot& slot : slots)
  {
    vtkPolyData* real = *slot.Data;
    Require(real && real->GetNumberOfPolys() == real->GetNumberOfCells(),
      "there are vertices, lines or strips");
    if (real->GetNumberOfPoints() == 0)
    {
      continue;
    }
    Require(real->GetNumberOfPolys() > 0, "a block has points but no polygons");
    Require(!real->GetPointData()->GetAttribute(vtkDataSetAttributes::EDGEFLAG),
      "the points have edge flags");
    // VTK keeps those once.
    Require(positions.insert(real->GetPoints()->GetData()).second, "blocks share their points");

    Piece& piece = this->All.emplace_back(Piece{ slot, real, Mesh(contexts, real, origins) });
    const winnow::IdLists& polygons = piece.Arrays.Polygons;
    piece.Clipped = FindClipped(polygons);
    piece.Points = { points, points + real->GetNumberOfPoints() };
    piece.Triangles = { triangles, triangles + polygons.Ids.Tuples - 2 * polygons.Count };
    points = piece.Points.End;
    triangles = piece.Triangles.End;
  }
  // The points remember their bounds, which small blocks find sooner side by side.
  winnow::ForEachToTheEnd(
    this->Count(), [this](Id piece) { this->All[piece].Real->GetPoints()->ComputeBounds(); });
  for (Piece& piece : this->All)
  {
    piece.StandIn = StandInFor(piece.Real);
    this->ByData[piece.Real] = this->ByData[piece.StandIn] = &piece;
  }
  Require(triangles > 0, "there are no polygons");
  Require(std::max(points, 3 * triangles) <= INT32_MAX, "there are too many polygons");
}

void DrawnBlocks::WithStandIns(const std::function<void()>& build)
{
  for (Piece& piece : this->All)
  {
    *piece.Place.Data = piece.StandIn;
  }
  try
  {
    build();
  }
  catch (...)
  {
    std::for_each(this->All.begin(), this->All.end(), PutBack);
    throw;
  }
  std::for_each(this->All.begin(), this->All.end(), PutBack);
}

DrawnBlocks::Piece* DrawnBlocks::Find(vtkDataSet* data)
{
  const auto found = this->ByData.find(data);
  return found != this->ByData.end() ? found->second : nullptr;
}

bool DrawnBlocks::AreOnDevice() const
{
  return std::all_of(
    this->All.begin(), this->All.end(), [](const Piece& piece) { return piece.Arrays.IsOnDevice; });
}

void DrawnBlocks::RequireColoursOn(bool points, bool cells) const
{
  for (const Piece& piece : this->All)
  {
    Require(piece.HasCellColours == cells && (piece.Colours && !piece.HasCellColours) == points,
      "the blocks are coloured in different ways");
  }
}

template <typename Make>
Contents DrawnBlocks::Gather(Span Piece::* items, Id itemBytes, const Make& make)
{
  Contents contents{ (this->All.back().*items).End * itemBytes, {} };
  for (Piece& piece : this->All)
  {
    contents.Parts.emplace_back(make(piece), (piece.*items).Begin * itemBytes);
  }
  return contents;
}

std::pair<Contents, Contents> DrawnBlocks::Triangles(bool withSides)
{
  constexpr Id triangleBytes = 3 * sizeof(unsigned);
  Contents indices = this->Gather(&Piece::Triangles, triangleBytes, [](Piece& piece)
    { return Filling{ Filling::Triangles, {}, piece.Arrays.Polygons, piece.Points.Begin }; });
  Contents sides;
  if (withSides)
  {
    sides = this->Gather(&Piece::Triangles, 1,
      [](Piece& piece) { return Filling{ Filling::Sides, {}, piece.Arrays.Polygons }; });
  }
  for (const Piece& piece : this->All)
  {
    if (piece.Clipped.Size() == 0)
    {
      continue;
    }
    const winnow::IdLists& polygons = piece.Arrays.Polygons;
    const auto firstOf = [&](Id polygon)
    { return piece.Triangles.Begin + polygons.OffsetOf(polygon) - 2 * polygon; };
    const Span triangles{ firstOf(piece.Clipped.Begin), firstOf(piece.Clipped.End) };
    const vtkSmartPointer<vtkCellArray> cells = piece.Clipped.Size() < polygons.Count
      ? CopyPolygons(polygons.Slice(piece.Clipped))
      : vtkSmartPointer(piece.Real->GetPolys());
    std::vector<unsigned> corners;
    std::vector<unsigned char> outer;
    vtkOpenGLIndexBufferObject::AppendTriangleIndexBuffer(corners, cells, piece.Real->GetPoints(),
      piece.Points.Begin, withSides ? &outer : nullptr, nullptr);
    indices.Patches.emplace_back(
      BytesOf(std::move(corners), 3 * triangles.Size()), triangles.Begin * triangleBytes);
    if (withSides)
    {
      sides.Patches.emplace_back(BytesOf(std::move(outer), triangles.Size()), triangles.Begin);
    }
  }
  return { std::move(indices), std::move(sides) };
}

Contents DrawnBlocks::Attribute(
  const std::string& name, bool isColours, vtkOpenGLVertexBufferObject* model)
{
  Require(model->GetNumberOfTuples() == 3 * this->Count(), "the blocks have different arrays");
  const Id stride = model->GetStride();
  return this->Gather(&Piece::Points, stride,
    [&](Piece& piece)
    {
      if (isColours)
      {
        Require(piece.Colours && stride == (piece.Colours->What == Filling::Coordinates ? 8 : 4),
          "the blocks are coloured in different ways");
        return *piece.Colours;
      }
      Filling filling{ Filling::Vectors,
        piece.Arrays.ReadForPoints(ArrayOfAttribute(piece.Real, name)) };
      Require(model->GetDataType() == VTK_FLOAT && stride == 4 * filling.Values.Components,
        "the blocks have different arrays");
      if (model->GetCoordShiftAndScaleEnabled())
      {
        const std::vector<double>& shift = model->GetShift();
        const std::vector<double>& factor = model->GetScale();
        Require(shift.size() == 3 && factor.size() == 3, "the points have a shift but no scale");
        filling.Shift = { shift[0], shift[1], shift[2] };
        filling.Factor = { factor[0], factor[1], factor[2] };
      }
      return filling;
    });
}

Contents DrawnBlocks::CellColours()
{
  return this->Gather(&Piece::Triangles, 4, [](Piece& piece) { return *piece.Colours; });
}

Contents DrawnBlocks::CellNormals()
{
  return this->Gather(&Piece::Triangles, 4 * sizeof(float),
    [](Piece& piece)
    {
      vtkDataArray* normals = piece.Real->GetCellData()->GetNormals();
      Require(normals && normals->GetNumberOfComponents() == 3, "the blocks have different arrays");
      return Filling{ Filling::PolygonNormals, piece.Arrays.ReadForPolygons(normals),
        piece.Arrays.Polygons };
    });
}

}

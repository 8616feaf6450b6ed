#include "CellArrays.h"

#include "Arrays.h"

#include <winnow/Transfer.h>

#include <vtkTypeInt32Array.h>

#if WINNOW_VTK_ANY_TYPE_ARRAY
#include <vtkConstantArray.h>
#endif

using winnow::Array;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

Array ViewIds(vtkDataArray* array)
{
  const Array view = ViewArray(array, array->GetNumberOfTuples());
  return view.Type == winnow::ValueType::Int32 ? view : winnow::Convert<Id>(view);
}

/// The size of every cell, if the array stores no offsets; else 0.
Id FixedCellSize([[maybe_unused]] vtkCellArray* cells)
{
#if WINNOW_VTK_FIXED_SIZE_CELLS
  return cells->IsStorageFixedSize() && cells->GetOffset(0) == 0 ? cells->GetCellSize(0) : 0;
#else
  return 0;
#endif
}

}

winnow::IdLists ViewLists(vtkCellArray* cells, Id limit)
{
  if (!cells || cells->GetNumberOfCells() <= 0)
  {
    return winnow::CellSet::OfPoints(limit).Corners;
  }
  const Id size = std::max<Id>(FixedCellSize(cells), 0);
  return { cells->GetNumberOfCells(), size, limit, ViewIds(cells->GetConnectivityArray()),
    size > 0 ? Array{} : ViewIds(cells->GetOffsetsArray()) };
}

vtkSmartPointer<vtkCellArray> AdoptLists(const winnow::IdLists& lists)
{
  auto array = vtkSmartPointer<vtkCellArray>::New();
  if (lists.Count == 0)
  {
    return array;
  }
  // VTK needs one width for both.
  const winnow::ValueType type = lists.Ids.TupleBytes() < Id{ sizeof(Id) }
    ? winnow::IdTypeFor(lists.Ids.Tuples + 1)
    : winnow::ValueType::Int64;
  const auto adopt = [type](const Array& ids) -> vtkSmartPointer<vtkDataArray>
  {
    winnow::Context host(winnow::Location::Host);
    const Array own = DownloadIds(host, ids, type);
    if (type == winnow::ValueType::Int64)
    {
      return AdoptIds(own);
    }
    return Adopt(own, nullptr, vtkNew<vtkTypeInt32Array>());
  };
  // Offsets of a fixed size would cost nothing, but VTK misreads a cell that is then added to them.
  array->SetData(
    adopt(lists.Size > 0 ? winnow::Sequence(lists.Count + 1, lists.Size, type) : lists.Offsets),
    adopt(lists.Ids));
  return array;
}

std::optional<winnow::CellType> ConstantCellType([[maybe_unused]] vtkDataArray* types)
{
#if WINNOW_VTK_ANY_TYPE_ARRAY
  if (auto* constant = vtkConstantArray<unsigned char>::FastDownCast(types))
  {
    return static_cast<winnow::CellType>(constant->GetValue(0));
  }
#endif
  return std::nullopt;
}

}

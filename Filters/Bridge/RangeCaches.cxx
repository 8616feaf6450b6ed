#include "RangeCaches.h"

#include "Block.h"
#include "DataSets.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <unordered_set>

using winnow::Array, winnow::Id, winnow::ValueRanges;

namespace vtkwinnow
{
namespace
{

/// As VTK lays them out. Where VTK's answer is a quirk of its own, they are left empty for it to
/// find: with no values, with huge or infinite ones, and with integer squares that lose digits.
/// So what is here is the finite range too.
struct PlainRanges
{
  PlainRanges(const ValueRanges& ranges, vtkDataArray* array)
  {
    const auto isWithin = [](const ValueRanges::Limits& limits, double most)
    { return -most < limits.Least && limits.Least <= limits.Greatest && limits.Greatest < most; };
    const int type = array->GetDataType();
    const double most = type == VTK_FLOAT ? VTK_FLOAT_MAX : VTK_DOUBLE_MAX;
    for (const ValueRanges::Limits& limits : ranges.OfComponents)
    {
      if (!isWithin(limits, most))
      {
        this->Components.clear();
        break;
      }
      this->Components.insert(this->Components.end(), { limits.Least, limits.Greatest });
    }
    if (isWithin(ranges.OfSquares, type == VTK_FLOAT || type == VTK_DOUBLE ? most : 0x1p53))
    {
      this->Magnitude = { std::sqrt(ranges.OfSquares.Least), std::sqrt(ranges.OfSquares.Greatest) };
    }
  }

  std::vector<double> Components;
  std::vector<double> Magnitude;
};

void CacheInArray(vtkDataArray* array, const PlainRanges& ranges, bool forParaView)
{
  vtkInformation* information = array->GetInformation();
  if (!ranges.Components.empty())
  {
    const vtkNew<vtkInformationVector> components;
    components->SetNumberOfInformationObjects(array->GetNumberOfComponents());
    for (int component = 0; component < array->GetNumberOfComponents(); ++component)
    {
      components->GetInformationObject(component)->Set(
        vtkDataArray::COMPONENT_RANGE(), &ranges.Components[Id{ 2 } * component], 2);
    }
    information->Set(vtkDataArray::PER_COMPONENT(), components);
    information->Set(vtkDataArray::PER_FINITE_COMPONENT(), components);
  }
  if (!ranges.Magnitude.empty())
  {
    information->Set(vtkDataArray::L2_NORM_RANGE(), ranges.Magnitude.data(), 2);
  }
  // Stock filters pass this key on to arrays of other values, so only those who ask get it.
  if (!ranges.Magnitude.empty() && forParaView)
  {
    information->Set(vtkDataArray::L2_NORM_FINITE_RANGE(), ranges.Magnitude.data(), 2);
  }
}

/// These ranges leave out hidden tuples.
void CacheInFields(vtkFieldData* fields, int index, const PlainRanges& ranges)
{
  struct Access : vtkFieldData
  {
    static auto CachesOf(vtkFieldData* of)
    {
      return std::array{ &(of->*&Access::Ranges), &(of->*&Access::FiniteRanges) };
    }
  };
  const vtkMTimeType arrayTime = fields->GetAbstractArray(index)->GetMTime();
  const vtkMTimeType ghostTime = fields->GetGhostArray() ? fields->GetGhostArray()->GetMTime() : 0;
  for (auto* cache : Access::CachesOf(fields))
  {
    auto& [ofMagnitude, ofComponents] = (*cache)[index];
    if (!ranges.Magnitude.empty())
    {
      ofMagnitude = { arrayTime, ghostTime, ranges.Magnitude };
    }
    if (!ranges.Components.empty())
    {
      ofComponents = { arrayTime, ghostTime, ranges.Components };
    }
  }
}

void CacheBounds(vtkPoints* points, const PlainRanges& ranges)
{
  struct Access : vtkPoints
  {
    static void Set(vtkPoints* of, const double* bounds)
    {
      std::copy_n(bounds, 6, of->*&Access::Bounds);
      (of->*&Access::ComputeTime).Modified();
    }
  };
  if (ranges.Components.size() == 6)
  {
    Access::Set(points, ranges.Components.data());
  }
}

class RangeCacher
{
public:
  RangeCacher(Block& block, bool forParaView)
    : Work(block)
    , ForParaView(forParaView)
    , OfInput{ StoredPoints(block.Input) }
  {
    for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL })
    {
      vtkFieldData* fields = block.Input->GetAttributes(association);
      for (int index = 0; forParaView && index < fields->GetNumberOfArrays(); ++index)
      {
        this->OfInput.insert(fields->GetArray(index));
      }
    }
  }

  void OfPoints(vtkPoints* points)
  {
    if (const std::optional<PlainRanges> ranges = this->OfArray(points->GetData()))
    {
      CacheBounds(points, *ranges);
    }
  }

  void OfFields(vtkFieldData* fields)
  {
    vtkUnsignedCharArray* ghosts = fields->GetGhostArray();
    const Array flags = ghosts ? ViewArray(ghosts, ghosts->GetNumberOfTuples()) : Array{};
    for (int index = 0; index < fields->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* array = fields->GetArray(index);
      const bool hasNoCache = ghosts && this->OfInput.count(array) != 0;
      std::optional<PlainRanges> ranges = hasNoCache ? std::nullopt : this->OfArray(array);
      if (ghosts)
      {
        ranges = this->Measure(array, flags, fields->GetGhostsToSkip());
      }
      if (ranges)
      {
        CacheInFields(fields, index, *ranges);
      }
    }
  }

private:
  /// Those of all its tuples, which it keeps unless it is the input's.
  std::optional<PlainRanges> OfArray(vtkDataArray* array)
  {
    const auto found = this->Work.Ranges.find(array);
    std::optional<PlainRanges> ranges =
      found != this->Work.Ranges.end() ? PlainRanges(found->second, array) : this->Measure(array);
    if (ranges && this->OfInput.count(array) == 0)
    {
      CacheInArray(array, *ranges, this->ForParaView);
    }
    return ranges;
  }

  std::optional<PlainRanges> Measure(
    vtkDataArray* array, const Array& ghosts = {}, std::uint8_t skipped = 0) const
  {
    if (!this->ForParaView || !array || !array->HasStandardMemoryLayout() ||
      array->GetDataType() == VTK_BIT || (ghosts && ghosts.Tuples < array->GetNumberOfTuples()))
    {
      return std::nullopt;
    }
    return PlainRanges(
      FindRanges(ViewArray(array, array->GetNumberOfTuples()), ghosts, skipped), array);
  }

  Block& Work;
  bool ForParaView;
  std::unordered_set<vtkDataArray*> OfInput;
};

}

void CacheRanges(Block& block, bool forParaView)
{
  RangeCacher cacher(block, forParaView);
  const auto pointsOf = [](vtkDataSet* data)
  { return StoredPoints(data) ? vtkPointSet::SafeDownCast(data)->GetPoints() : nullptr; };
  if (vtkPoints* points = pointsOf(block.Output); points && points != pointsOf(block.Input))
  {
    cacher.OfPoints(points);
  }
  cacher.OfFields(block.Output->GetAttributes(vtkDataObject::POINT));
  cacher.OfFields(block.Output->GetAttributes(vtkDataObject::CELL));
  if (block.UsesAllPoints)
  {
    CacheCellBounds(vtkPolyData::SafeDownCast(block.Output));
  }
}

void CacheCellBounds(vtkPolyData* poly)
{
  struct Access : vtkPolyData
  {
    static void Set(vtkPolyData* of)
    {
      of->GetPoints()->GetBounds(of->*&Access::CellsBounds);
      (of->*&Access::CellsBoundsTime).Modified();
    }
  };
  struct PointsAccess : vtkPoints
  {
    static bool HasBounds(vtkPoints* of)
    {
      return of->GetMTime() < of->*&PointsAccess::ComputeTime;
    }
  };
  if (poly && poly->GetNumberOfCells() > 0 && PointsAccess::HasBounds(poly->GetPoints()))
  {
    Access::Set(poly);
  }
}

}

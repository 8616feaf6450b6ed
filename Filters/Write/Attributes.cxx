// BlockWriter's part for point and cell data.
#include "../Bridge/DeviceValues.h"
#include "../Bridge/Roles.h"
#include "BlockWriter.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Merge.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

using winnow::Array, winnow::GatherMap, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Only the tuples that the host map takes come down.
Array CarryDown(winnow::Context& context, const Array& values, GatherMap map, bool keep)
{
  map = map.Flags ? Compact(context, Upload(context, map.Flags), map.SourceCount) : map;
  map.Ids = Upload(context, map.Ids);
  return Download(context, Gather(context, values, map), keep);
}

}

Array Carry(const Array& values, const GatherMap& map, const winnow::IdLists* groups,
  const Array& weights, const Array& gathered)
{
  if (groups && !map.IsIdentity())
  {
    winnow::Context host(winnow::Location::Host);
    return winnow::Average(Upload(host, values), *groups, weights);
  }
  return gathered ? gathered : GatherOnHost(values, map);
}

vtkSmartPointer<vtkAbstractArray> CarryOneByOne(vtkAbstractArray* like,
  const std::vector<vtkAbstractArray*>& parts, const winnow::Partition& tuples,
  const GatherMap& map)
{
  for (Id part = 0; part < tuples.Count(); ++part)
  {
    if (parts[part])
    {
      RequireTuples(parts[part], tuples.ItemsOf(part).Size());
    }
  }
  auto output = vtk::TakeSmartPointer(like->NewInstance());
  output->SetNumberOfComponents(like->GetNumberOfComponents());
  output->SetNumberOfTuples(map.Count);
  if (auto* bits = vtkDataArray::SafeDownCast(output))
  {
    bits->Fill(0);
  }
  winnow::Context host(winnow::Location::Host);
  const Array ids = SourceIds(host, map);
  for (Id tuple = 0; tuple < ids.Tuples; ++tuple)
  {
    if (const Id part = tuples.PartOf(ids.IdAt(tuple)); parts[part])
    {
      output->SetTuple(tuple, ids.IdAt(tuple) - tuples.ItemsOf(part).Begin, parts[part]);
    }
  }
  return output;
}

BlockWriter::BlockWriter(Block& block)
  : Work(block)
  , Stage(block.Context, "gather arrays", 0.8)
  , Stopwatch(block.Context.GetTransferTimes().Download)
{
}

vtkSmartPointer<vtkAbstractArray> BlockWriter::CarryArray(vtkAbstractArray* array,
  const GatherMap& map, const winnow::IdLists* groups, const Array& weights, const Array& gathered)
{
  Block& block = this->Work;
  RequireTuples(array, map.SourceCount);
  auto* numbers = vtkDataArray::SafeDownCast(array);
  vtkSmartPointer<vtkAbstractArray> output = array;
  if (!map.IsIdentity() || !this->Shares)
  {
    const bool gathers = numbers && (!groups || map.IsIdentity());
    if (const Array onDevice =
          gathers ? ViewOnDevice(block.Context, numbers, map.SourceCount) : Array{})
    {
      const Array values =
        gathered ? gathered : CarryDown(block.Context, onDevice, map, block.CachesOutput());
      const vtkSmartPointer<vtkDataArray> carried = Adopt(values, nullptr, numbers);
      LabelAs(array, carried);
      block.Keep(carried, values.Entry);
      return carried;
    }
    if (numbers && numbers->GetDataType() != VTK_BIT)
    {
      const Array& values = block.View(numbers, map.SourceCount);
      output = Adopt(Carry(values, map, groups, weights, gathered), nullptr, numbers);
    }
    else
    {
      winnow::Partition tuples;
      tuples.Append(map.SourceCount);
      output = CarryOneByOne(array, { array }, tuples, map);
    }
    LabelAs(array, output);
  }
  if (numbers && (!groups || map.IsIdentity()))
  {
    block.Trace(vtkDataArray::SafeDownCast(output), numbers, map);
  }
  return output;
}

void BlockWriter::CarryArrays(
  int association, const GatherMap& map, const winnow::IdLists* groups, const Array& weights)
{
  vtkDataSetAttributes* input = this->Work.Input->GetAttributes(association);
  vtkDataSetAttributes* output = this->Work.Output->GetAttributes(association);
  for (int index = 0; index < input->GetNumberOfArrays(); ++index)
  {
    this->Work.Context.Progress(0.8 + 0.2 * index / input->GetNumberOfArrays());
    vtkAbstractArray* array = input->GetAbstractArray(index);
    const Roles roles = RolesOf(input, index);
    const bool averages = groups && !IsIdsOrFlags(array, roles);
    AppendWithRoles(
      output, this->CarryArray(array, map, averages ? groups : nullptr, weights), roles);
  }
}

const std::vector<winnow::BlendMap>& BlendMaps::OnHost()
{
  if (this->Downloaded.empty())
  {
    winnow::Cut cut;
    cut.Blends = this->Made;
    this->Downloaded = Download(this->Where, std::move(cut)).Blends;
  }
  return this->Downloaded;
}

Array BlockWriter::BlendArray(vtkDataArray* array, BlendMaps& maps)
{
  Block& block = this->Work;
  winnow::Context& context = block.Context;
  const winnow::BlendMap& first = maps.Made.front();
  const Id tuples = first.Kept.SourceCount;
  if (first.Weights.Where != winnow::Location::Host)
  {
    Array onDevice = ViewOnDevice(context, array, tuples);
    // The array that was cut by is there too, and its result is smaller than the maps.
    const Id bytes = Id{ sizeof(double) } * array->GetNumberOfComponents() *
      (first.Count() + maps.Made.back().Count());
    if (!onDevice && context.Affordable(bytes) == bytes)
    {
      onDevice = FindCopy(context, block.Read(array, tuples));
    }
    if (onDevice)
    {
      return Download(context, Blend(context, onDevice, maps.Made), block.CachesOutput());
    }
  }
  return Blend(this->Host, block.View(array, tuples), maps.OnHost());
}

void BlockWriter::BlendArrays(BlendMaps& maps)
{
  vtkDataSetAttributes* input = this->Work.Input->GetAttributes(vtkDataObject::POINT);
  std::optional<GatherMap> nearest;
  for (int index = 0; index < input->GetNumberOfArrays(); ++index)
  {
    this->Work.Context.Progress(0.8 + 0.2 * index / input->GetNumberOfArrays());
    vtkAbstractArray* array = input->GetAbstractArray(index);
    auto* numbers = vtkDataArray::SafeDownCast(array);
    const Roles roles = RolesOf(input, index);
    vtkSmartPointer<vtkAbstractArray> output;
    if (numbers && numbers->GetDataType() != VTK_BIT && !IsIdsOrFlags(array, roles))
    {
      const Array values = this->BlendArray(numbers, maps);
      const vtkSmartPointer<vtkDataArray> blended = Adopt(values, nullptr, numbers);
      this->Work.Keep(blended, values.Entry);
      output = blended;
      LabelAs(array, output);
    }
    else
    {
      nearest = nearest ? *nearest : NearestOf(maps.OnHost());
      output = this->CarryArray(array, *nearest, nullptr, {});
    }
    // A new point has the id of an old one, so two of one id are no longer the same point.
    AppendWithRoles(this->Work.Output->GetAttributes(vtkDataObject::POINT), output,
      roles & ~(1U << vtkDataSetAttributes::GLOBALIDS));
  }
}

void BlockWriter::AddOriginalIds(int association, const GatherMap& map, const char* name)
{
  const char* usual =
    association == vtkDataObject::POINT ? "vtkOriginalPointIds" : "vtkOriginalCellIds";
  this->Work.Output->GetAttributes(association)
    ->AddArray(AdoptIds(winnow::SourceIds(this->Host, map), name ? name : usual));
}

void BlockWriter::AddArray(int association, const char* name, const Array& values)
{
  if (values)
  {
    this->Work.Output->GetAttributes(association)->AddArray(Adopt(values, name));
  }
}

}

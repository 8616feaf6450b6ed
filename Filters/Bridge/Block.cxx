#include "Block.h"

#include "DataSetCache.h"
#include "DeviceValues.h"

#include <winnow/Transfer.h>
#include <winnow/operations/Threshold.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

using winnow::Array;
using winnow::Id;

namespace vtkwinnow
{

Block Block::OnItsOwn(winnow::Context& context, vtkDataObject* data)
{
  return { context, data, vtkDataSet::SafeDownCast(data), nullptr,
    std::make_shared<DataSetCache>(winnow::CacheEntry::OneRun), nullptr, {} };
}

void Block::ReplaceInput(vtkDataSet* input, std::shared_ptr<DataSetCache> cache)
{
  this->Data = this->Input = input;
  this->Cache =
    cache ? std::move(cache) : std::make_shared<DataSetCache>(winnow::CacheEntry::OneRun);
}

const Array& Block::View(vtkDataArray* array, Id tuples)
{
  Array& view = this->Views[array];
  if (!view || view.Tuples != tuples)
  {
    view = ViewArray(array, tuples);
  }
  return view;
}

Array Block::Read(vtkDataArray* array, Id tuples, int component)
{
  const Array& view = this->View(array, tuples);
  const int part = view.Components == 1 || component < 0 ? WholeArray : component;
  Array column = part == WholeArray ? view : view.Component(part);
  column.Entry = this->Cache->EntryOf(array, part);
  return column;
}

Array Block::ReadInPlace(vtkDataArray* array, Id tuples, int component)
{
  const Array view = ViewOnDevice(this->Context, array, tuples);
  if (!view)
  {
    return this->Read(array, tuples, component);
  }
  return component < 0 ? view : view.Component(component);
}

void Block::Trace(vtkDataArray* output, vtkDataArray* input, const winnow::GatherMap& map) const
{
  // A device array is no source, since its writer does not tell when it writes.
  if (this->CachesOutput() && !DeviceValues::Of(input))
  {
    this->OutputCache->SetSource(output, *this->Cache, input, map);
  }
}

void Block::Keep(vtkDataArray* output, const std::shared_ptr<winnow::CacheEntry>& entry) const
{
  if (this->CachesOutput())
  {
    this->OutputCache->SetEntry(output, entry);
  }
}

Array Block::ReadGhosts(int association)
{
  vtkDataSetAttributes* attributes = this->Data->GetAttributes(association);
  vtkDataArray* ghosts =
    attributes ? attributes->GetArray(vtkDataSetAttributes::GhostArrayName()) : nullptr;
  if (!ghosts)
  {
    return {};
  }
  if (ghosts->GetNumberOfComponents() != 1)
  {
    throw winnow::InvalidInput(Describe(ghosts) + " must have one component to hold ghost flags");
  }
  const Array& stored = this->View(ghosts, this->Data->GetNumberOfElements(association));
  if (stored.Type == winnow::ValueType::UInt8)
  {
    return this->Read(ghosts, stored.Tuples);
  }
  Array bytes = winnow::Convert<std::uint8_t>(stored);
  bytes.Entry = this->Cache->EntryOf(ghosts, AsBytes);
  return bytes;
}

Array Block::GhostsThatHide(int association, const Array& shown, winnow::CacheEntry::Lifetime lasts)
{
  const Id count = this->Data->GetNumberOfElements(association);
  const Array before = this->ReadGhosts(association);
  const std::uint8_t hidden = association == vtkDataObject::CELL
    ? std::uint8_t{ vtkDataSetAttributes::HIDDENCELL }
    : winnow::HiddenPoint;
  winnow::Context host(winnow::Location::Host);
  Array ghosts = FlagsToGhosts(host, shown, count, before, hidden);

  // The device makes its copy far sooner than it could be uploaded.
  winnow::Context& context = this->Context;
  const Id bytes = ghosts.Bytes() + before.Bytes();
  if (const Array onDevice = FindCopy(context, shown);
    onDevice && context.Affordable(bytes) == bytes)
  {
    ghosts.Entry = std::make_shared<winnow::CacheEntry>(lasts);
    StoreCopy(
      context, ghosts, FlagsToGhosts(context, onDevice, count, Upload(context, before), hidden));
  }
  return ghosts;
}

}

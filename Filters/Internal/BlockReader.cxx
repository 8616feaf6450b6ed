#include "BlockReader.h"

#include "Arrays.h"

#include <winnow/Errors.h>

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>

using winnow::ArrayView;
using winnow::Id;

namespace vtkwinnow
{
namespace
{

ArrayView Narrowed(ArrayView view, int component)
{
  if (component != WholeArray)
  {
    view.Columns = { view.Columns[component] };
  }
  return view;
}

/// Gives the view its home and, if that is empty, the chain of arrays that it was gathered from.
ArrayView Located(ArrayView view, const std::shared_ptr<Record>& record, int component)
{
  const auto [home, from] = Locate(record, component);
  view.Home = home;
  if (auto* source = vtkDataArray::SafeDownCast(from.Object))
  {
    ArrayView origin = Narrowed(ViewArray(source, from.SourceTuples), component);
    if (!origin.Owner)
    {
      origin.Owner = std::make_shared<vtkSmartPointer<vtkObject>>(from.Object);
    }
    view.Origin = std::make_shared<winnow::ArrayOrigin>(
      winnow::ArrayOrigin{ Located(std::move(origin), from.Source, component), from.Selected });
  }
  return view;
}

}

BlockReader::BlockReader(vtkDataObject* block, Keeping keeping)
  : Block(block)
  , Keep(keeping)
{
  if (keeping.Wanted)
  {
    this->Keep.InputChanged = std::max(keeping.InputChanged, block->GetMTime());
  }
}

vtkDataSet* BlockReader::GetDataSet() const
{
  return vtkDataSet::SafeDownCast(this->Block);
}

const ArrayView& BlockReader::HostView(vtkDataArray* array, Id tuples)
{
  ArrayView& view = this->HostViews[array];
  if (view.Columns.empty() || view.Tuples != tuples)
  {
    view = ViewArray(array, tuples);
  }
  return view;
}

ArrayView BlockReader::View(vtkDataArray* array, Id tuples, int component)
{
  const int part = array->GetNumberOfComponents() == 1 ? WholeArray : component;
  ArrayView view = Narrowed(this->HostView(array, tuples), part);
  if (this->Keep.Wanted)
  {
    return Located(std::move(view), this->RecordOf(array), part);
  }
  view.Home = this->HomeOf(array, static_cast<Part>(part));
  return view;
}

std::optional<ArrayView> BlockReader::ViewGhosts(vtkFieldData* fields, Id tuples)
{
  vtkDataArray* ghosts = fields->GetArray(vtkDataSetAttributes::GhostArrayName());
  if (!ghosts)
  {
    return std::nullopt;
  }
  if (ghosts->GetNumberOfComponents() != 1)
  {
    throw winnow::InvalidInput(Describe(ghosts) + " must have one component to hold ghost flags");
  }
  if (const ArrayView& stored = this->HostView(ghosts, tuples);
    stored.Type != winnow::ValueType::UInt8)
  {
    ArrayView bytes = OwningView(Convert<std::uint8_t>(stored));
    bytes.Home = this->HomeOf(ghosts, AsBytes);
    return bytes;
  }
  return this->View(ghosts, tuples);
}

std::shared_ptr<winnow::Residence> BlockReader::HomeOf(
  vtkObject* key, Part part, vtkMTimeType changed)
{
  if (this->Keep.Wanted)
  {
    return Locate(this->RecordOf(key, changed), part).Home;
  }
  auto& home = this->RunHomes[{ key, part }];
  if (!home)
  {
    home = std::make_shared<winnow::Residence>(winnow::Residence::Term::OneRun);
  }
  return home;
}

void BlockReader::NoteDerived(
  vtkObject* output, vtkObject* input, Id tuples, std::shared_ptr<winnow::Residence> selected)
{
  if (this->Keep.Wanted)
  {
    this->Notes.push_back({ output, this->RecordOf(input), tuples, std::move(selected), nullptr });
  }
}

void BlockReader::NoteCells(vtkObject* key, std::shared_ptr<winnow::Residence> home)
{
  if (home)
  {
    this->Notes.push_back({ key, nullptr, 0, nullptr, std::move(home) });
  }
}

std::shared_ptr<Record> BlockReader::RecordOf(vtkObject* object, vtkMTimeType changed) const
{
  return FindRecord({ object, this->Block,
    std::max({ changed, this->Keep.InputChanged, object->GetMTime() }), this->Keep.FromWinnow });
}

}

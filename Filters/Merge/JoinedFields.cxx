#include "JoinedFields.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/MissingArray.h"
#include "../Write/BlockWriter.h"
#include "Fillers.h"
#include "Signature.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <cstring>
#include <limits>
#include <map>

using winnow::Array, winnow::Id, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

using Attributes = vtkDataSetAttributes;
/// The roles of the arrays that give curved cells their shape.
constexpr Roles Shaping = 1U << Attributes::RATIONALWEIGHTS | 1U << Attributes::HIGHERORDERDEGREES;
/// Those that do no harm where a filler stands.
constexpr Roles Lasting =
  Shaping | 1U << Attributes::SCALARS | 1U << Attributes::VECTORS | 1U << Attributes::TENSORS;

/// In the order of their first use.
struct Catalogue
{
  std::size_t Add(const std::string& key, const Signature& signature)
  {
    const auto [place, isNew] = this->Places.try_emplace(key, this->Keys.size());
    if (isNew)
    {
      this->Keys.push_back(key);
      this->Signatures.emplace_back();
    }
    this->Signatures[place->second].Add(signature);
    return place->second;
  }

  std::map<std::string, std::size_t> Places;
  std::vector<std::string> Keys;
  std::vector<Signature> Signatures;
};

/// A key is a name after this mark or, for an array without one, its number among those.
constexpr char NameMark = '=';

bool IsGhostArray(vtkAbstractArray* array)
{
  return array->GetName() &&
    std::strcmp(array->GetName(), vtkDataSetAttributes::GhostArrayName()) == 0;
}

vtkSmartPointer<vtkAbstractArray> NewLike(const std::string& key, int type, int components)
{
  auto like = vtk::TakeSmartPointer(
    vtkAbstractArray::CreateArray(type == Signature::Clash ? VTK_VARIANT : type));
  like->SetName(key.front() == NameMark ? key.c_str() + 1 : nullptr);
  like->SetNumberOfComponents(components);
  return like;
}

double FillerOf(const JoinedField& field)
{
  if (!field.IsPartial())
  {
    return (field.Has & Shaping) != 0 ? 1 : 0;
  }
  return field.CanBeAveraged ? std::numeric_limits<double>::quiet_NaN() : -1;
}

/// It takes the memory of one tuple.
Array Repeat(double value, ValueType type, Id tuples, int components)
{
  const std::vector<double> tuple(components, value);
  Array repeated = Cast(Array::Of(tuple.data(), 1, components), type);
  repeated.Tuples = tuples;
  repeated.Stride = 0;
  return repeated;
}

/// Gives it its type, or else returns what is wrong. Collective.
const char* ChooseType(const winnow::Ranks& ranks, const std::string& key,
  const Signature& signature, const winnow::Partition& tuples, JoinedField& field)
{
  if (signature.Type == Signature::Clash)
  {
    return "the blocks differ in its components, or in holding text";
  }
  const auto holdsOwn = [&](ValueType type)
  {
    bool holds = true;
    for (Id part = 0; holds && part < static_cast<Id>(field.Parts.size()); ++part)
    {
      auto* numbers = vtkDataArray::SafeDownCast(field.Parts[part]);
      holds = !numbers || Holds(type, ViewArray(numbers, tuples.ItemsOf(part).Size()));
    }
    return holds;
  };
  const std::optional<int> type = signature.ExactType(ranks, field.Filler, holdsOwn);
  if (!type)
  {
    return field.Filler == 0 ? "no one type holds all its values exactly"
                             : "some blocks lack it, and a double cannot hold its values exactly";
  }
  field.Like = NewLike(key, *type, signature.Components);
  return nullptr;
}

/// Ghost flags merge by a rule of their own.
bool HasGapsInData(const JoinedField& field)
{
  return field.HasGaps && !IsGhostArray(field.Like);
}

}

bool JoinedField::IsNamed(const char* name) const
{
  return this->Like->GetName() && std::strcmp(this->Like->GetName(), name) == 0;
}

bool JoinedField::IsPartial() const
{
  return HasGapsInData(*this) && (this->Has & Shaping) == 0;
}

bool JoinedField::IsBlockOfNumbers() const
{
  return this->Like->IsNumeric() && this->Like->GetDataType() != VTK_BIT;
}

JoinedFields::JoinedFields(
  const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data, int association, Gaps gaps)
{
  Catalogue own;
  const JoinedField lacking{ nullptr, 0, std::vector<vtkAbstractArray*>(data.size()),
    std::vector<int>(data.size(), -1) };
  std::vector<JoinedField> held;
  Id filled = 0;
  for (std::size_t part = 0; part < data.size(); ++part)
  {
    const Id tuples = data[part]->GetNumberOfElements(association);
    this->Tuples.Append(tuples);
    filled += tuples > 0;
    vtkDataSetAttributes* attributes = data[part]->GetAttributes(association);
    for (int index = 0, unnamed = 0; tuples > 0 && index < attributes->GetNumberOfArrays(); ++index)
    {
      vtkAbstractArray* array = attributes->GetAbstractArray(index);
      const bool isFlags = IsGhostArray(array) && array->IsNumeric();
      const std::size_t place = own.Add(
        array->GetName() ? NameMark + std::string(array->GetName()) : std::to_string(unnamed++),
        Signature::Of(isFlags ? VTK_UNSIGNED_CHAR : array->GetDataType(),
          array->GetNumberOfComponents(), RolesOf(attributes, index), IsFilled(array)));
      held.resize(own.Keys.size(), lacking);
      held[place].Parts[part] = array;
      held[place].Places[part] = index;
    }
  }

  filled = ranks.Total(filled);
  const std::vector<std::string> keys = ranks.GatherText(own.Keys);
  const std::vector<Signature> signatures = ranks.Gather(own.Signatures);
  Catalogue all;
  for (std::size_t index = 0; index < keys.size(); ++index)
  {
    all.Add(keys[index], signatures[index]);
  }
  for (const std::string& key : all.Keys)
  {
    const Signature& signature = all.Signatures[all.Places[key]];
    const auto place = own.Places.find(key);
    JoinedField field = place != own.Places.end() ? held[place->second] : lacking;
    field.Like = NewLike(key, signature.Type, signature.Components);
    field.Has = signature.Has;
    field.HasGaps = signature.Holders < filled;
    field.WasFilled = signature.WasFilled;
    field.CanBeAveraged = !IsIdsOrFlags(field.Like, field.Has);
    if (field.IsPartial() && gaps == Gaps::Removed)
    {
      continue;
    }
    if (field.HasGaps && gaps != Gaps::Left)
    {
      field.Filler = FillerOf(field);
    }
    if ((field.HasGaps || field.WasFilled) && gaps != Gaps::Left)
    {
      field.Has &= Lasting;
    }
    const std::string name = Describe(field.Like) +
      (association == vtkDataObject::POINT ? " of the points" : " of the cells");
    if (const char* cause = ChooseType(ranks, key, signature, this->Tuples, field))
    {
      this->LeftOut.push_back(name + " (" + cause + ")");
      continue;
    }
    if (field.IsPartial())
    {
      this->Partial.push_back(name);
    }
    this->Fields.push_back(std::move(field));
  }
}

const JoinedField* JoinedFields::Find(const char* name) const
{
  const auto found = std::find_if(this->Fields.begin(), this->Fields.end(),
    [name](const JoinedField& field) { return field.IsNamed(name); });
  return found != this->Fields.end() ? &*found : nullptr;
}

winnow::Array JoinedFields::View(const JoinedField* field) const
{
  if (!field || !field->Like->IsNumeric())
  {
    return {};
  }
  const Array like = ViewArray(vtkDataArray::SafeDownCast(field->Like), 0);
  std::vector<Array> views;
  for (Id part = 0; part < static_cast<Id>(field->Parts.size()); ++part)
  {
    const Id tuples = this->Tuples.ItemsOf(part).Size();
    Array view = field->Fillers.empty() ? Array{} : field->Fillers[part];
    if (auto* numbers = vtkDataArray::SafeDownCast(field->Parts[part]))
    {
      view = ViewArray(numbers, tuples);
      view = IsGhostArray(numbers) ? winnow::Convert<std::uint8_t>(view) : view;
    }
    view = view ? view : Repeat(field->Filler, like.Type, tuples, like.Components);
    views.push_back(view.Type == like.Type ? view : Cast(view, like.Type));
  }
  return Join(std::move(views), like.Type, like.Components);
}

winnow::Array JoinedFields::ViewHeld(const JoinedField& field) const
{
  std::vector<Array> held;
  for (vtkAbstractArray* part : field.Parts)
  {
    const Id tuples = this->Tuples.ItemsOf(static_cast<Id>(held.size())).Size();
    held.push_back(IsFilled(part) ? FindValues(part, tuples, !field.CanBeAveraged)
                                  : Repeat(part ? 1 : 0, ValueType::UInt8, tuples, 1));
  }
  return Join(std::move(held), ValueType::UInt8, 1);
}

winnow::Array JoinedFields::ViewGhosts() const
{
  const JoinedField* ghosts = this->Find(vtkDataSetAttributes::GhostArrayName());
  if (ghosts && ghosts->Like->GetNumberOfComponents() != 1)
  {
    throw winnow::InvalidInput(
      Describe(ghosts->Like) + " must have one component to hold ghost flags");
  }
  return this->View(ghosts);
}

const JoinedField* JoinedFields::RequireWhole(const std::string& name) const
{
  const JoinedField* field = this->Find(name.c_str());
  if ((!field && !(this->Fields.empty() && this->Tuples.Total() == 0)) ||
    (field && (field->HasGaps || !field->Like->IsNumeric())))
  {
    throw MissingArray("to merge across blocks or ranks, all must have the point array '" + name +
      "', with numbers that one type holds, in the same components");
  }
  return field;
}

bool JoinedFields::NeedsGroups() const
{
  return std::any_of(this->Fields.begin(), this->Fields.end(),
    [](const JoinedField& field) { return HasGapsInData(field) || field.WasFilled; });
}

void JoinedFields::CarryTo(Block& block, int association, const winnow::GatherMap& map,
  const winnow::IdLists* groups, bool averages, const Array& weights) const
{
  // Many arrays are in the same blocks.
  std::map<std::vector<bool>, winnow::Holders> known;
  double done = 0;
  for (const JoinedField& field : this->Fields)
  {
    block.Context.Progress(0.8 + 0.2 * done++ / static_cast<double>(this->Fields.size()));
    const winnow::GatherMap* firsts = &map;
    const winnow::IdLists* members = groups;
    if (groups && (HasGapsInData(field) || field.WasFilled) && !map.IsIdentity())
    {
      // The blocks do not tell where earlier fillers are.
      const auto [place, isNew] = known.try_emplace(field.WasFilled
          ? std::vector<bool>()
          : std::vector<bool>(field.Parts.begin(), field.Parts.end()));
      if (isNew || field.WasFilled)
      {
        place->second = FindHolders(map, *groups, this->ViewHeld(field));
      }
      firsts = &place->second.Firsts;
      members = &place->second.Groups;
    }
    vtkSmartPointer<vtkAbstractArray> output;
    if (field.IsBlockOfNumbers())
    {
      members = averages && field.CanBeAveraged ? members : nullptr;
      output = Adopt(Carry(this->View(&field), *firsts, members, weights), nullptr,
        vtkDataArray::SafeDownCast(field.Like));
    }
    else
    {
      output = CarryOneByOne(field.Like, field.Parts, this->Tuples, *firsts);
    }
    const auto holder = std::find_if(
      field.Parts.begin(), field.Parts.end(), [](vtkAbstractArray* part) { return part; });
    LabelAs(holder != field.Parts.end() ? *holder : field.Like.Get(), output);
    if (field.IsPartial() || field.WasFilled)
    {
      MarkAsFilled(output);
    }
    AppendWithRoles(block.Output->GetAttributes(association), output, field.Has);
  }
}

}

#include "JoinedFields.h"

#include "Arrays.h"
#include "MissingArray.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <cstring>
#include <functional>
#include <map>

using winnow::Array, winnow::Id, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

/// What the holders of one name, or some of them, agree on.
struct Signature
{
  static constexpr int Clash = -1;

  void Add(const Signature& other)
  {
    if (this->Holders == 0)
    {
      *this = other;
      return;
    }
    this->Type = this->Components == other.Components ? Widest(this->Type, other.Type) : Clash;
    this->Has |= other.Has;
    this->Holders += other.Holders;
  }

  int Type = Clash;
  int Components = 0;
  Roles Has = 0;
  int Holders = 0;

private:
  static int Widest(int first, int second)
  {
    const auto isNumber = [](int type)
    { return type != Clash && type != VTK_STRING && type != VTK_VARIANT; };
    if (first == second || !isNumber(first) || !isNumber(second))
    {
      return first == second ? first : Clash;
    }
    const auto valueTypeOf = [](int type)
    { return ViewArray(vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type)), 0).Type; };
    const ValueType widest = Promote(valueTypeOf(first), valueTypeOf(second));
    for (const int type : { first, second })
    {
      if (valueTypeOf(type) == widest && type != VTK_BIT)
      {
        return type;
      }
    }
    return Adopt(Array::Allocate(widest, 0))->GetDataType();
  }
};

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

vtkSmartPointer<vtkAbstractArray> NewLike(const std::string& key, const Signature& signature)
{
  auto like = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(
    signature.Type == Signature::Clash ? VTK_VARIANT : signature.Type));
  like->SetName(key.front() == NameMark ? key.c_str() + 1 : nullptr);
  like->SetNumberOfComponents(signature.Components);
  return like;
}

}

bool JoinedField::IsNamed(const char* name) const
{
  return this->Like->GetName() && std::strcmp(this->Like->GetName(), name) == 0;
}

bool JoinedField::IsPartial() const
{
  return this->HasGaps && !IsGhostArray(this->Like);
}

bool JoinedField::IsBlockOfNumbers() const
{
  return this->Like->IsNumeric() && this->Like->GetDataType() != VTK_BIT;
}

JoinedFields::JoinedFields(
  const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data, int association)
{
  Catalogue own;
  std::vector<std::vector<vtkAbstractArray*>> parts;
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
        { isFlags ? VTK_UNSIGNED_CHAR : array->GetDataType(), array->GetNumberOfComponents(),
          RolesOf(attributes, index), 1 });
      parts.resize(own.Keys.size());
      parts[place].resize(data.size());
      parts[place][part] = array;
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
    if (signature.Type == Signature::Clash)
    {
      this->LeftOut.push_back(NewLike(key, signature));
      continue;
    }
    const auto place = own.Places.find(key);
    JoinedField field{ NewLike(key, signature), signature.Has,
      place != own.Places.end() ? parts[place->second] : decltype(field.Parts)(data.size()),
      signature.Holders < filled };
    // The zeros in the gaps are no ids.
    field.Has &= field.HasGaps ? ~(1U << vtkDataSetAttributes::GLOBALIDS) : ~0U;
    this->Fields.push_back(std::move(field));
  }
}

void JoinedFields::RemovePartial()
{
  this->Fields.erase(
    std::remove_if(this->Fields.begin(), this->Fields.end(), std::mem_fn(&JoinedField::IsPartial)),
    this->Fields.end());
}

const JoinedField* JoinedFields::Find(const char* name) const
{
  const auto found = std::find_if(this->Fields.begin(), this->Fields.end(),
    [name](const JoinedField& field) { return field.IsNamed(name); });
  return found != this->Fields.end() ? &*found : nullptr;
}

winnow::JoinedArray JoinedFields::View(const JoinedField* field) const
{
  if (!field || !field->Like->IsNumeric())
  {
    return {};
  }
  const Array like = ViewArray(vtkDataArray::SafeDownCast(field->Like), 0);
  std::vector<Array> views;
  for (vtkAbstractArray* part : field->Parts)
  {
    const Id tuples = this->Tuples.ItemsOf(static_cast<Id>(views.size())).Size();
    const Array view = part ? ViewArray(vtkDataArray::SafeDownCast(part), tuples)
                            : winnow::Blank(like.Type, tuples, like.Components);
    views.push_back(part && IsGhostArray(part) ? winnow::Convert<std::uint8_t>(view) : view);
  }
  return { std::move(views), like.Type, like.Components };
}

winnow::JoinedArray JoinedFields::ViewGhosts() const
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
      "', with numbers in the same components");
  }
  return field;
}

}

#include "Seams.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/DataSets.h"

#include <vtkDataSet.h>
#include <vtkPointData.h>
#include <vtkVariant.h>

using winnow::Array, winnow::Id, winnow::JoinedArray;

namespace vtkwinnow
{
namespace
{

constexpr const char* GlobalIdsName = "GlobalPointIds";

/// Calls visit(index in `points`, the array that holds the point, its tuple there).
template <typename Visit>
void ForEachHeld(const std::vector<Id>& points, const winnow::Partition& tuples,
  const std::vector<vtkAbstractArray*>& parts, const Array& wanted, const Visit& visit)
{
  for (Id index = 0; index < static_cast<Id>(points.size()); ++index)
  {
    const Id part = tuples.PartOf(points[index]);
    if (parts[part] && (!wanted || wanted.Get<std::uint8_t>(index) != 0))
    {
      visit(index, parts[part], points[index] - tuples.ItemsOf(part).Begin);
    }
  }
}

void CopyTuple(vtkDataArray* source, Id from, vtkAbstractArray* array, Id to)
{
  if (array->GetDataType() == source->GetDataType())
  {
    array->SetTuple(to, from, source);
    return;
  }
  for (int component = 0, width = array->GetNumberOfComponents(); component < width; ++component)
  {
    array->SetVariantValue(
      to * width + component, source->GetVariantValue(from * width + component));
  }
}

}

void SeamWriter::ShareNumbers(const std::vector<vtkAbstractArray*>& parts,
  const JoinedArray& values, const JoinedArray& weights, const Array& wanted) const
{
  const auto store = [&](const std::vector<Id>& points, const Array& tuples, const Array& mask)
  {
    ForEachHeld(points, this->PointData.Tuples, parts, mask,
      [source = Adopt(tuples)](Id index, vtkAbstractArray* array, Id tuple)
      { CopyTuple(source, index, array, tuple); });
  };
  const Array atOwners = this->Seams.AtOwners(values, weights);
  if (weights)
  {
    store(this->Seams.Owners, atOwners, {});
  }
  store(this->Seams.Copies(), this->Seams.ToOwners.Reply(atOwners), wanted);
  for (vtkAbstractArray* part : parts)
  {
    part ? part->Modified() : void();
  }
}

void SeamWriter::ShareText(const JoinedField& field, const Array& wanted) const
{
  const int width = field.Like->GetNumberOfComponents();
  std::vector<std::string> texts(this->Seams.Owners.size() * width);
  ForEachHeld(this->Seams.Owners, this->PointData.Tuples, field.Parts, {},
    [&](Id index, vtkAbstractArray* array, Id tuple)
    {
      for (int component = 0; component < width; ++component)
      {
        texts[index * width + component] =
          array->GetVariantValue(tuple * width + component).ToString();
      }
    });
  texts = this->Seams.ToOwners.Reply(texts, width);
  ForEachHeld(this->Seams.Copies(), this->PointData.Tuples, field.Parts, wanted,
    [&](Id index, vtkAbstractArray* array, Id tuple)
    {
      for (int component = 0; component < width; ++component)
      {
        // A variant that agrees keeps its type.
        if (const std::string& text = texts[index * width + component];
          array->GetVariantValue(tuple * width + component).ToString() != text)
        {
          array->SetVariantValue(tuple * width + component, vtkVariant(text));
        }
      }
    });
}

void SeamWriter::SharePositions(const JoinedArray& points, const JoinedArray& weights) const
{
  std::vector<vtkAbstractArray*> parts(this->Pieces.size());
  std::transform(this->Pieces.begin(), this->Pieces.end(), parts.begin(), StoredPoints);
  this->ShareNumbers(parts, points, weights);
}

void SeamWriter::SharePointData(const JoinedArray& weights) const
{
  for (const JoinedField& field : this->PointData.Fields)
  {
    if (field.IsNamed(vtkDataSetAttributes::GhostArrayName()) || field.IsNamed(GlobalIdsName))
    {
      continue;
    }
    Array ownerHasIt;
    if (field.HasGaps)
    {
      std::vector<std::uint8_t> has(this->Seams.Owners.size());
      ForEachHeld(this->Seams.Owners, this->PointData.Tuples, field.Parts, {},
        [&has](Id index, vtkAbstractArray*, Id) { has[index] = 1; });
      ownerHasIt = this->Seams.ToOwners.Reply(winnow::ArrayOf(has));
    }
    const bool averages =
      field.IsBlockOfNumbers() && !field.HasGaps && !IsIdsOrFlags(field.Like, field.Has);
    field.Like->IsNumeric() ? this->ShareNumbers(field.Parts, this->PointData.View(&field),
                                averages ? weights : JoinedArray{}, ownerHasIt)
                            : this->ShareText(field, ownerHasIt);
  }
}

void SeamWriter::WriteIdsAndFlags() const
{
  const Id count = this->PointData.Tuples.Total();
  const JoinedArray given = this->PointData.ViewGhosts();
  const Array ghosts =
    GatherJoined(given ? given : winnow::Blank(winnow::ValueType::UInt8, count, 1),
      winnow::GatherMap::Identity(count));
  auto* flags = ghosts.Data<std::uint8_t>();
  std::for_each(flags, flags + count, [](std::uint8_t& bits) { bits &= ~winnow::DuplicatePoint; });
  for (const Id copy : this->Seams.Copies())
  {
    flags[copy] |= winnow::DuplicatePoint;
  }
  for (Id piece = 0; piece < static_cast<Id>(this->Pieces.size()); ++piece)
  {
    const winnow::Span own = this->PointData.Tuples.ItemsOf(piece);
    vtkPointData* data = this->Pieces[piece]->GetPointData();
    data->AddArray(Adopt(ghosts.Slice(own), vtkDataSetAttributes::GhostArrayName()));
    // SetGlobalIds would remove an array of older ones.
    data->AddArray(AdoptIds(this->Seams.GlobalIds.Slice(own), GlobalIdsName));
    data->SetActiveGlobalIds(GlobalIdsName);
  }
}

}

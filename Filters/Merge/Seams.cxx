#include "Seams.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/DataSets.h"

#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkVariant.h>

using winnow::Array, winnow::GatherMap, winnow::Id;

namespace vtkwinnow
{
namespace
{

constexpr const char* GlobalIdsName = "GlobalPointIds";

Array TuplesAt(const Array& array, const std::vector<Id>& ids)
{
  return GatherOnHost(array, GatherMap::Of(winnow::ArrayOf(ids), array.Tuples));
}

/// The array itself if it can hold the values, or else a copy in their type.
vtkSmartPointer<vtkDataArray> Fit(vtkDataArray* array, const Array& values, vtkDataArray* like)
{
  if (array->GetDataType() == VTK_BIT ? like && like->GetDataType() == VTK_BIT
                                      : Holds(ViewArray(array, 0).Type, values))
  {
    return array;
  }
  vtkSmartPointer<vtkDataArray> wider =
    Adopt(Cast(ViewArray(array, array->GetNumberOfTuples()), values.Type), array->GetName(), like);
  wider->CopyComponentNames(array);
  return wider;
}

/// The new array keeps the place, and so the roles, of the old one.
void Replace(vtkFieldData* fields, vtkAbstractArray* old, vtkAbstractArray* array)
{
  // VTK replaces by name alone.
  const bool isUnnamed = !old->GetName();
  if (isUnnamed)
  {
    old->SetName("vtkWinnowUnnamed");
    array->SetName(old->GetName());
  }
  fields->AddArray(array);
  if (isUnnamed)
  {
    array->SetName(nullptr);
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

SeamWriter::SeamWriter(const std::vector<vtkDataSet*>& pieces, const JoinedFields& merged,
  const winnow::Seams& seams, winnow::SeamGroups groups)
  : Pieces(pieces)
  , Merged(merged)
  , Seams(seams)
  , Groups(std::move(groups))
  , Targets(pieces.size())
{
  const std::vector<Id>& points = this->Groups.Points;
  for (Id member = 0; member < static_cast<Id>(points.size()); ++member)
  {
    if (member == 0 || points[member] != points[member - 1])
    {
      const Id piece = merged.Tuples.PartOf(points[member]);
      this->Targets[piece].Members.push_back(member);
      this->Targets[piece].Points.push_back(points[member] - merged.Tuples.ItemsOf(piece).Begin);
    }
  }
}

Array SeamWriter::Send(const Array& values) const
{
  return this->Groups.Members.Send(TuplesAt(values, this->Groups.Members.Items()));
}

Array SeamWriter::Reply(const Array& ofGroups) const
{
  return this->Groups.Members.Reply(GatherOnHost(ofGroups, this->Groups.GroupOf));
}

vtkSmartPointer<vtkDataArray> SeamWriter::Store(
  std::size_t piece, vtkDataArray* array, const Array& answers, vtkDataArray* like) const
{
  const auto& [members, points] = this->Targets[piece];
  const Array values = TuplesAt(answers, members);
  vtkSmartPointer<vtkDataArray> target = Fit(array, values, like);
  const vtkSmartPointer<vtkDataArray> source = Adopt(values);
  for (Id index = 0; index < values.Tuples; ++index)
  {
    CopyTuple(source, index, target, points[index]);
  }
  target->Modified();
  return target;
}

void SeamWriter::SharePositions(const Array& merged, const Array& given) const
{
  const winnow::SeamGroups& groups = this->Groups;
  const Array answers = this->Reply(given
      ? Cast(Average(this->Send(given), groups.Groups), merged.Type)
      : GatherOnHost(groups.Members.Send(TuplesAt(merged, groups.Points)), groups.Firsts));
  for (std::size_t piece = 0; piece < this->Pieces.size(); ++piece)
  {
    if (!this->Targets[piece].Points.empty())
    {
      vtkPoints* points = vtkPointSet::SafeDownCast(this->Pieces[piece])->GetPoints();
      points->SetData(this->Store(piece, points->GetData(), answers, nullptr));
    }
  }
}

void SeamWriter::ShareText(const JoinedField& field, const winnow::Partition& tuples,
  const GatherMap& firsts, const std::vector<vtkAbstractArray*>& outputs) const
{
  const winnow::Route& route = this->Groups.Members;
  const int width = field.Like->GetNumberOfComponents();
  const auto textAt = [width](vtkAbstractArray* array, Id tuple, int component)
  { return array ? array->GetVariantValue(tuple * width + component).ToString() : ""; };
  winnow::Route::Texts texts;
  for (const Id member : route.Items())
  {
    const Id part = tuples.PartOf(member);
    for (int component = 0; component < width; ++component)
    {
      texts.push_back(textAt(field.Parts[part], member - tuples.ItemsOf(part).Begin, component));
    }
  }
  const winnow::Route::Texts arrived = route.Send(texts, width);
  texts.clear();
  for (Id arrival = 0; arrival < this->Groups.GroupOf.Count; ++arrival)
  {
    const Id first = firsts.Ids.IdAt(this->Groups.GroupOf.Ids.IdAt(arrival));
    std::copy_n(arrived.begin() + first * width, width, std::back_inserter(texts));
  }
  texts = route.Reply(texts, width);
  for (std::size_t piece = 0; piece < outputs.size(); ++piece)
  {
    const auto& [members, points] = this->Targets[piece];
    for (std::size_t index = 0; outputs[piece] && index < points.size(); ++index)
    {
      for (int component = 0; component < width; ++component)
      {
        // A variant that agrees keeps its type.
        if (const std::string& text = texts[members[index] * width + component];
          textAt(outputs[piece], points[index], component) != text)
        {
          outputs[piece]->SetVariantValue(points[index] * width + component, vtkVariant(text));
        }
      }
    }
  }
}

void SeamWriter::ShareNumbers(const JoinedField& field, const Array& ofGroups,
  const std::vector<vtkAbstractArray*>& outputs) const
{
  const Array answers = this->Reply(ofGroups);
  for (std::size_t piece = 0; piece < outputs.size(); ++piece)
  {
    if (auto* array = vtkDataArray::SafeDownCast(outputs[piece]))
    {
      const auto stored =
        this->Store(piece, array, answers, vtkDataArray::SafeDownCast(field.Like));
      if (stored != array)
      {
        Replace(this->Pieces[piece]->GetPointData(), array, stored);
      }
    }
  }
}

void SeamWriter::SharePointData(
  const JoinedFields& given, bool areJoined, bool averages, const Array& weights) const
{
  const Array arrivedWeights = weights ? this->Send(weights) : Array{};
  for (std::size_t index = 0; index < given.Fields.size(); ++index)
  {
    const JoinedField& field = given.Fields[index];
    if (field.IsNamed(vtkDataSetAttributes::GhostArrayName()) || field.IsNamed(GlobalIdsName))
    {
      continue;
    }
    std::vector<vtkAbstractArray*> outputs(this->Pieces.size());
    for (std::size_t piece = 0; piece < outputs.size(); ++piece)
    {
      const int place = areJoined ? static_cast<int>(index) : field.Places[piece];
      if (place >= 0 && !this->Targets[piece].Points.empty())
      {
        outputs[piece] = this->Pieces[piece]->GetPointData()->GetAbstractArray(place);
      }
    }
    winnow::Holders holders{ this->Groups.Firsts, this->Groups.Groups };
    if (field.HasGaps || field.WasFilled)
    {
      holders = FindHolders(holders.Firsts, holders.Groups, this->Send(given.ViewHeld(field)));
    }
    if (!field.Like->IsNumeric())
    {
      this->ShareText(field, given.Tuples, holders.Firsts, outputs);
      continue;
    }
    const Array values = this->Send(given.View(&field));
    const bool blends = averages && field.CanBeAveraged && field.IsBlockOfNumbers();
    this->ShareNumbers(field,
      blends ? Average(values, holders.Groups, arrivedWeights)
             : GatherOnHost(values, holders.Firsts),
      outputs);
  }
}

void SeamWriter::WriteIdsAndFlags() const
{
  const Id count = this->Merged.Tuples.Total();
  const Array given = this->Merged.ViewGhosts();
  const Array ghosts =
    GatherOnHost(given ? given : winnow::Blank(winnow::ValueType::UInt8, count, 1),
      winnow::GatherMap::Identity(count));
  auto* flags = ghosts.Data<std::uint8_t>();
  std::for_each(flags, flags + count, [](std::uint8_t& bits) { bits &= ~winnow::DuplicatePoint; });
  for (const Id copy : this->Seams.Copies())
  {
    flags[copy] |= winnow::DuplicatePoint;
  }
  for (Id piece = 0; piece < static_cast<Id>(this->Pieces.size()); ++piece)
  {
    const winnow::Span own = this->Merged.Tuples.ItemsOf(piece);
    vtkPointData* data = this->Pieces[piece]->GetPointData();
    data->AddArray(Adopt(ghosts.Slice(own), vtkDataSetAttributes::GhostArrayName()));
    // SetGlobalIds would remove an array of older ones.
    data->AddArray(AdoptIds(this->Seams.GlobalIds.Slice(own), GlobalIdsName));
    data->SetActiveGlobalIds(GlobalIdsName);
  }
}

}

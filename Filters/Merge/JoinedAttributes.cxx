// BlockWriter's part for an output that comes from several blocks.
#include "../Write/BlockWriter.h"
#include "JoinedFields.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

using winnow::Array, winnow::GatherMap, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Strings, bits and variants. The gaps are empty, or 0.
vtkSmartPointer<vtkAbstractArray> GatherOneByOne(
  const JoinedField& field, const winnow::Partition& tuples, const Array& ids)
{
  for (std::size_t part = 0; part < field.Parts.size(); ++part)
  {
    if (field.Parts[part])
    {
      RequireTuples(field.Parts[part], tuples.ItemsOf(static_cast<Id>(part)).Size());
    }
  }
  auto output = vtk::TakeSmartPointer(field.Like->NewInstance());
  output->SetNumberOfComponents(field.Like->GetNumberOfComponents());
  output->SetNumberOfTuples(ids.Tuples);
  if (auto* bits = vtkDataArray::SafeDownCast(output))
  {
    bits->Fill(0);
  }
  for (Id tuple = 0; tuple < ids.Tuples; ++tuple)
  {
    if (const Id part = tuples.PartOf(ids.IdAt(tuple)); field.Parts[part])
    {
      output->SetTuple(tuple, ids.IdAt(tuple) - tuples.ItemsOf(part).Begin, field.Parts[part]);
    }
  }
  return output;
}

}

void BlockWriter::SetPoints(const winnow::JoinedArray& points, const GatherMap& map, int precision,
  const winnow::IdLists* groups, const Array& gathered)
{
  this->SetCoordinates(this->CarryNumbers(points, map, groups, {}, gathered, nullptr), precision);
}

void BlockWriter::CarryArrays(int association, const JoinedFields& fields, const GatherMap& map,
  const winnow::IdLists* groups, const Array& weights)
{
  double done = 0;
  for (const JoinedField& field : fields.Fields)
  {
    this->Work.Context.Progress(0.8 + 0.2 * done++ / static_cast<double>(fields.Fields.size()));
    const GatherMap& firsts = field.Holders ? field.Holders->Firsts : map;
    const winnow::IdLists* members = field.Holders && groups ? &field.Holders->Groups : groups;
    vtkSmartPointer<vtkAbstractArray> output;
    if (field.IsBlockOfNumbers())
    {
      output =
        this->CarryNumbers(fields.View(&field), firsts, field.CanBeAveraged ? members : nullptr,
          weights, {}, vtkDataArray::SafeDownCast(field.Like));
    }
    else
    {
      output = GatherOneByOne(field, fields.Tuples, winnow::SourceIds(this->Host, firsts));
    }
    const auto holder = std::find_if(
      field.Parts.begin(), field.Parts.end(), [](vtkAbstractArray* part) { return part; });
    LabelAs(holder != field.Parts.end() ? *holder : field.Like.Get(), output);
    AppendWithRoles(this->Work.Output->GetAttributes(association), output, field.Has);
  }
}

}

#include "Criteria.h"

#include "Run.h"

#include <vtkDataSet.h>

#include <algorithm>
#include <cmath>

using winnow::Condition;
using Kind = winnow::Condition::Kind;

namespace vtkwinnow
{
namespace
{

using Components = Criterion::Components;

bool IsOnCells(const FoundArray& found)
{
  return found.Association == vtkDataObject::FIELD_ASSOCIATION_CELLS;
}

/// Joins test(scalars) over the components that the criterion looks at.
template <typename Test>
Condition OverComponents(
  BlockReader& reader, const FoundArray& found, const Criterion& criterion, const Test& test)
{
  const int count = found.Array->GetNumberOfComponents();
  if (criterion.Mode == Components::All || criterion.Mode == Components::Any)
  {
    std::vector<Condition> parts;
    parts.reserve(count);
    for (int component = 0; component < count; ++component)
    {
      parts.push_back(test(winnow::Scalars{ reader.View(found, component) }));
    }
    return Condition::Of(
      criterion.Mode == Components::All ? Kind::AllOf : Kind::AnyOf, std::move(parts));
  }
  const bool clamps = criterion.Mode == Components::SelectedOrMagnitude;
  const int component = ChooseComponent(
    found.Array, clamps ? std::min(criterion.Component, count) : criterion.Component);
  // vtkThreshold takes a scalar's "magnitude" to be the scalar, sign and all.
  return test(winnow::Scalars{
    reader.View(found, component), component == WholeArray && (clamps || count > 1) });
}

/// On the items that the array belongs to.
Condition OnOwnItems(BlockReader& reader, const FoundArray& found, const Criterion& criterion)
{
  return OverComponents(reader, found, criterion,
    [&](const winnow::Scalars& values) { return Condition::On(values, criterion.Test); });
}

/// The corners' range meets the bounds if one corner is not below them and one is not above.
Condition RangeMeets(const winnow::Scalars& values, winnow::Between bounds)
{
  const auto someCorner = [&](double lower, double upper)
  {
    return Condition::Of(
      Kind::AnyCorner, { Condition::On(values, winnow::Between{ lower, upper }) });
  };
  return bounds.Lower <= bounds.Upper
    ? Condition::Of(
        Kind::AllOf, { someCorner(bounds.Lower, HUGE_VAL), someCorner(-HUGE_VAL, bounds.Upper) })
    : Condition::Of(Kind::AnyOf, {});
}

template <typename Make>
Condition Joined(BlockReader& reader, const Criteria& criteria, const Make& make)
{
  std::vector<Condition> parts;
  parts.reserve(criteria.Tests.size());
  for (const Criterion& criterion : criteria.Tests)
  {
    parts.push_back(make(criterion.Array.Find(reader.GetDataSet()), criterion));
  }
  return Condition::Of(criteria.NeedsAll ? Kind::AllOf : Kind::AnyOf, std::move(parts));
}

}

void RequireArrays(const Run& run, vtkDataObject* input, const Criteria& criteria)
{
  std::vector<ArrayChoice> arrays;
  for (const Criterion& criterion : criteria.Tests)
  {
    const int association = criterion.Array.Association;
    if (association != vtkDataObject::FIELD_ASSOCIATION_POINTS &&
      association != vtkDataObject::FIELD_ASSOCIATION_CELLS &&
      association != vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS && !input->IsA("vtkTable"))
    {
      throw winnow::InvalidInput(
        criterion.Array.Describe() + " cannot be tested: a threshold needs a point or cell array");
    }
    arrays.push_back(criterion.Array);
  }
  run.RequireArrays(input, arrays);
}

bool HasArrays(vtkDataSet* block, const Criteria& criteria)
{
  return std::all_of(criteria.Tests.begin(), criteria.Tests.end(),
    [block](const Criterion& criterion) { return criterion.Array.Find(block); });
}

bool UsesCellArrays(vtkDataSet* block, const Criteria& criteria)
{
  return std::any_of(criteria.Tests.begin(), criteria.Tests.end(),
    [block](const Criterion& criterion) { return IsOnCells(criterion.Array.Find(block)); });
}

Condition ConditionOnCells(BlockReader& reader, const Criteria& criteria, CornerRule corners)
{
  return Joined(reader, criteria,
    [&](const FoundArray& found, const Criterion& criterion)
    {
      if (IsOnCells(found))
      {
        return OnOwnItems(reader, found, criterion);
      }
      const auto* bounds = std::get_if<winnow::Between>(&criterion.Test);
      if (bounds && corners == CornerRule::Range)
      {
        return OverComponents(reader, found, criterion,
          [bounds](const winnow::Scalars& values) { return RangeMeets(values, *bounds); });
      }
      return Condition::Of(corners == CornerRule::All ? Kind::AllCorners : Kind::AnyCorner,
        { OnOwnItems(reader, found, criterion) });
    });
}

Condition ConditionOnPoints(BlockReader& reader, const Criteria& criteria)
{
  return Joined(reader, criteria,
    [&](const FoundArray& found, const Criterion& criterion)
    {
      Condition own = OnOwnItems(reader, found, criterion);
      return IsOnCells(found) ? Condition::Of(Kind::AnyCell, { own }) : own;
    });
}

}

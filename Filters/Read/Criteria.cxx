#include "Criteria.h"

#include "../Bridge/DataSetCache.h"
#include "Visibility.h"

#include <vtkDataSet.h>

#include <algorithm>
#include <cmath>

using winnow::Rule;
using Kind = winnow::Rule::Kind;

namespace vtkwinnow
{
namespace
{

using Components = Criterion::Components;

bool IsOnCells(const FoundArray& found)
{
  return found.Association == vtkDataObject::FIELD_ASSOCIATION_CELLS;
}

/// Core's bounds are doubles, so they are rounded inwards. The whole numbers that this passes over,
/// of which there are at most some thousands, go in a list.
Rule Within(const winnow::Array& values, bool magnitude, Bounds bounds)
{
  const auto roundUp = [](long double bound)
  {
    const auto nearest = static_cast<double>(bound);
    return nearest < bound ? std::nextafter(nearest, HUGE_VAL) : nearest;
  };
  const winnow::Between inner{ roundUp(bounds.Lower), -roundUp(-bounds.Upper) };
  std::vector<long double> passedOver;
  for (int step = 0; bounds.Lower + step < inner.Lower && bounds.Lower + step <= bounds.Upper;
    ++step)
  {
    passedOver.push_back(bounds.Lower + step);
  }
  for (int step = 0; bounds.Upper - step > inner.Upper && bounds.Upper - step >= bounds.Lower;
    ++step)
  {
    passedOver.push_back(bounds.Upper - step);
  }
  const Rule between = Rule::On(values, inner, magnitude);
  return passedOver.empty()
    ? between
    : Rule::Of(
        Kind::AnyOf, { between, Rule::On(values, winnow::MakeValueList(passedOver), magnitude) });
}

/// Joins test(values, magnitude) over the components that the criterion looks at.
template <typename Test>
Rule OverComponents(
  Block& block, const FoundArray& found, const Criterion& criterion, const Test& test)
{
  const int count = found.Array->GetNumberOfComponents();
  if (criterion.Mode == Components::All || criterion.Mode == Components::Any)
  {
    std::vector<Rule> parts;
    parts.reserve(count);
    for (int component = 0; component < count; ++component)
    {
      parts.push_back(test(block.ReadInPlace(found.Array, found.Tuples, component), false));
    }
    return Rule::Of(
      criterion.Mode == Components::All ? Kind::AllOf : Kind::AnyOf, std::move(parts));
  }
  const bool clamps = criterion.Mode == Components::SelectedOrMagnitude;
  const int component = ChooseComponent(
    found.Array, clamps ? std::min(criterion.Component, count) : criterion.Component);
  return test(block.ReadInPlace(found.Array, found.Tuples, component),
    clamps ? component == WholeArray : MeansMagnitude(found.Array, criterion.Component));
}

/// On the items that the array belongs to.
Rule OnOwnItems(Block& block, const FoundArray& found, const Criterion& criterion)
{
  return OverComponents(block, found, criterion,
    [&](const winnow::Array& values, bool magnitude)
    {
      const auto* list = std::get_if<winnow::ValueList>(&criterion.Test);
      return list ? Rule::On(values, *list, magnitude)
                  : Within(values, magnitude, std::get<Bounds>(criterion.Test));
    });
}

/// The corners' range meets the bounds if one corner is not below them and one is not above.
Rule RangeMeets(const winnow::Array& values, bool magnitude, Bounds bounds)
{
  const auto someCorner = [&](long double lower, long double upper)
  { return Rule::Of(Kind::AnyCorner, { Within(values, magnitude, { lower, upper }) }); };
  return bounds.Lower <= bounds.Upper
    ? Rule::Of(
        Kind::AllOf, { someCorner(bounds.Lower, HUGE_VAL), someCorner(-HUGE_VAL, bounds.Upper) })
    : Rule::Of(Kind::AnyOf, {});
}

template <typename Make>
Rule Joined(Block& block, const Criteria& criteria, const Make& make)
{
  std::vector<Rule> parts;
  parts.reserve(criteria.Tests.size());
  for (const Criterion& criterion : criteria.Tests)
  {
    if (const FoundArray found = criterion.Array.Find(block.Input))
    {
      parts.push_back(make(found, criterion));
    }
  }
  return Rule::Of(criteria.NeedsAll ? Kind::AllOf : Kind::AnyOf, std::move(parts));
}

}

std::vector<ArrayChoice> TestedArrays(vtkDataObject* input, const Criteria& criteria)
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
  return arrays;
}

bool HasArrays(vtkDataSet* block, const Criteria& criteria)
{
  const auto isThere = [block](const Criterion& criterion) { return criterion.Array.Find(block); };
  return criteria.NeedsAll ? std::all_of(criteria.Tests.begin(), criteria.Tests.end(), isThere)
                           : std::any_of(criteria.Tests.begin(), criteria.Tests.end(), isThere);
}

winnow::Id CountLacking(vtkDataObject* input, const Criteria& criteria)
{
  const std::vector<vtkDataSet*> blocks = DataSetsOf(input);
  return std::count_if(blocks.begin(), blocks.end(), [&](vtkDataSet* block)
    { return block->GetNumberOfPoints() > 0 && !HasArrays(block, criteria); });
}

bool UsesCellArrays(vtkDataSet* block, const Criteria& criteria)
{
  return std::any_of(criteria.Tests.begin(), criteria.Tests.end(),
    [block](const Criterion& criterion) { return IsOnCells(criterion.Array.Find(block)); });
}

Rule RuleOnCells(Block& block, const Criteria& criteria, CornerRule corners)
{
  return Joined(block, criteria,
    [&](const FoundArray& found, const Criterion& criterion)
    {
      if (IsOnCells(found))
      {
        return OnOwnItems(block, found, criterion);
      }
      const auto* bounds = std::get_if<Bounds>(&criterion.Test);
      if (bounds && corners == CornerRule::Range)
      {
        return OverComponents(block, found, criterion,
          [bounds](const winnow::Array& values, bool magnitude)
          { return RangeMeets(values, magnitude, *bounds); });
      }
      return Rule::Of(corners == CornerRule::All ? Kind::AllCorners : Kind::AnyCorner,
        { OnOwnItems(block, found, criterion) });
    });
}

Rule RuleOnPoints(Block& block, const winnow::CellSet& cells, const Criteria& criteria)
{
  const Rule passes = Joined(block, criteria,
    [&](const FoundArray& found, const Criterion& criterion)
    {
      Rule own = OnOwnItems(block, found, criterion);
      return IsOnCells(found)
        ? Rule::Of(Kind::AnyCell, { Rule::Of(Kind::AllOf, { own, IsPresentCell(block, cells) }) })
        : own;
    });
  return Rule::Of(Kind::AllOf, { passes, IsPresentPoint(block, cells) });
}

Rule HasNoNaN(Block& block, Criteria criteria)
{
  criteria.NeedsAll = true;
  for (Criterion& criterion : criteria.Tests)
  {
    criterion.Test = Bounds{ -HUGE_VAL, HUGE_VAL };
    criterion.Mode = criterion.Mode == Components::Any ? Components::All : criterion.Mode;
  }
  return RuleOnCells(block, criteria, CornerRule::All);
}

}

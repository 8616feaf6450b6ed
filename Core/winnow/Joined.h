// The arrays and cells of several blocks as one, end to end. They stay where they are on the host,
// and come together only in an upload or a gather.
#pragma once

#include <winnow/CellSet.h>

namespace winnow
{

/// Numbers the items of some parts in one run.
class Partition
{
public:
  void Append(Id size) { this->Starts.push_back(this->Total() + size); }
  Id Count() const { return static_cast<Id>(this->Starts.size()) - 1; }
  Id Total() const { return this->Starts.back(); }
  Span ItemsOf(Id part) const { return { this->Starts[part], this->Starts[part + 1] }; }
  Id PartOf(Id item) const
  {
    return std::upper_bound(this->Starts.begin(), this->Starts.end(), item) - this->Starts.begin() -
      1;
  }

  /// Calls visit(part, its items by its own numbers, how many of `items` come before those).
  template <typename Visit>
  void ForEachPart(Span items, const Visit& visit) const
  {
    for (Id next = items.Begin; next < items.End;)
    {
      const Id part = this->PartOf(next);
      const Span own = this->ItemsOf(part);
      const Id end = std::min(own.End, items.End);
      visit(part, Span{ next - own.Begin, end - own.Begin }, next - items.Begin);
      next = end;
    }
  }

private:
  std::vector<Id> Starts{ 0 };
};

/// The narrowest type that holds the values of both, or else Float64.
WINNOW_CORE_EXPORT ValueType Promote(ValueType first, ValueType second);
/// A host array of NaN, or of 0 for integers, that takes the memory of one tuple.
WINNOW_CORE_EXPORT Array Blank(ValueType type, Id tuples, int components);

/// One part is given back as it is. Parts of a narrower type are converted, and all must have these
/// components.
WINNOW_CORE_EXPORT Array Join(std::vector<Array> parts, ValueType type, int components);

/// The same for host cells: each part's point ids follow the last one's. All are polydata, or none.
WINNOW_CORE_EXPORT CellSet Join(std::vector<CellSet> parts);

}

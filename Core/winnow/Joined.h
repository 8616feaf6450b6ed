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

struct WINNOW_CORE_EXPORT JoinedArray
{
  JoinedArray(const Array& only = {});
  /// Parts of a narrower type are converted. All must have these components.
  JoinedArray(std::vector<Array> parts, ValueType type, int components);

  /// False for an optional array that is not there.
  explicit operator bool() const { return this->Components > 0; }
  Id TupleBytes() const { return this->Components * SizeOf(this->Type); }
  Id Count() const { return this->Tuples.Total(); }

  std::vector<Array> Parts;
  Partition Tuples;
  ValueType Type;
  int Components;
};

/// Each part's point ids follow the last one's. All are polydata, or none is.
struct WINNOW_CORE_EXPORT JoinedCells
{
  JoinedCells(const CellSet& only = {});
  explicit JoinedCells(std::vector<CellSet> parts);

  Id Count() const { return this->Cells.Total(); }
  Id PointCount() const { return this->Points.Total(); }
  bool HasFaces() const;

  std::vector<CellSet> Parts;
  Partition Cells;
  Partition Points;
  /// As a CellSet's.
  JoinedArray Types;
  CellType OnlyType = CellType::Empty;
  bool IsPolyData = false;
};

/// A lone part is uploaded as by Transfer.h. Several are copied together, even for the host.
WINNOW_CORE_EXPORT Array Upload(Context& context, const JoinedArray& array);
/// Without the faces, and with the types only if they are wanted.
WINNOW_CORE_EXPORT CellSet UploadCorners(
  Context& context, const JoinedCells& cells, bool withTypes);
/// On the host: the faces of all parts, if any has some.
WINNOW_CORE_EXPORT std::optional<Polyhedra> JoinFaces(const JoinedCells& cells);

/// On the host.
WINNOW_CORE_EXPORT Array GatherJoined(const JoinedArray& array, const GatherMap& map);

}

// The point or cell data of several data sets, matched by name.
#pragma once

#include "../Bridge/Block.h"
#include "../Bridge/Roles.h"

#include <winnow/Ranks.h>
#include <winnow/operations/Gaps.h>

#include <vtkAbstractArray.h>
#include <vtkSmartPointer.h>

class vtkDataSet;

namespace vtkwinnow
{

/// What becomes of an array that some data sets lack.
enum class Gaps
{
  Filled,
  /// Unless a filler changes no meaning.
  Removed,
  /// For data sets that stay apart.
  Left
};

struct JoinedField
{
  bool IsNamed(const char* name) const;
  /// Whether it has gaps in its data. Without ghost flags, rational weights or degrees, a data set
  /// just has the default ones.
  bool IsPartial() const;
  /// False for strings, variants and bits.
  bool IsBlockOfNumbers() const;

  /// An empty array with the name, the components, and a type that holds all values exactly.
  vtkSmartPointer<vtkAbstractArray> Like;
  Roles Has = 0;
  /// Each data set's array and its index there; or null and -1.
  std::vector<vtkAbstractArray*> Parts;
  std::vector<int> Places;
  /// Whether a data set that is not empty lacks it, on any rank.
  bool HasGaps = false;
  /// Whether one has fillers from an earlier merge in it, which are gaps too.
  bool WasFilled = false;
  /// Not ids or flags.
  bool CanBeAveraged = false;
  /// For the gaps: one value or, if there are any, an array for each data set.
  double Filler = 0;
  std::vector<winnow::Array> Fillers{};
};

struct JoinedFields
{
  /// Collective: all ranks get the same fields, in the order in which they first occur.
  JoinedFields(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data, int association,
    Gaps gaps = Gaps::Left);

  /// Null if there is none.
  const JoinedField* Find(const char* name) const;
  /// The numbers, with fillers in the gaps. A null field gives no array.
  winnow::Array View(const JoinedField* field) const;
  winnow::Array ViewGhosts() const;
  /// A byte for each tuple, which is 0 in the field's gaps.
  winnow::Array ViewHeld(const JoinedField& field) const;
  /// The field of an array that points must agree in. Throws InvalidInput unless all have numbers.
  const JoinedField* RequireWhole(const std::string& name) const;

  /// Whether some have gaps, so that CarryTo needs the groups of merged points.
  bool NeedsGroups() const;
  /// As BlockWriter::CarryArrays. Of a group, only the members that have a value count.
  void CarryTo(Block& block, int association, const winnow::GatherMap& map,
    const winnow::IdLists* groups = nullptr, bool averages = false,
    const winnow::Array& weights = {}) const;

  /// For messages: the partial arrays; and those that could not be joined, each with the cause.
  std::vector<std::string> Partial;
  std::vector<std::string> LeftOut;
  winnow::Partition Tuples;
  std::vector<JoinedField> Fields;
};
}

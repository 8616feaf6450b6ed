// The point or cell data of several data sets, matched by name.
#pragma once

#include "Roles.h"

#include <winnow/Joined.h>
#include <winnow/Ranks.h>

#include <vtkAbstractArray.h>
#include <vtkSmartPointer.h>

class vtkDataSet;

namespace vtkwinnow
{

struct JoinedField
{
  bool IsNamed(const char* name) const;
  /// Whether it has gaps. Those in ghost flags do not count, since no flags are flags of 0.
  bool IsPartial() const;
  /// False for strings, variants and bits.
  bool IsBlockOfNumbers() const;

  /// An empty array with the name, the components and the widest type.
  vtkSmartPointer<vtkAbstractArray> Like;
  Roles Has = 0;
  /// Each data set's array, or null.
  std::vector<vtkAbstractArray*> Parts;
  /// Whether a data set that is not empty lacks it, on any rank.
  bool HasGaps = false;
};

struct JoinedFields
{
  /// Collective: all ranks get the same fields, in the order in which they first occur.
  JoinedFields(const winnow::Ranks& ranks, const std::vector<vtkDataSet*>& data, int association);

  void RemovePartial();
  /// Null if there is none.
  const JoinedField* Find(const char* name) const;
  /// The numbers, with NaN or 0 in the gaps. A null field gives no array.
  winnow::JoinedArray View(const JoinedField* field) const;
  winnow::JoinedArray ViewGhosts() const;
  /// The field of an array that points must agree in. Throws InvalidInput unless all have numbers.
  const JoinedField* RequireWhole(const std::string& name) const;

  winnow::Partition Tuples;
  std::vector<JoinedField> Fields;
  /// Those that differ in their components, or hold text here and numbers there.
  std::vector<vtkSmartPointer<vtkAbstractArray>> LeftOut;
};

}

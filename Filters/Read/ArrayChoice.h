// Finding the array that an option names.
#pragma once

#include "Leaves.h"
#include "WinnowFiltersModule.h"

#include <winnow/Ranks.h>

#include <vtkDataObject.h>

#include <limits>
#include <optional>
#include <string>

class vtkAbstractArray;
class vtkAlgorithm;
class vtkDataArray;

namespace vtkwinnow
{

constexpr int OnPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;
constexpr int OnCells = vtkDataObject::FIELD_ASSOCIATION_CELLS;

struct FoundArray
{
  vtkDataArray* Array = nullptr;
  /// Points, cells, rows, or none for field data.
  int Association = 0;
  /// How many the data set says that it has.
  winnow::Id Tuples = 0;

  explicit operator bool() const { return this->Array != nullptr; }
};

struct WINNOWFILTERS_EXPORT ArrayChoice
{
  /// In place of an association: that of the array which this one goes with.
  static constexpr int AsTheValues = -1;

  static ArrayChoice Named(int association, std::string name)
  {
    return { association, std::move(name) };
  }
  /// What SetInputArrayToProcess was given.
  static ArrayChoice Of(vtkAlgorithm& filter, int index);
  /// As those, but nothing if the name is null, empty or "(none)".
  static std::optional<ArrayChoice> Optional(int association, const char* name);
  static std::optional<ArrayChoice> Optional(vtkAlgorithm& filter, int index);

  /// The same name or role, in another association.
  ArrayChoice In(int association) const { return { association, this->Name, this->Attribute }; }

  /// Throws InvalidInput if the array is there but holds no numbers.
  FoundArray Find(vtkDataObject* block) const;
  /// Of any type, in just this association.
  vtkAbstractArray* FindAny(vtkDataObject* block) const;
  /// Such as "the point array 'name'", for messages.
  std::string Describe() const;

  int Association = 0;
  /// Without a name, the array that has the role Attribute.
  std::optional<std::string> Name;
  int Attribute = 0;
};

/// What is wrong, if there is data and one of the arrays is in none of it. Collective.
std::optional<std::string> FirstMissing(const winnow::Ranks& ranks, const std::vector<Leaf>& leaves,
  const std::vector<ArrayChoice>& arrays);

/// As a component: what Python's "magnitude" stands for.
constexpr int MagnitudeOfAnyArray = std::numeric_limits<int>::max();

/// The component to read, or WholeArray for the magnitude. Throws InvalidInput if there is none.
int ChooseComponent(vtkDataArray* array, int component);

/// For thresholds and cuts. As in vtkThreshold, a scalar's component 1 is the scalar, sign and all.
bool MeansMagnitude(vtkDataArray* array, int component);

}

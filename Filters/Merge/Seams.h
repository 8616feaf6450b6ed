// Changing merged pieces so that the copies of a point agree. All of it is collective.
#pragma once

#include "JoinedFields.h"

#include <winnow/operations/Seams.h>

class vtkDataArray;

namespace vtkwinnow
{

/// What is `given` belongs to the input points, and what is `merged` to those of the pieces.
class SeamWriter
{
public:
  /// The pieces' points and point arrays must be their own, since they are written in place. One
  /// whose type cannot hold a seam's value is replaced by a wider one.
  SeamWriter(const std::vector<vtkDataSet*>& pieces, const JoinedFields& merged,
    const winnow::Seams& seams, winnow::SeamGroups groups);

  /// The owner's position or, if `given` is an array, the group's mean.
  void SharePositions(const winnow::Array& merged, const winnow::Array& given) const;
  /// The first value in the group, or their mean; `weights` is optional. The blocks are either the
  /// inputs of one piece each or, if they `areJoined`, of the only one.
  void SharePointData(
    const JoinedFields& given, bool areJoined, bool averages, const winnow::Array& weights) const;
  /// Adds GlobalPointIds, and flags the copies, and no others, as duplicates.
  void WriteIdsAndFlags() const;

private:
  /// A piece's points on seams, and for each a member whose answer is its own.
  struct Target
  {
    std::vector<winnow::Id> Members;
    std::vector<winnow::Id> Points;
  };

  /// From a tuple for each input point to one for each arrival; from each group's to each member's.
  winnow::Array Send(const winnow::Array& values) const;
  winnow::Array Reply(const winnow::Array& ofGroups) const;
  /// Returns the array, or the wider one to replace it, which is of the type of `like`, if given.
  vtkSmartPointer<vtkDataArray> Store(
    std::size_t piece, vtkDataArray* array, const winnow::Array& answers, vtkDataArray* like) const;
  /// `outputs` has each piece's array, or null.
  void ShareNumbers(const JoinedField& field, const winnow::Array& ofGroups,
    const std::vector<vtkAbstractArray*>& outputs) const;
  void ShareText(const JoinedField& field, const winnow::Partition& tuples,
    const winnow::GatherMap& firsts, const std::vector<vtkAbstractArray*>& outputs) const;

  const std::vector<vtkDataSet*>& Pieces;
  const JoinedFields& Merged;
  const winnow::Seams& Seams;
  winnow::SeamGroups Groups;
  std::vector<Target> Targets;
};

}

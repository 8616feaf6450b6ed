// Changing merged pieces so that the copies of a point agree. All of it is collective.
#pragma once

#include "../Bridge/JoinedFields.h"

#include <winnow/operations/Seams.h>

namespace vtkwinnow
{

/// With `weights`, a double for each point, a group gets its mean where that makes sense.
class SeamWriter
{
public:
  /// The pieces' points and point arrays must be their own, since they are written in place.
  SeamWriter(const std::vector<vtkDataSet*>& pieces, const JoinedFields& pointData,
    const winnow::Seams& seams)
    : Pieces(pieces)
    , PointData(pointData)
    , Seams(seams)
  {
  }

  void SharePositions(const winnow::JoinedArray& points, const winnow::JoinedArray& weights) const;
  /// A copy keeps its own value in an array that its owner lacks.
  void SharePointData(const winnow::JoinedArray& weights) const;
  /// Adds GlobalPointIds, and flags the copies, and no others, as duplicates.
  void WriteIdsAndFlags() const;

private:
  /// `wanted`, if given, has a byte for each copy.
  void ShareNumbers(const std::vector<vtkAbstractArray*>& parts, const winnow::JoinedArray& values,
    const winnow::JoinedArray& weights, const winnow::Array& wanted = {}) const;
  void ShareText(const JoinedField& field, const winnow::Array& wanted) const;

  const std::vector<vtkDataSet*>& Pieces;
  const JoinedFields& PointData;
  const winnow::Seams& Seams;
};

}

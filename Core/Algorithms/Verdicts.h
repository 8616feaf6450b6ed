// Evaluating a Condition over a mesh.
#pragma once

#include "CellStaging.h"

#include <winnow/Threshold.h>

#include <map>
#include <optional>

WINNOW_NAMESPACE_BEGIN

class Verdicts
{
public:
  Verdicts(Context& context, const Mesh& mesh);

  struct OfCells
  {
    Buffer<Word> Cells;
    /// The points that those cells use, if asked for.
    Buffer<Word> Points;
    /// For listed cells, if the points were asked for: the chunks that they were read in, and the
    /// number of point ids in each one's passing cells if their sizes differ.
    std::vector<Span> Chunks;
    std::vector<Id> KeptIds;
  };

  OfCells OnCells(const Condition& condition, bool withPoints);
  Buffer<Word> OnPoints(const Condition& condition);

  /// Only for listed cells.
  CellSource& GetListed() { return *this->Listed; }

private:
  /// The items that a condition is being evaluated on.
  struct Scope
  {
    Span Items;
    Id Total;
    bool AreCells;
    /// For listed cells: those of Items.
    const CellPortal* Cells;
  };

  void EvaluateCorners(const Condition& condition);
  Buffer<Word> Evaluate(const Condition& condition, const Scope& scope);
  Buffer<Word> Join(const Condition& condition, const Scope& scope);

  Context& Work;
  const Mesh& Input;
  std::optional<CellSource> Listed;
  /// The verdicts on all points, for each AllCorners and AnyCorner. Every chunk of cells reads
  /// them.
  std::map<const Condition*, Buffer<Word>> CornerFlags;
};

WINNOW_NAMESPACE_END

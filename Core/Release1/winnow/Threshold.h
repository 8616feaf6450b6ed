// Thresholding: classify, compact the cells, mark and compact their points, renumber.
#pragma once

#include <winnow/ArrayView.h>
#include <winnow/Cells.h>
#include <winnow/Context.h>
#include <winnow/Selection.h>
#include <winnow/operations/Threshold.h>

#include <variant>
#include <vector>

namespace winnow
{

/// A yes or no for each cell, or for each point.
struct Condition
{
  enum class Kind
  {
    /// Test applied to Values, which has a tuple for each item.
    Value,
    /// Every part holds; true if there are none.
    AllOf,
    AnyOf,
    Not,
    /// On cells: the one part, a condition on points, holds at every corner, or at some.
    AllCorners,
    AnyCorner,
    /// On points: the one part, a condition on cells, holds for a cell that uses the point.
    AnyCell
  };

  Kind Is = Kind::AllOf;
  std::vector<Condition> Parts;
  Scalars Values;
  ValueTest Test;

  static Condition On(Scalars values, ValueTest test)
  {
    return { Kind::Value, {}, std::move(values), std::move(test) };
  }
  static Condition Of(Kind kind, std::vector<Condition> parts)
  {
    return { kind, std::move(parts), {}, {} };
  }
};

struct ThresholdRequest
{
  Mesh Input;
  /// On cells. A cell with no points never passes.
  Condition Keep;
  /// Leave the results on the device too.
  bool KeepOnDevice = false;
};

struct ThresholdResult
{
  Selection Cells;
  Selection Points;
  /// If every listed cell passes, the input stands as it is, and Points and NewCells are not made.
  bool Unchanged = false;
  CellList NewCells;
  std::shared_ptr<Residence> NewCellsHome;
};

/// The passing cells and their points, each in id order.
WINNOW_CORE_EXPORT ThresholdResult Threshold(Context& context, const ThresholdRequest& request);

/// The passing cells alone.
WINNOW_CORE_EXPORT Selection SelectCells(Context& context, const ThresholdRequest& request);

/// As SelectCells, with Keep a condition on points.
WINNOW_CORE_EXPORT Selection SelectPoints(Context& context, const ThresholdRequest& request);

}

// Evaluating rules over a mesh, wherever its arrays are. Values go up in chunks and stay as flags.
// Listed cells go up in chunks, once to be selected and once to be renumbered; if they fit, there
// is one chunk and one upload.
#pragma once

#include <winnow/Transfer.h>
#include <winnow/operations/Threshold.h>

#include <map>

namespace winnow
{

/// Its flags are where the context works.
class Selection
{
public:
  Selection(Context& context, const CellSet& cells);

  /// Cells that are streamed go up once, so their points are `marked` on the way, for PointsOf.
  Array OfCells(const Rule& rule, Array* marked = nullptr);
  /// The flags of the points that those cells use.
  Array PointsOf(const Array& cellFlags, const Array& marked);
  Array OfPoints(const Rule& rule);

  /// As the free function. `kept` must have flags. The result is on the host if it was streamed.
  IdLists GatherCorners(const GatherMap& kept, const GatherMap& used);

private:
  /// Some of the cells, or all the points.
  struct Items
  {
    Span Range;
    /// For cells: the flags of the rules on points, which the other chunks need too.
    std::map<const Rule*, Array>* OnPoints = nullptr;
    std::optional<CellSet> Uploaded{};
  };

  Array Evaluate(const Rule& rule, Items& items);
  Array TestValues(const Rule& rule, Span range, Id count);
  const CellSet& CellsOf(Items& items);
  std::vector<Span> PlanListed();

  Context& Work;
  CellSet Cells;
  /// Once they have gone up as one chunk.
  std::optional<CellSet> Whole;
};

}

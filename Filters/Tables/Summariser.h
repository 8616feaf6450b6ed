// Makes the parts of a table of statistics, each over all pieces and ranks. Collective.
#pragma once

#include "GroupLabels.h"
#include "SampledInput.h"
#include "StatisticsTable.h"

namespace vtkwinnow
{

class Summariser
{
public:
  /// Reads the blocks that the table's options ask for.
  Summariser(const winnow::Ranks& ranks, SampledInput& blocks, const SampleRequest& request,
    const GroupLabels& labels, int component, StatisticsTable& table);

  /// Fills in the table's results. Its rows are the labels that the values have.
  void Summarise();

private:
  struct Piece
  {
    bool IsAveraged(std::size_t column) const;

    /// What is counted, and if anything needs them, the cells: ghosts and labels, but no values.
    winnow::SampleSet Own;
    winnow::SampleSet Cells;
    winnow::CellGeometry Geometry;
    int Association;
    Field Weights;
    /// The values, and then the components of the further arrays.
    std::vector<Field> Columns;
  };

  winnow::KeyKind ChooseKeys(std::size_t column) const;
  void SummariseOwn(winnow::Context& context);
  void AddPlain(winnow::Context& context, const winnow::Groups& groups);
  void AddQuantiles(winnow::Context& context, const winnow::Groups& groups,
    const winnow::SamplePieces& pieces, const winnow::Array& moments, std::size_t column);
  void AddExtremes(winnow::Context& context, const winnow::Groups& groups, std::size_t column);
  void AddWeighted(winnow::Context& context, const winnow::Groups& groups, std::size_t column);
  void AddBySize(winnow::Context& context, const winnow::Groups& groups);
  void AddUpRanks();
  std::vector<winnow::CellSamples> ListCells() const;

  const winnow::Ranks& Ranks;
  SampledInput& Blocks;
  StatisticsTable& Table;
  std::vector<Piece> Pieces;
  std::vector<winnow::KeyKind> Keys;
  std::vector<winnow::ShapePiece> Shapes;
};

}

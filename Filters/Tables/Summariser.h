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
  /// Reads the blocks. Column 0 is the values, and the components of the further arrays follow.
  Summariser(const winnow::Ranks& ranks, SampledInput& blocks, const SampleRequest& request,
    const GroupLabels& labels, int component, const OtherArrays& further,
    std::vector<double> fractions);

  bool HasUnsignedLabels() const { return this->Options.UnsignedLabels; }
  /// These fill in Plain and Extremes, and Weighted. Weights never change the first two.
  void AddPlain(std::size_t column, ValueSummary& summary) const;
  void AddWeighted(std::size_t column, bool bySize, ValueSummary& summary);
  winnow::GroupRows OfGeometry() const;

private:
  struct Piece
  {
    /// What is counted, and if anything needs them, the cells: ghosts and labels, but no values.
    winnow::SampleSet Own;
    winnow::SampleSet Cells;
    winnow::CellGeometry Geometry;
    int Association;
    Field Weights;
    std::vector<Field> Columns;
  };

  template <typename Row, typename Sum>
  winnow::GroupRows AddUp(const Sum& sum) const;
  winnow::KeyKind ChooseKeys(const std::vector<winnow::SampleSet>& pieces) const;

  const winnow::Ranks& Ranks;
  SampledInput& Blocks;
  winnow::StatisticsOptions Options;
  std::vector<Piece> Pieces;
};

}

#include "Summariser.h"

#include <winnow/operations/Distributed.h>

using winnow::GroupRows, winnow::SampleSet;

namespace vtkwinnow
{
namespace
{

template <typename Row, typename Sum>
GroupRows AddUpPieces(const Summariser& summariser, std::size_t count, const Sum& sum)
{
  std::vector<GroupRows> rows(count);
  summariser.Blocks.Compute(
    [&](winnow::Context& context)
    {
      for (std::size_t index = 0; index < count; ++index)
      {
        context.Progress(0.7);
        rows[index] = sum(context, index);
      }
    });
  return winnow::AddUpRows<Row>(summariser.Ranks, rows);
}

}

ValueSummary Summariser::OfValues(std::optional<std::size_t> further, bool wantsPlain) const
{
  std::vector<SampleSet> plain;
  std::vector<SampleSet> weighted;
  for (const SampleSet& piece : this->Pieces)
  {
    if (const winnow::Array& values = further ? piece.Summed[*further] : piece.Values)
    {
      plain.push_back({ values, piece.Magnitude && !further, piece.Ghosts, piece.SkippedBits,
        piece.Labels, {}, {} });
      weighted.emplace_back(plain.back()).Weights = piece.Weights;
      weighted.back().Sizes = piece.Sizes;
    }
  }
  ValueSummary summary;
  if (wantsPlain)
  {
    this->Blocks.Compute([&](winnow::Context& context)
      { summary.Plain = GroupStatisticsFromHost(context, plain, this->Options); });
    summary.Plain = TotalOverRanks(this->Ranks, summary.Plain, this->Options.Fractions);
  }
  if (this->IsWeighted)
  {
    summary.Weighted = AddUpPieces<winnow::WeightedSums>(*this, weighted.size(),
      [&](winnow::Context& context, std::size_t index)
      { return SumWeightedFromHost(context, weighted[index], this->Options.UnsignedLabels); });
  }
  return summary;
}

GroupRows Summariser::OfGeometry() const
{
  return AddUpPieces<winnow::GroupGeometry>(*this, this->Pieces.size(),
    [&](winnow::Context& context, std::size_t index)
    {
      return SumGeometryFromHost(context, this->Pieces[index], this->Blocks.GetGeometry()[index],
        this->Options.UnsignedLabels);
    });
}

}

#include "SharedPoints.h"

#include "../Bridge/Arrays.h"
#include "../Bridge/DataSets.h"

#include <winnow/operations/Distributed.h>

#include <vtkDataSet.h>
#include <vtkPointData.h>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Unlike GetPoint, it is safe on several threads.
std::function<winnow::Position(Id)> PositionsOf(vtkDataSet* data)
{
  vtkDataArray* stored = StoredPoints(data);
  if (!stored)
  {
    return [lattice = LatticePointsOf(data)](Id point) { return lattice.At(point); };
  }
  const winnow::Array view = ViewArray(stored, data->GetNumberOfPoints());
  return winnow::Dispatch(view.Type,
    [&](auto zero) -> std::function<winnow::Position(Id)>
    {
      return [view](Id point)
      {
        const auto along = [&](int axis)
        { return static_cast<double>(view.Get<decltype(zero)>(point, axis)); };
        return winnow::Position{ along(0), along(1), along(2) };
      };
    });
}

/// Nothing unless the block has a way to say which points it shares.
std::optional<winnow::PointsOfPiece> DescribePoints(const SampledLeaf& leaf)
{
  auto* data = vtkDataSet::SafeDownCast(leaf.Data);
  if (!leaf.IsPiece || leaf.Association != OnPoints || leaf.Count == 0)
  {
    return std::nullopt;
  }
  winnow::PointsOfPiece points{ leaf.Mesh, leaf.Count, {}, {}, {}, {} };
  if (const int* extent = ExtentOf(data))
  {
    std::copy_n(extent, 6, points.Extent.emplace().begin());
  }
  else if (vtkDataArray* ids = data->GetPointData()->GetGlobalIds())
  {
    using Type = winnow::ValueType;
    const winnow::Array view = ViewArray(ids, points.Count);
    const bool serves = view.Type == Type::Int32 || view.Type == Type::UInt64;
    points.GlobalIds = serves ? view : winnow::Convert<Id>(view);
  }
  else
  {
    return std::nullopt;
  }
  points.PositionOf = PositionsOf(data);
  return points;
}

}

void FlagSharedPoints(const winnow::Ranks& ranks, const std::vector<SampledLeaf>& leaves,
  std::vector<winnow::SampleSet>& samples, bool hasAllPieces)
{
  std::vector<winnow::PointsOfPiece> pieces;
  std::vector<winnow::Array*> ghosts;
  ranks.Together(
    [&]
    {
      for (std::size_t index = 0; index < leaves.size(); ++index)
      {
        if (const auto points = DescribePoints(leaves[index]))
        {
          pieces.emplace_back(*points).Ghosts = *ghosts.emplace_back(&samples[index].Ghosts);
        }
      }
    });
  winnow::FlagSharedPoints(ranks, pieces, hasAllPieces);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece)
  {
    *ghosts[piece] = pieces[piece].Ghosts;
  }
}

}

#include "MergeAcrossPieces.h"

#include "../Read/JoinedGeometry.h"
#include "Seams.h"

#include <vtkDataObject.h>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// The survivor first. The piece's input points are numbered from `first`.
std::vector<Id> MembersOf(const MergedPiece& piece, Id point, Id first)
{
  std::vector<Id> members{ first + piece.Survivors.IdAt(point) };
  const winnow::IdLists& groups = piece.Groups;
  if (groups.Count > 0)
  {
    for (Id entry = groups.OffsetOf(point); entry < groups.OffsetOf(point + 1); ++entry)
    {
      if (const Id member = first + groups.Ids.IdAt(entry); member != members.front())
      {
        members.push_back(member);
      }
    }
  }
  return members;
}

template <typename T>
std::vector<T> Collect(const std::vector<MergedPiece>& pieces, T MergedPiece::* part)
{
  std::vector<T> parts(pieces.size());
  std::transform(pieces.begin(), pieces.end(), parts.begin(), std::mem_fn(part));
  return parts;
}

}

MergeCounts MergeAcrossPieces(const winnow::Ranks& ranks, const MergeRequest& request,
  const std::vector<vtkDataSet*>& blocks, const JoinedFields& given,
  const std::vector<MergedPiece>& pieces)
{
  const std::vector<vtkDataSet*> outputs = Collect(pieces, &MergedPiece::Output);
  const JoinedFields merged(ranks, outputs, vtkDataObject::POINT);
  const Array points = JoinPoints(outputs, WidestPointType(ranks, outputs));
  Array mustMatch;
  ranks.Together([&] { mustMatch = ReadMustMatch(merged, request); });

  // Global ids must name the copies of a point alike, even if nothing merges within a piece.
  winnow::MergeOptions options = request.Options;
  if (options.By == winnow::MergeBy::Nothing)
  {
    options.By = winnow::MergeBy::Position;
    options.Tolerance = 0;
  }
  const winnow::Seams seams =
    FindSeams(ranks, merged.Tuples, points, mustMatch, merged.ViewGhosts(), options);
  MergeCounts counts{ 0, static_cast<Id>(seams.Copies().size()), 0, {}, 0 };
  if (request.CountsEdges)
  {
    counts.Edges = CorrectSeamEdges(ranks, seams, JoinCells(outputs, false),
      JoinedFields(ranks, outputs, vtkDataObject::CELL).ViewGhosts());
  }

  const auto membersOf = [&](Id point)
  {
    const Id piece = merged.Tuples.PartOf(point);
    return MembersOf(
      pieces[piece], point - merged.Tuples.ItemsOf(piece).Begin, given.Tuples.ItemsOf(piece).Begin);
  };
  const SeamWriter writer(outputs, merged, seams, GroupSeams(ranks, seams, membersOf));
  Array moving;
  if (request.AveragesPositions && request.Options.Tolerance > 0)
  {
    const winnow::ValueType type = Promote(WidestPointType(ranks, blocks), points.Type);
    ranks.Together([&] { moving = JoinPoints(blocks, type); });
  }
  writer.SharePositions(points, moving);
  Array weights;
  if (request.WeighsBySize)
  {
    weights = Join(Collect(pieces, &MergedPiece::Weights), winnow::ValueType::Float64, 1);
  }
  writer.SharePointData(given, request.JoinsBlocks, request.AveragesData, weights);
  writer.WriteIdsAndFlags();
  return counts;
}

}

// Pieces first tell each other their extents, or their ranges of ids. Only the points in an overlap
// are then claimed, each at a rank that its id picks, so no rank sees more than its share.
#include "SharedPoints.h"

#include "Arrays.h"
#include "Geometry.h"

#include <vtkDataSet.h>
#include <vtkPointData.h>

#include <tbb/parallel_sort.h>

#include <array>
#include <string_view>
#include <tuple>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Inclusive, along three axes. A range of ids uses the first alone.
struct Box
{
  std::array<Id, 3> Low;
  std::array<Id, 3> High;

  std::optional<Box> Overlap(const Box& other) const
  {
    Box both{};
    for (int axis = 0; axis < 3; ++axis)
    {
      both.Low[axis] = std::max(this->Low[axis], other.Low[axis]);
      both.High[axis] = std::min(this->High[axis], other.High[axis]);
      if (both.Low[axis] > both.High[axis])
      {
        return std::nullopt;
      }
    }
    return both;
  }
};

struct Piece
{
  int Mesh;
  int Rank;
  int Block;
  bool IsLattice;
  Box Bounds;
};

struct Claim
{
  int Mesh;
  /// Its index among the pieces of all ranks.
  int Claimant;
  /// A global id; or an index in the lattice, hashed with the position, since unrelated grids may
  /// well have the same extent.
  std::array<Id, 2> Name;
  Id Point;

  bool IsSamePoint(const Claim& other) const
  {
    return this->Mesh == other.Mesh && this->Name == other.Name;
  }
  bool operator<(const Claim& other) const
  {
    return std::tie(this->Mesh, this->Name[0], this->Name[1], this->Claimant) <
      std::tie(other.Mesh, other.Name[0], other.Name[1], other.Claimant);
  }
};

vtkDataSet* DataOf(const SampledBlock& block)
{
  return vtkDataSet::SafeDownCast(block.Place.Data);
}

bool MayShare(const SampledBlock& block)
{
  return block.Values.Association == vtkDataObject::FIELD_ASSOCIATION_POINTS &&
    block.Values.Tuples > 0 &&
    (IsLattice(DataOf(block)) || DataOf(block)->GetPointData()->GetGlobalIds());
}

winnow::ArrayView GlobalIds(const SampledBlock& block)
{
  const winnow::ArrayView view =
    ViewArray(DataOf(block)->GetPointData()->GetGlobalIds(), block.Values.Tuples);
  const bool wide = view.Type == winnow::ValueType::Int64 || view.Type == winnow::ValueType::UInt64;
  return wide ? view : OwningView(Convert<Id>(view));
}

Box BoundsOf(const SampledBlock& block)
{
  if (const int* extent = ExtentOf(DataOf(block)))
  {
    return { { extent[0], extent[2], extent[4] }, { extent[1], extent[3], extent[5] } };
  }
  // A negative id means that the point has none.
  const winnow::ArrayView ids = GlobalIds(block);
  const auto* first = static_cast<const Id*>(ids.Columns[0]);
  const auto [least, most] = std::minmax_element(first, first + ids.Tuples);
  return { { std::max<Id>(*least, 0), 0, 0 }, { *most, 0, 0 } };
}

using Visit = std::function<void(Id point, std::array<Id, 2> name)>;

void VisitLattice(
  vtkDataSet* data, const Box& own, const std::vector<Box>& overlaps, const Visit& visit)
{
  const std::array<Id, 3> size = LatticeOf(data).Dimensions;
  std::vector<bool> seen(data->GetNumberOfPoints());
  const auto visitOnce = [&](Id x, Id y, Id z)
  {
    const Id point = x - own.Low[0] + size[0] * (y - own.Low[1] + size[1] * (z - own.Low[2]));
    if (!seen[point])
    {
      seen[point] = true;
      std::array<double, 4> place{ 0, 0, 0, static_cast<double>(z) };
      data->GetPoint(point, place.data());
      const std::string_view bytes(reinterpret_cast<const char*>(place.data()), sizeof(place));
      visit(
        point, { static_cast<Id>(std::hash<std::string_view>{}(bytes)), x + y * (Id{ 1 } << 32) });
    }
  };
  for (const Box& box : overlaps)
  {
    for (Id z = box.Low[2]; z <= box.High[2]; ++z)
    {
      for (Id y = box.Low[1]; y <= box.High[1]; ++y)
      {
        for (Id x = box.Low[0]; x <= box.High[0]; ++x)
        {
          visitOnce(x, y, z);
        }
      }
    }
  }
}

void VisitIds(const winnow::ArrayView& ids, std::vector<Box> overlaps, const Visit& visit)
{
  // With each High raised to the greatest so far, one search says whether any range holds an id.
  std::sort(overlaps.begin(), overlaps.end(),
    [](const Box& a, const Box& b) { return a.Low[0] < b.Low[0]; });
  for (std::size_t index = 1; index < overlaps.size(); ++index)
  {
    overlaps[index].High[0] = std::max(overlaps[index].High[0], overlaps[index - 1].High[0]);
  }
  for (Id point = 0; point < ids.Tuples; ++point)
  {
    const Id id = ids.Get<Id>(point);
    const auto after = std::partition_point(
      overlaps.begin(), overlaps.end(), [id](const Box& box) { return box.Low[0] <= id; });
    if (after != overlaps.begin() && id <= std::prev(after)->High[0])
    {
      visit(point, { id, 0 });
    }
  }
}

void MakeClaims(const std::vector<Piece>& pieces, int claimant, const SampledBlock& block,
  std::vector<std::vector<Claim>>& byRank)
{
  const Piece& own = pieces[claimant];
  std::vector<Box> overlaps;
  for (const Piece& other : pieces)
  {
    const bool related =
      &other != &own && other.Mesh == own.Mesh && other.IsLattice == own.IsLattice;
    if (const auto overlap = related ? own.Bounds.Overlap(other.Bounds) : std::nullopt)
    {
      overlaps.push_back(*overlap);
    }
  }
  if (overlaps.empty())
  {
    return;
  }
  const auto ghosts =
    BlockReader(block.Place.Data, {}).ViewGhosts(block.Values.Fields, block.Values.Tuples);
  const Visit claim = [&](Id point, std::array<Id, 2> name)
  {
    if (!ghosts || (ghosts->Get<std::uint8_t>(point) & vtkDataSetAttributes::DUPLICATEPOINT) == 0)
    {
      byRank[static_cast<winnow::Word>(name[0]) % byRank.size()].push_back(
        { own.Mesh, claimant, name, point });
    }
  };
  if (own.IsLattice)
  {
    VisitLattice(DataOf(block), own.Bounds, overlaps, claim);
  }
  else
  {
    VisitIds(GlobalIds(block), std::move(overlaps), claim);
  }
}

/// The claims that an earlier piece's claim beats, by the rank that made them.
std::vector<std::vector<Claim>> Judge(
  std::vector<Claim> claims, const std::vector<Piece>& pieces, int ranks)
{
  tbb::parallel_sort(claims.begin(), claims.end());
  std::vector<std::vector<Claim>> beaten(ranks);
  const Claim* winner = nullptr;
  for (const Claim& claim : claims)
  {
    winner = winner && winner->IsSamePoint(claim) ? winner : &claim;
    if (claim.Claimant != winner->Claimant)
    {
      beaten[pieces[claim.Claimant].Rank].push_back(claim);
    }
  }
  return beaten;
}

}

void FindSharedPoints(const Ranks& ranks, std::vector<SampledBlock>& blocks)
{
  std::vector<Piece> pieces;
  ranks.Together(
    [&]
    {
      const auto count = static_cast<int>(blocks.size());
      const auto meshOf = [&](int index)
      { return index >= 0 && index < count ? blocks[index].Place.Mesh : -1; };
      for (int index = 0; index < count; ++index)
      {
        const int mesh = meshOf(index);
        const bool isPiece =
          ranks.Count() > 1 || meshOf(index - 1) == mesh || meshOf(index + 1) == mesh;
        if (isPiece && MayShare(blocks[index]))
        {
          pieces.push_back({ mesh, ranks.Own(), index, IsLattice(DataOf(blocks[index])),
            BoundsOf(blocks[index]) });
        }
      }
    });
  pieces = ranks.AllGather(pieces);
  if (pieces.size() < 2)
  {
    return;
  }

  std::vector<std::vector<Claim>> outgoing(ranks.Count());
  ranks.Together(
    [&]
    {
      for (int index = 0; index < static_cast<int>(pieces.size()); ++index)
      {
        if (pieces[index].Rank == ranks.Own())
        {
          MakeClaims(pieces, index, blocks[pieces[index].Block], outgoing);
        }
      }
    });
  std::vector<Claim> claims = ranks.Exchange(outgoing);
  ranks.Together([&] { outgoing = Judge(std::move(claims), pieces, ranks.Count()); });
  for (const Claim& claim : ranks.Exchange(outgoing))
  {
    blocks[pieces[claim.Claimant].Block].CountedElsewhere.push_back(claim.Point);
  }
}

}

#include "Seeds.h"

#include "../Read/Geometry.h"
#include "../Read/Visibility.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

#include <vtkDataSet.h>

#include <algorithm>
#include <mutex>
#include <tuple>

using winnow::Array, winnow::Id, winnow::Rule, winnow::Word, winnow::WordBits;

namespace vtkwinnow
{
namespace
{

struct Candidate
{
  /// Of equally close ones, that which the whole would list first.
  auto Order() const { return std::tie(this->Distance, this->Mesh, this->GlobalId, this->Index); }

  bool IsCopyOf(const Candidate& other) const
  {
    const bool sameIndex =
      this->Frame >= 0 && this->Frame == other.Frame && this->Index == other.Index;
    const bool samePlace =
      this->At.X == other.At.X && this->At.Y == other.At.Y && this->At.Z == other.At.Z;
    const bool otherId = this->Whole == other.Whole && this->GlobalId != other.GlobalId &&
      std::min(this->GlobalId, other.GlobalId) >= 0;
    return this->Point >= 0 && this->Group == other.Group && (sameIndex || (samePlace && !otherId));
  }

  /// Squared.
  double Distance = HUGE_VAL;
  Id Point = -1;
  winnow::Position At{};
  Id Mesh = 0;
  Id Whole = 0;
  Id Group = 0;
  Id GlobalId = -1;
  int Frame = -1;
  /// Along z, y and x.
  winnow::Index3 Index{};
};

Candidate FindClosest(vtkDataSet* data, const winnow::Position& target)
{
  winnow::Context host(winnow::Location::Host);
  Block block = Block::OnItsOwn(host, data);
  const winnow::CellSet cells = ReadCells(block);
  const Rule isUsed = Rule::Of(Rule::Kind::AnyCell, { IsPresentCell(block, cells) });
  const Rule counts = Rule::Of(Rule::Kind::AllOf, { isUsed, IsPresentPoint(block, cells) });
  const winnow::GatherMap used =
    Compact(host, SelectPoints(host, cells, counts), cells.PointCount());
  const Array points =
    winnow::Convert<double>(GatherOnHost(ViewPoints(data, winnow::ValueType::Float64), used));
  constexpr std::pair<double, Id> none{ HUGE_VAL, -1 };
  auto best = none;
  std::mutex mutex;
  winnow::ForEachSpan(used.Count, winnow::LightGrain,
    [&](winnow::Span span)
    {
      auto own = none;
      for (Id point = span.Begin; point < span.End; ++point)
      {
        const auto [x, y, z] = points.Data<winnow::Position>()[point];
        const auto square = [](double gap) { return gap * gap; };
        const double distance = square(x - target.X) + square(y - target.Y) + square(z - target.Z);
        own = distance < own.first ? std::pair{ distance, point } : own;
      }
      const std::lock_guard lock(mutex);
      best = std::min(best, own);
    });
  const auto [distance, point] = best;
  return point < 0 ? Candidate{}
                   : Candidate{ distance, SourceIds(host, used).IdAt(point),
                       points.Data<winnow::Position>()[point] };
}

void Identify(Candidate& candidate, const winnow::RegionPiece& piece)
{
  candidate.Mesh = piece.Mesh;
  candidate.Whole = piece.Whole;
  candidate.Group = piece.Group;
  candidate.GlobalId = piece.PointIds ? piece.PointIds.IdAt(candidate.Point) : -1;
  if (piece.OnLattice && !piece.OnLattice->Sites)
  {
    const auto& [lattice, sites, place] = *piece.OnLattice;
    candidate.Frame = place.Frame;
    for (Id axis = 0, rest = candidate.Point; axis < 3; rest /= lattice.Dimensions[axis++])
    {
      candidate.Index[2 - axis] =
        place.First[axis] + rest % lattice.Dimensions[axis] * place.Stride[axis];
    }
  }
}

}

Rule IsSeeded(const winnow::CellSet& cells, const std::vector<Id>& seeds, bool arePoints)
{
  const Id count = arePoints ? cells.PointCount() : cells.Count();
  const Array flags = winnow::Sequence(winnow::WordCount(count), 0);
  for (const Id seed : seeds)
  {
    if (seed >= 0 && seed < count)
    {
      flags.Data<Word>()[seed / WordBits] |= Word{ 1 } << seed % WordBits;
    }
  }
  return arePoints ? Rule::Of(Rule::Kind::AnyCorner, { Rule::Flagged(flags) })
                   : Rule::Flagged(flags);
}

std::vector<std::vector<Id>> FindClosestPoints(const winnow::Ranks& ranks,
  const std::vector<Leaf>& leaves, const std::vector<winnow::RegionPiece>& pieces,
  const winnow::Position& target)
{
  std::vector<Candidate> own(leaves.size());
  const auto find = [&](Id leaf)
  {
    own[leaf] = FindClosest(vtkDataSet::SafeDownCast(leaves[leaf].Data), target);
    if (own[leaf].Point >= 0)
    {
      Identify(own[leaf], pieces[leaf]);
    }
  };
  ranks.Together([&] { winnow::ForEachToTheEnd(static_cast<Id>(leaves.size()), find); });
  const std::vector<Candidate> all = ranks.Gather(own);
  const auto best = std::min_element(all.begin(), all.end(),
    [](const Candidate& a, const Candidate& b) { return a.Order() < b.Order(); });
  std::vector<std::vector<Id>> seeds(leaves.size());
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
  {
    if (own[leaf].IsCopyOf(*best))
    {
      seeds[leaf] = { own[leaf].Point };
    }
  }
  return seeds;
}

}

#include "Seeds.h"

#include "Geometry.h"
#include "JoinedGeometry.h"
#include "Visibility.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

#include <vtkDataSet.h>

#include <mutex>

using winnow::Array, winnow::Id, winnow::Rule, winnow::Word, winnow::WordBits;

namespace vtkwinnow
{
namespace
{

/// The squared distance, and the point.
using Candidate = std::pair<double, Id>;
constexpr Candidate NoCandidate{ HUGE_VAL, -1 };

Candidate FindClosest(vtkDataSet* data, const winnow::Position& target)
{
  winnow::Context host(winnow::Location::Host);
  Block block = Block::OnItsOwn(host, data);
  const winnow::CellSet cells = ReadCells(block);
  const winnow::GatherMap used = SelectPointsFromHost(
    host, cells, Rule::Of(Rule::Kind::AnyCell, { IsPresentCell(block, cells) }));
  const Array points =
    winnow::Convert<double>(GatherPoints(data, used, winnow::ValueType::Float64));
  Candidate best = NoCandidate;
  std::mutex mutex;
  winnow::ForEachSpan(used.Count, winnow::LightGrain,
    [&](winnow::Span span)
    {
      Candidate own = NoCandidate;
      for (Id point = span.Begin; point < span.End; ++point)
      {
        const auto [x, y, z] = points.Data<winnow::Position>()[point];
        const auto square = [](double gap) { return gap * gap; };
        const double distance = square(x - target.X) + square(y - target.Y) + square(z - target.Z);
        own = distance < own.first ? Candidate{ distance, point } : own;
      }
      const std::lock_guard lock(mutex);
      best = std::min(best, own);
    });
  return { best.first, best.second < 0 ? -1 : SourceIds(host, used).IdAt(best.second) };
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
  const std::vector<vtkDataSet*>& blocks, const std::map<Id, std::vector<std::size_t>>& groups,
  const winnow::Position& target)
{
  std::vector<Candidate> candidates(blocks.size());
  const auto find = [&](Id block) { candidates[block] = FindClosest(blocks[block], target); };
  ranks.Together([&] { winnow::ForEachToTheEnd(static_cast<Id>(blocks.size()), find); });
  std::vector<std::vector<Id>> seeds(blocks.size());
  for (const auto& [key, members] : groups)
  {
    const auto best = std::min_element(members.begin(), members.end(),
      [&](std::size_t a, std::size_t b) { return candidates[a].first < candidates[b].first; });
    const double own = members.empty() ? HUGE_VAL : candidates[*best].first;
    const bool isAsClose = ranks.Least(own) == own && !members.empty();
    if (ranks.Least(isAsClose ? ranks.Own() : ranks.Count()) == ranks.Own())
    {
      seeds[*best] = { candidates[*best].second };
    }
  }
  return seeds;
}

}

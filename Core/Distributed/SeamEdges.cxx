// Only an edge with both ends on a seam can be in several pieces. Those are taken out of their own
// pieces' counts, and counted again by their global ids, each at a rank that the ids pick.
#include "Mesh/CellPortal.h"
#include "Runtime/Hash.h"

#include <winnow/HostParallel.h>
#include <winnow/operations/Seams.h>

#include <mutex>
#include <tuple>

namespace winnow
{
namespace
{

struct EdgeUse
{
  Id Low;
  Id High;
  Id IsGhost;

  bool operator<(const EdgeUse& other) const
  {
    return std::tie(this->Low, this->High) < std::tie(other.Low, other.High);
  }
};

EdgeCounts Tally(std::vector<EdgeUse> uses)
{
  std::sort(uses.begin(), uses.end());
  EdgeCounts counts;
  for (auto first = uses.begin(), end = first; first != uses.end(); first = end)
  {
    end = std::upper_bound(first, uses.end(), *first);
    const auto owned = std::count_if(first, end, [](const EdgeUse& use) { return !use.IsGhost; });
    counts.Open += owned == 1 && end - first == 1;
    counts.NonManifold += owned > 2;
  }
  return counts;
}

/// By this rank's point numbers.
std::vector<EdgeUse> ListSeamEdges(
  const Seams& seams, const CellSet& joined, const Array& cellGhosts)
{
  std::vector<bool> isOnSeam(joined.PointCount());
  for (const std::vector<Id>* points : { &seams.Copies(), &seams.Owners })
  {
    std::for_each(points->begin(), points->end(), [&](Id point) { isOnSeam[point] = true; });
  }
  Context host(Location::Host);
  const CellSet listed = Upload(host, joined);
  const Array ghosts = Upload(host, cellGhosts);
  const CellPortal cells(host, listed, ghosts);
  std::vector<EdgeUse> uses;
  std::mutex mutex;
  ForEachIndex(listed.Count(),
    [&](Id cell)
    {
      cells.ForEachEdge(cell,
        [&](Id low, Id high)
        {
          if (isOnSeam[low] && isOnSeam[high])
          {
            const std::lock_guard lock(mutex);
            uses.push_back({ low, high, cells.IsGhost(cell) });
          }
        });
    });
  return uses;
}

}

EdgeCounts CorrectSeamEdges(
  const Ranks& ranks, const Seams& seams, const CellSet& cells, const Array& cellGhosts)
{
  EdgeCounts apart;
  std::vector<std::vector<EdgeUse>> outgoing(ranks.Count());
  ranks.Together(
    [&]
    {
      const std::vector<EdgeUse> uses = ListSeamEdges(seams, cells, cellGhosts);
      apart = Tally(uses);
      const Id* ids = seams.GlobalIds.Data<Id>();
      for (const EdgeUse& use : uses)
      {
        // A ghost's owner speaks for it.
        if (const auto [low, high] = std::minmax(ids[use.Low], ids[use.High]); !use.IsGhost)
        {
          outgoing[TopBits(Mix(0, low), 32) % ranks.Count()].push_back({ low, high, 0 });
        }
      }
    });
  const EdgeCounts across = Tally(ranks.Exchange(std::move(outgoing)));
  return { across.Open - apart.Open, across.NonManifold - apart.NonManifold };
}

}

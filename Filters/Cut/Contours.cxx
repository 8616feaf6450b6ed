#include "Contours.h"

#include "../Pipeline/MapBlocks.h"
#include "../Pipeline/Run.h"

#include <winnow/Transfer.h>

using winnow::Id, winnow::Position;

namespace vtkwinnow
{
namespace
{

std::optional<winnow::ContourJob> ReadContourJob(
  Block& block, const BlockCut& cut, const ContourRequest& request)
{
  const std::optional<winnow::Field> field = request.ReadField(block);
  if (!field)
  {
    return std::nullopt;
  }
  winnow::ContourJob job = request.Job;
  job.Mesh = cut.Mesh;
  job.Of = *field;
  return job;
}

/// Finds positions again although two blocks have rounded them differently.
class NearPositions
{
public:
  explicit NearPositions(std::vector<Position> positions)
    : Sorted(std::move(positions))
  {
    const Position first = this->Sorted.front();
    double reach = 0;
    double spread = 0;
    for (const Position& at : this->Sorted)
    {
      reach = std::max({ reach, std::fabs(at.X), std::fabs(at.Y), std::fabs(at.Z) });
      spread = std::max(spread, GapOf(at, first));
    }
    this->Tolerance = 1e-7 * spread + 1e-14 * reach;
    std::sort(this->Sorted.begin(), this->Sorted.end(),
      [](const Position& a, const Position& b) { return KeyOf(a) < KeyOf(b); });
  }

  bool Has(const Position& at) const
  {
    auto near = std::partition_point(this->Sorted.begin(), this->Sorted.end(),
      [&](const Position& other) { return KeyOf(other) < KeyOf(at) - 2 * this->Tolerance; });
    for (; near != this->Sorted.end() && KeyOf(*near) <= KeyOf(at) + 2 * this->Tolerance; ++near)
    {
      if (GapOf(*near, at) <= this->Tolerance)
      {
        return true;
      }
    }
    return false;
  }

private:
  /// Along a direction in which no row of a mesh is likely to lie flat.
  static double KeyOf(const Position& at) { return 0.7548 * at.X + 0.5698 * at.Y + 0.4301 * at.Z; }
  static double GapOf(const Position& a, const Position& b)
  {
    return std::max({ std::fabs(a.X - b.X), std::fabs(a.Y - b.Y), std::fabs(a.Z - b.Z) });
  }

  std::vector<Position> Sorted;
  double Tolerance;
};

/// Drops the facets whose centres are among those given.
void DropGiven(winnow::Rims& rims, const NearPositions& given)
{
  const auto count = static_cast<Id>(rims.MissedCentres.size());
  winnow::Array ids = winnow::Array::Allocate(winnow::ValueType::Int64, count);
  ids.Tuples = 0;
  for (Id facet = 0; facet < count; ++facet)
  {
    if (!given.Has(rims.MissedCentres[facet]))
    {
      ids.Data<Id>()[ids.Tuples++] = facet;
    }
  }
  winnow::Context host(winnow::Location::Host);
  const auto map = winnow::GatherMap::Of(ids, count);
  const winnow::CellSet& cells = rims.Missed.Cells;
  const auto points = winnow::GatherMap::Identity(cells.PointCount());
  rims.Missed = { GatherCells(host, cells, map, GatherCorners(host, cells, map, points), {}),
    Gather(host, rims.Missed.Sources, map) };
}

/// For each leaf, those that no other piece gives. Collective.
std::vector<winnow::Rims> FindRimsOfPieces(const winnow::Ranks& ranks,
  const std::vector<vtkDataSet*>& leaves, const Pieces& pieces, const ContourRequest& request)
{
  std::vector<winnow::Rims> rims(leaves.size());
  const auto find = [&](Id index)
  {
    winnow::Context host(winnow::Location::Host);
    Block block = Block::OnItsOwn(host, leaves[index]);
    block.Index = index;
    const BlockCut cut(block, pieces, request.Options);
    if (const auto job = ReadContourJob(block, cut, request))
    {
      rims[index] = FindRims(host, *job);
    }
  };
  ranks.Together([&] { winnow::ForEachToTheEnd(static_cast<Id>(leaves.size()), find); });
  Id missed = 0;
  std::vector<Position> given;
  for (const winnow::Rims& own : rims)
  {
    missed += own.Missed.Sources.Tuples;
    std::copy_if(own.GivenCentres.begin(), own.GivenCentres.end(), std::back_inserter(given),
      [](const Position& at) { return std::isfinite(at.X + at.Y + at.Z); });
  }
  given = ranks.Total(missed) > 0 ? ranks.Gather(given) : std::vector<Position>();
  if (missed > 0 && !given.empty())
  {
    const NearPositions near(std::move(given));
    for (winnow::Rims& own : rims)
    {
      if (!own.MissedCentres.empty())
      {
        DropGiven(own, near);
      }
    }
  }
  return rims;
}

}

void MapContours(
  Run& run, vtkDataObject* output, const Pieces& pieces, const ContourRequest& request)
{
  const winnow::Ranks ranks = run.HasAPieceOnEachRank ? run.Ranks : winnow::Ranks();
  std::vector<vtkDataSet*> leaves;
  ranks.Together(
    [&]
    {
      RequireArrays(run, request.Arrays);
      leaves = DataSetsOf(run.Input);
    });
  const std::vector<winnow::Rims> rims = ranks.Count() > 1 || leaves.size() > 1
    ? FindRimsOfPieces(ranks, leaves, pieces, request)
    : std::vector<winnow::Rims>();
  MapBlocks(run, output, CellWorkload,
    [&](Block& block)
    {
      const BlockCut cut(block, pieces, request.Options);
      if (std::optional<winnow::ContourJob> job = ReadContourJob(block, cut, request))
      {
        job->Rims = rims.empty() ? std::nullopt : std::optional(rims[block.Index].Missed);
        cut.Write(block, Contour(block.Context, *job));
      }
    });
}

}

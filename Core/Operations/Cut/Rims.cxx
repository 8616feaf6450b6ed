// Where a level falls on a mesh's boundary, no cell beyond it is there to give the contour.
#include "CutCells.h"
#include "Fields.h"
#include "Prepare.h"
#include "Walks.h"

#include <winnow/Transfer.h>

#include <mutex>

namespace winnow
{
namespace
{

/// A facet whose points are all at the level.
struct LevelFacet
{
  /// As the contour would wind, and ascending.
  std::vector<Id> Points;
  std::vector<Id> Sorted;
  Id Cell;
  bool HasBelow;
  bool HasAbove;
};

bool IsAtEnd(Id place, Id size)
{
  return size > 1 && (place == 0 || place == size - 1);
}

/// The flags of the points at the level on a lattice's sides; no array if there are none.
Array FlagSidePoints(Context& host, const CutMesh& mesh, const Field& of, Between at)
{
  const Box box = Lattice(*mesh.Cells.Lattice).Points;
  const FieldPortal field(host, mesh, of);
  std::once_flag made;
  Array flags;
  ForEachSpan(box.Size.Y * box.Size.Z, 64,
    [&](Span rows)
    {
      for (Id row = rows.Begin; row < rows.End; ++row)
      {
        const bool isSide =
          IsAtEnd(row % box.Size.Y, box.Size.Y) || IsAtEnd(row / box.Size.Y, box.Size.Z);
        for (Id x = 0; x < box.Size.X; x += isSide ? 1 : std::max<Id>(box.Size.X - 1, 1))
        {
          const Id point = row * box.Size.X + x;
          if (const double value = field.Get(point); value >= at.Lower && value <= at.Upper)
          {
            std::call_once(made,
              [&]
              {
                flags = Array::Allocate(ValueType::UInt64, WordCount(box.Count()));
                std::fill_n(flags.Data<Word>(), flags.Tuples, 0);
              });
            SetFlag(WriterOf<Word>(host, flags), point);
          }
        }
      }
    });
  return flags;
}

/// Calls visit(point ids, how many must differ) for the faces of a solid, the edges of a polygon or
/// the ends of lines.
template <typename Visit>
void ForEachFacet(const CutCells& cells, Id id, const CutCells::Cell& cell, const Visit& visit)
{
  std::vector<Id> points;
  const FaceTable& table = cell.GetFaces();
  const Id faces =
    cell.Dimension < 3 ? 0 : (cell.HasCases() ? table.Count : cells.Faces.CountOf(id));
  for (Id number = 0; number < faces; ++number, points.clear())
  {
    if (cell.HasCases())
    {
      for (std::uint32_t order = table.Orders[number], left = order >> 28; left > 0; --left)
      {
        points.push_back(cell[order >> 4 * points.size() & 15]);
      }
    }
    else
    {
      const ListedFace face = cells.Faces.Of(id, number);
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        points.push_back(face[corner]);
      }
    }
    if (cells.IsMirrored)
    {
      std::reverse(points.begin(), points.end());
    }
    visit(points, 3);
  }
  if (cell.Dimension == 2)
  {
    ForEachPolygon(cell,
      [&](const CutCells::Cell& polygon)
      {
        for (Id corner = 0; corner < polygon.Size; ++corner)
        {
          visit(points = { polygon[corner], polygon[CornerAfter(polygon, corner)] }, 2);
        }
      });
  }
  for (Id end = 0; cell.Dimension == 1 && end < 2 * (cell.Size - 1); ++end)
  {
    visit(points = { cell[(end + 1) / 2] }, 1);
  }
}

/// On the host, of the cells that are flagged as touching.
std::vector<LevelFacet> ListLevelFacets(Context& host, const CutMesh& mesh, const Field& of,
  Between at, const Array& rimPoints, const Array& touching)
{
  const CutCells cells(host, mesh.Cells, mesh.MirroredWedges);
  const FieldPortal field(host, mesh, of);
  const auto isRim = [flags = ReaderOf<Word>(host, rimPoints)](Id point)
  { return IsFlagged(flags, point); };
  std::vector<LevelFacet> facets;
  std::mutex mutex;
  ForEachFlagged(host, ReaderOf<Word>(host, touching),
    [&](Id id)
    {
      if (cells.FaultOf(id))
      {
        return;
      }
      const CutCells::Cell cell = cells.Read(id);
      LevelFacet own{ {}, {}, id, false, false };
      bool hasNaN = false;
      for (Id corner = 0; corner < cell.Size; ++corner)
      {
        const double value = field.Get(cell[corner]);
        own.HasBelow |= value < at.Lower;
        own.HasAbove |= value > at.Upper;
        hasNaN |= std::isnan(value);
      }
      if (hasNaN)
      {
        return;
      }
      ForEachFacet(cells, id, cell,
        [&](const std::vector<Id>& points, std::size_t least)
        {
          if (std::all_of(points.begin(), points.end(), isRim))
          {
            own.Points = own.Sorted = points;
            std::sort(own.Sorted.begin(), own.Sorted.end());
            own.Sorted.erase(std::unique(own.Sorted.begin(), own.Sorted.end()), own.Sorted.end());
            if (own.Sorted.size() >= least)
            {
              const std::lock_guard lock(mutex);
              facets.push_back(own);
            }
          }
        });
    });
  return facets;
}

/// Whether the points are all on one side of the lattice.
bool IsOnSide(const LatticeCells& cells, const std::vector<Id>& sorted)
{
  const Box box = Lattice(cells).Points;
  const Id3 low = box.PlaceOf(sorted.front());
  const Id3 high = box.PlaceOf(sorted.back());
  return (low.X == high.X && IsAtEnd(low.X, box.Size.X)) ||
    (low.Y == high.Y && IsAtEnd(low.Y, box.Size.Y)) ||
    (low.Z == high.Z && IsAtEnd(low.Z, box.Size.Z));
}

/// The cells that may have a facet at the level and a corner off it, and those beside them; no
/// array if there are none. It leaves in `points` just the corners of the former.
Array FlagTouchingCells(Context& context, const CutPass& pass, Array& points)
{
  const CellSet& cells = pass.Mesh.Cells;
  const auto present = [&](const Array& flags)
  {
    return pass.Present ? CombineFlags(context, cells.Count(), Logic::Both, flags, pass.Present)
                        : flags;
  };
  int least = 3;
  for (const CellType type : pass.Types)
  {
    least = std::min(least, std::max(ShapeOf(type).Dimension, 1));
  }
  const Array mixed = present(winnow::FlagMixedCells(context, cells, points, least));
  if (Compact(context, mixed, cells.Count()).Count == 0)
  {
    return {};
  }
  points = CombineFlags(
    context, cells.PointCount(), Logic::Both, points, FlagUsedPoints(context, cells, mixed));
  return present(FlagByCorners(context, cells, points, false));
}

Facets AsFacets(const std::vector<LevelFacet>& listed, Id points)
{
  const auto count = static_cast<Id>(listed.size());
  const Array offsets = Sequence(count + 1, 0);
  for (Id facet = 0; facet < count; ++facet)
  {
    offsets.Data<Id>()[facet + 1] =
      offsets.IdAt(facet) + static_cast<Id>(listed[facet].Points.size());
  }
  Facets facets{ CellSet::Of({ count, 0, points,
                   Array::Allocate(ValueType::Int64, offsets.IdAt(count)), offsets }),
    Array::Allocate(ValueType::Int64, count) };
  facets.Cells.Types = Array::Allocate(ValueType::UInt8, count);
  for (Id facet = 0; facet < count; ++facet)
  {
    const std::vector<Id>& ids = listed[facet].Points;
    const auto size = static_cast<Id>(ids.size());
    std::copy(ids.begin(), ids.end(), facets.Cells.Corners.Ids.Data<Id>() + offsets.IdAt(facet));
    facets.Cells.Types.Data<CellType>()[facet] =
      TypeOf(static_cast<PolyKind>(std::min<Id>(size, 3) - 1), size);
    facets.Sources.Data<Id>()[facet] = listed[facet].Cell;
  }
  return facets;
}

}

Rims FindRims(Context& context, const ContourJob& job)
{
  return FindRims(context, job, std::nullopt);
}

Rims FindRims(Context& context, const ContourJob& job, std::optional<CutPass> pass)
{
  const CutMesh& mesh = job.Mesh;
  if (mesh.Cells.Count() == 0)
  {
    return {};
  }
  CheckField(mesh, job.Of);
  Context host(Location::Host);
  const auto isOnDevice = [](const Array& array)
  { return array && !array.Made && array.Where != Location::Host; };
  const auto onHost = [&](const Array& array)
  { return isOnDevice(array) ? Download(context, array) : Upload(host, array); };
  // A lattice without holes has no boundary but its sides, which the host reads in a moment.
  const bool usesSides = mesh.Cells.Lattice && AlwaysHolds(mesh.Present) &&
    !isOnDevice(job.Of.Values) && !isOnDevice(mesh.Points);
  Context& work = usesSides ? host : context;
  if (usesSides || !pass)
  {
    pass = BeginPass(work, mesh);
    pass->Of = job.Of;
    pass->Of.Values = Upload(work, job.Of.Values);
  }
  // The mesh and the field on the host, once a level needs them.
  std::optional<ContourJob> seen;
  Rims rims;
  std::vector<LevelFacet> missed;
  for (const Level& level : LevelsOf(job))
  {
    const Between at{ level.Least(), level.Value + level.Slack };
    Array points = usesSides ? FlagSidePoints(host, pass->Mesh, pass->Of, at)
                             : FlagWithin(work, pass->Mesh, pass->Of, at);
    const Array touching = points && Compact(work, points, mesh.Cells.PointCount()).Count > 0
      ? FlagTouchingCells(work, *pass, points)
      : Array{};
    if (!touching)
    {
      continue;
    }
    if (!seen)
    {
      seen = { pass->Mesh, pass->Of, {} };
      if (work.GetLocation() != Location::Host)
      {
        const bool idsAreOnHost = !mesh.Cells.Corners.IsOnDevice();
        seen->Mesh.Cells = Upload(host, idsAreOnHost ? mesh.Cells : Download(work, mesh.Cells));
        seen->Mesh.Lattice = mesh.Lattice;
        seen->Mesh.Points = onHost(mesh.Points);
        seen->Of.Values = onHost(job.Of.Values);
      }
    }
    const PointPortal positions(host, seen->Mesh);
    std::vector<LevelFacet> facets = ListLevelFacets(
      host, seen->Mesh, seen->Of, at, Download(work, points), Download(work, touching));
    std::sort(facets.begin(), facets.end(),
      [](const LevelFacet& a, const LevelFacet& b) { return a.Sorted < b.Sorted; });
    for (std::size_t index = 0; index < facets.size(); ++index)
    {
      const LevelFacet& facet = facets[index];
      const auto isSame = [&](std::size_t other)
      { return other < facets.size() && facets[other].Sorted == facet.Sorted; };
      if (isSame(index - 1) || isSame(index + 1) || !(facet.HasBelow || facet.HasAbove) ||
        (usesSides && !IsOnSide(*mesh.Cells.Lattice, facet.Sorted)))
      {
        continue;
      }
      Position sum{};
      for (const Id point : facet.Sorted)
      {
        sum = sum + positions.Get(point);
      }
      const Position centre = 1.0 / static_cast<double>(facet.Sorted.size()) * sum;
      if (facet.HasBelow)
      {
        rims.GivenCentres.push_back(centre);
      }
      else
      {
        rims.MissedCentres.push_back(centre);
        missed.push_back(facet);
      }
    }
  }
  rims.Missed = AsFacets(missed, mesh.Cells.PointCount());
  return rims;
}

}

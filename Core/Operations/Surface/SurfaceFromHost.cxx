#include "Columns/Checksum.h"
#include "Mesh/CellChunks.h"
#include "Mesh/Faces.h"
#include "Runtime/DeviceMemory.h"
#include "Runtime/Environment.h"

#include <winnow/operations/Surface.h>

namespace winnow
{
namespace
{

/// Backend bytes for a mesh that is not a lattice.
class SurfaceNeed
{
public:
  explicit SurfaceNeed(const CellSet& cells)
    : CellCount(std::max<Id>(cells.Count(), 1))
  {
    const auto bytesOf = [](const IdLists& lists)
    { return lists.Ids.Tuples * BytesOfId(lists.Limit) + lists.Offsets.Tuples * Id{ sizeof(Id) }; };
    this->Cells = bytesOf(cells.Corners) + cells.Types.Bytes();
    // No solid of VTK's has more faces than points, unless it lists its own.
    this->Faces =
      cells.Types ? cells.Corners.Ids.Tuples : cells.Count() * FacesOf(cells.OnlyType).Count;
    if (cells.Faces)
    {
      this->Cells += bytesOf(cells.Faces->FacesOfCells) + bytesOf(cells.Faces->PointsOfFaces);
      this->Faces += cells.Faces->FacesOfCells.Ids.Tuples;
    }
    this->Offsets = cells.Types ? 2 * Id{ sizeof(Id) } * cells.Count() : 0;
  }

  /// The links of all cells, and a sort of pairs for the faces of some.
  Id ToMatch(Id cells) const
  {
    constexpr Id scratch = Id{ 1 } << 18;
    const Id sorted = DivideUp(this->Faces, this->CellCount) * cells;
    return scratch + this->Offsets + sorted / 4 +
      (this->Faces + 4 * sorted) * BytesOfId(16 * this->CellCount);
  }

  Id Cells;

private:
  Id CellCount;
  Id Faces;
  Id Offsets;
};

Neighbours FindOrReuseNeighbours(
  Context& context, const SurfaceJob& job, const CellSet& cells, const Array& present)
{
  const Id count = cells.Count();
  Array key;
  key.Entry = job.NeighboursEntry;
  if (const DeviceCopy copy = FindDeviceCopy(context, key); copy.Values)
  {
    return { { count, copy.ListSize, copy.IdLimit, copy.Values, copy.Offsets, true },
      BitWidth(copy.IdLimit / count) - 2 };
  }

  const SurfaceNeed need(cells);
  const bool keeps =
    key.Entry && count > 0 && context.Affordable(need.ToMatch(count)) == need.ToMatch(count);
  const GatherMap among = keeps ? GatherMap::Identity(count) : Compact(context, present, count);
  RequireDeviceBytes(context, need.ToMatch(among.Count), "matching the faces");
  if (context.SharesHostMemory())
  {
    RequireHostBytes(need.ToMatch(among.Count), "matching the faces");
  }
  Neighbours neighbours = FindNeighbours(context, cells, among, job.Options);
  if (const IdLists& links = neighbours.Links; keeps)
  {
    context.Synchronize();
    DeviceMemory::Get().Store(
      *key.Entry, { links.Ids, links.Offsets, links.Size, links.Limit }, context.GetQueue());
  }
  return neighbours;
}

}

Boundary SurfaceFromHost(Context& context, const SurfaceJob& job, Boundary* uncovered)
{
  std::optional<Stage> stage(std::in_place, context, "classify", 0);
  CellSet cells = job.Cells;
  if (!cells.Lattice)
  {
    cells.Corners = CheckOffsetsOnce(context, cells.Corners);
    RequireDeviceBytes(
      context, IsCached(context, cells.Corners) ? 0 : SurfaceNeed(cells).Cells, "the surface");
  }
  if (job.NeighboursEntry)
  {
    ConfirmSource(*job.NeighboursEntry, cells);
  }
  CellChunks values(context, cells);
  const Rule present = values.Settle(job.Present, true);
  const Rule shown = values.Settle(job.Shown, true);
  Visibility visibility;
  visibility.Excluded = Upload(context, job.Excluded, { 0, job.Excluded.Count });
  cells = Upload(context, cells);
  visibility.Present = SelectCells(context, cells, present);
  visibility.Shown = SelectCells(
    context, cells, Rule::Of(Rule::Kind::AllOf, { Rule::Flagged(visibility.Present), shown }));

  stage.emplace(context, "match faces", 0.3);
  const Neighbours neighbours =
    cells.Lattice ? Neighbours{} : FindOrReuseNeighbours(context, job, cells, visibility.Present);

  stage.emplace(context, "list faces", 0.6);
  const auto listFaces = [&]
  {
    Boundary boundary = Surface(context, cells, neighbours, visibility, job.Options);
    boundary.FaceNumbers = job.WantFaceNumbers ? Download(context, boundary.FaceNumbers) : Array{};
    boundary.Cells = job.WantCells ? Download(context, boundary.Cells) : GatherMap{};
    boundary.Points = Download(context, boundary.Points, job.Cache);
    boundary.Corners = Download(context, boundary.Corners, job.Cache);
    return boundary;
  };
  Boundary boundary = listFaces();
  const auto count = [&](const Array& flags)
  { return Compact(context, flags, cells.Count()).Count; };
  if (uncovered && count(visibility.Shown) < count(visibility.Present))
  {
    visibility.Present = visibility.Shown;
    *uncovered = listFaces();
  }
  return boundary;
}

GatherMap DropUnusedPoints(IdLists& lists)
{
  Context host(Location::Host);
  const Rule isUsed = Rule::Of(Rule::Kind::AnyCell, { Rule{} });
  GatherMap points = Compact(host, SelectPoints(host, CellSet::Of(lists), isUsed), lists.Limit);
  lists = GatherLists(host, lists, GatherMap::Identity(lists.Count), points);
  return points;
}

}

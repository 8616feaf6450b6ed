#include "Columns/Checksum.h"
#include "Mesh/Faces.h"
#include "Mesh/Selection.h"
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

/// As in a time step whose cells have not changed.
void InheritNeighbours(Context& context, CacheEntry& entry, const CacheEntry& earlier)
{
  DeviceMemory& memory = DeviceMemory::Get();
  const bool fits = &earlier != &entry && entry.HostSum != 0 && earlier.HostSum == entry.HostSum;
  if (DeviceCopy copy = fits ? memory.Find(earlier, context.GetLocation()) : DeviceCopy{};
    copy.Values)
  {
    memory.Drop(earlier);
    memory.Store(entry, std::move(copy), context.GetQueue());
  }
}

Neighbours FindOrReuseNeighbours(
  Context& context, const SurfaceJob& job, const CellSet& cells, const Array& present)
{
  const Id count = cells.Count();
  Array key;
  key.Entry = job.NeighboursEntry;
  if (const DeviceCopy copy = FindDeviceCopy(context, key); copy.Values)
  {
    return { { count, copy.ListSize, copy.IdLimit, copy.Values, copy.Offsets, true },
      copy.NumberBits };
  }

  const Stage stage(context, "match faces", 0.3);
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
    DeviceMemory::Get().Store(*key.Entry,
      { links.Ids, links.Offsets, links.Size, links.Limit, neighbours.NumberBits },
      context.GetQueue());
  }
  return neighbours;
}

}

Boundary Surface(Context& context, const SurfaceJob& job, Boundary* uncovered)
{
  std::optional<Stage> stage(std::in_place, context, "classify", 0);
  CellSet cells = job.Cells;
  if (!cells.Lattice)
  {
    cells.Corners = CheckOffsetsOnce(context, cells.Corners);
    RequireDeviceBytes(
      context, IsCached(context, cells.Corners) ? 0 : SurfaceNeed(cells).Cells, "the surface");
  }
  const bool matches = !cells.Lattice && job.Options.OnlyKind == PolyKind::Deleted;
  if (matches && job.NeighboursEntry)
  {
    ConfirmSource(*job.NeighboursEntry, cells);
    if (job.EarlierEntry)
    {
      InheritNeighbours(context, *job.NeighboursEntry, *job.EarlierEntry);
    }
  }
  cells = Upload(context, cells);
  Selection selection(context, cells);
  Visibility visibility{ selection.OfCells(job.Present), {}, Upload(context, job.Excluded) };
  visibility.Shown = selection.OfCells(
    Rule::Of(Rule::Kind::AllOf, { Rule::Flagged(visibility.Present), job.Shown }));

  stage.reset();
  const Neighbours neighbours =
    matches ? FindOrReuseNeighbours(context, job, cells, visibility.Present) : Neighbours{};

  stage.emplace(context, "list faces", 0.6);
  const auto listFaces = [&]
  {
    Boundary boundary = Surface(context, cells, neighbours, visibility, job.Options);
    boundary.FaceNumbers = job.WantFaceNumbers ? boundary.FaceNumbers : Array{};
    boundary.Cells = job.WantCells ? boundary.Cells : GatherMap{};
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

Boundary Download(Context& context, Boundary boundary, bool keep)
{
  boundary.FaceNumbers = Download(context, boundary.FaceNumbers);
  boundary.Cells = Download(context, boundary.Cells);
  boundary.Points = Download(context, boundary.Points, keep);
  boundary.Corners = DownloadNarrow(context, boundary.Corners, keep);
  return boundary;
}

GatherMap DropUnusedPoints(IdLists& lists)
{
  Context host(Location::Host);
  const Array all = CombineFlags(host, lists.Count, Logic::All);
  GatherMap points = Compact(host, FlagUsedPoints(host, CellSet::Of(lists), all), lists.Limit);
  lists = GatherLists(host, lists, GatherMap::Identity(lists.Count), points);
  return points;
}

}

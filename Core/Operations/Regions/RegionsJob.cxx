#include "Mesh/Selection.h"
#include "Runtime/Environment.h"

#include <winnow/operations/Regions.h>

namespace winnow
{
namespace
{

/// Backend bytes, beside the cells themselves.
Id BytesToJoin(const CellSet& cells, Id present, const CellRoles<Rule>& roles, Adjacency adjacency)
{
  const bool listsFeatures = !cells.Lattice || roles.Joining;
  constexpr Id perNode = 2 * sizeof(Id);
  // A hexahedron has three edges, counted face by face, for each corner; each is sorted with its
  // ids.
  const Id perCorner = adjacency == Adjacency::Point ? 8 : 3 * 48;
  const Id corners = cells.Lattice
    ? cells.Corners.Size
    : DivideUp(cells.Corners.Ids.Tuples, std::max<Id>(cells.Count(), 1));
  const bool copies = adjacency != Adjacency::Point || cells.Lattice || present < cells.Count();
  const Id forLabels = adjacency == Adjacency::Point ? 28 : 3 * 28;
  const Id forCorner = (copies ? perCorner : 0) + (roles.Labels ? forLabels : 0);
  return present * perNode +
    (listsFeatures ? cells.PointCount() * Id{ sizeof(Id) } + present * corners * forCorner : 0);
}

}

Components FindComponents(
  Context& context, const CellSet& given, const CellRoles<Rule>& roles, Adjacency adjacency)
{
  const char* job = "finding regions";
  std::optional<Stage> stage(std::in_place, context, "classify", 0);
  CellSet cells = adjacency == Adjacency::Point ? given.Bare() : given;
  if (!cells.Lattice)
  {
    cells.Corners = CheckOffsetsOnce(context, cells.Corners);
    const Id bytes =
      cells.Corners.Ids.Tuples * BytesOfId(cells.PointCount()) + cells.Corners.Offsets.Bytes();
    RequireDeviceBytes(context, IsCached(context, cells.Corners) ? 0 : bytes, job);
  }
  cells = Upload(context, cells);
  Selection selection(context, cells);
  const auto flag = [&](const std::optional<Rule>& rule)
  { return rule ? std::optional(selection.OfCells(*rule)) : std::nullopt; };
  CellRoles<Array> flags{ *flag(roles.Present), flag(roles.Owned), flag(roles.Seeds),
    flag(roles.Joining), roles.IsPiece, {}, roles.Periodic };

  stage.emplace(context, "join", 0.3);
  const Id bytes =
    BytesToJoin(cells, Compact(context, flags.Present, cells.Count()).Count, roles, adjacency);
  RequireDeviceBytes(context, bytes + roles.Labels.Bytes(), job);
  RequireHostBytes(context.SharesHostMemory() ? bytes : 0, job);
  flags.Labels = Upload(context, roles.Labels);
  return FindComponents(context, cells, flags, adjacency);
}

Components Download(Context& context, const Components& found)
{
  const GatherMap present = Download(context, found.Cells);
  const bool allJoin = found.Joining.First == found.Cells.Flags.First;
  const bool hasRuns = found.Heads.Flags.First != found.Cells.Flags.First;
  return { present, hasRuns ? Download(context, found.Heads) : present,
    Download(context, found.Ids), Download(context, found.Totals),
    allJoin ? present.Flags : Download(context, found.Joining), Download(context, found.Takers),
    Download(context, found.Labels) };
}

}

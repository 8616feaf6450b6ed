#include "CutThreshold.h"

#include "../Pipeline/MapBlocks.h"
#include "../Surface/ExtractSurface.h"
#include "Fields.h"

#include <winnow/Transfer.h>

using winnow::Array, winnow::GatherMap, winnow::Id, winnow::Rule;

namespace vtkwinnow
{
namespace
{

/// One for each component that the criterion looks at.
void AddBands(Block& block, const FoundArray& found, const Criterion& criterion, bool isAlone,
  winnow::ClipJob& job)
{
  const auto* bounds = std::get_if<Bounds>(&criterion.Test);
  if (!bounds)
  {
    throw winnow::InvalidInput("CutCells needs bounds to cut at, and a list of values has none");
  }
  const winnow::Between between{ static_cast<double>(bounds->Lower),
    static_cast<double>(bounds->Upper) };
  const bool needsAll = criterion.Mode == Criterion::Components::All;
  const int count = found.Array->GetNumberOfComponents();
  if (count == 1 || (!needsAll && criterion.Mode != Criterion::Components::Any))
  {
    const int component = criterion.Mode == Criterion::Components::Selected ||
        criterion.Mode == Criterion::Components::SelectedOrMagnitude
      ? criterion.Component
      : 0;
    job.Bands.push_back({ ReadField(block, found, component), between });
    return;
  }
  if (!isAlone && needsAll != job.NeedsAll)
  {
    throw winnow::InvalidInput(
      "with CutCells, the components and the criteria must both be All, or both be Any");
  }
  job.NeedsAll = needsAll;
  for (int component = 0; component < count; ++component)
  {
    job.Bands.push_back({ ReadField(block, found, component), between });
  }
}

winnow::ClipJob ReadClipJob(Block& block, const BlockCut& cut, const CutThreshold& request)
{
  const std::vector<Criterion>& tests = request.Tests.Tests;
  winnow::ClipJob job{ cut.Mesh, {}, {}, request.Tests.NeedsAll, request.Invert };
  Criteria onCells{ {}, job.NeedsAll };
  for (const Criterion& criterion : tests)
  {
    const FoundArray found = criterion.Array.Find(block.Input);
    if (found.Association == OnCells && &criterion != &tests.front())
    {
      onCells.Tests.push_back(criterion);
    }
    else
    {
      AddBands(block, found, criterion, tests.size() == 1, job);
    }
  }
  if (!onCells.Tests.empty())
  {
    job.Others = RuleOnCells(block, onCells, CornerRule::All);
    if (request.DropsNaN)
    {
      job.Mesh.Present =
        Rule::Of(Rule::Kind::AllOf, { job.Mesh.Present, HasNoNaN(block, onCells) });
    }
  }
  return job;
}

winnow::Facets FacetsOf(const winnow::Boundary& boundary, Id points)
{
  winnow::Facets facets{ winnow::CellSet::Of(boundary.Corners), boundary.Cells.Ids };
  facets.Cells.Corners.Limit = points;
  facets.Cells.IsPolyData = true;
  facets.Cells.Types = Array::Allocate(winnow::ValueType::UInt8, boundary.Corners.Count);
  auto* types = facets.Cells.Types.Data<winnow::CellType>();
  for (int kind = 0; kind < winnow::PolyKindCount; ++kind)
  {
    types =
      std::fill_n(types, boundary.KindCounts[kind], TypeOf(static_cast<winnow::PolyKind>(kind)));
  }
  if (!facets.Sources)
  {
    winnow::Context host(winnow::Location::Host);
    facets.Sources = SourceIds(host, boundary.Cells);
  }
  return facets;
}

/// With several tests, the surface is that of the cut cells.
winnow::Cut SurfaceOfCells(Block& block, winnow::ClipJob job, const winnow::Boundary& ofWhole,
  const winnow::Boundary& ofPiece)
{
  winnow::Context& context = block.Context;
  job.Mesh.WantCells = true;
  winnow::Cut cut = Clip(context, job);
  winnow::SurfaceJob outside;
  outside.Cells = cut.NewCells;
  outside.Options.MirroredWedges = job.Mesh.MirroredWedges;
  outside.Options.TakesShortCells = true;
  if (const Array ghosts = block.ReadGhosts(vtkDataObject::CELL))
  {
    outside.Shown =
      Rule::On(Take(context, ghosts, cut.Cells), winnow::WithoutBits{ winnow::DuplicateCell });
  }
  const winnow::Boundary faces = Surface(context, outside);
  cut.Cells = GatherMap::Of(Gather(context, cut.Cells.Ids, faces.Cells), cut.Cells.SourceCount);
  cut.Points = Gather(context, cut.Points, faces.Points);
  cut.Blends.push_back({ faces.Points });
  cut.NewCells = FacetsOf(Download(context, faces), faces.Points.Count).Cells;
  if (ofWhole.Corners.Count == ofPiece.Corners.Count)
  {
    return cut;
  }

  winnow::Context host(winnow::Location::Host);
  const Id points = job.Mesh.Cells.PointCount();
  cut = Download(context, cut);
  const GatherMap kept = FacesOffWalls(cut, FacetsOf(ofPiece, points), FacetsOf(ofWhole, points));
  winnow::IdLists corners =
    GatherCorners(host, cut.NewCells, kept, GatherMap::Identity(cut.Points.Tuples));
  cut.Blends.push_back({ winnow::DropUnusedPoints(corners) });
  cut.Points = Gather(host, cut.Points, cut.Blends.back().Kept);
  cut.NewCells = GatherCells(host, cut.NewCells, kept, corners, {});
  cut.Cells = GatherMap::Of(Gather(host, cut.Cells.Ids, kept), cut.Cells.SourceCount);
  return cut;
}

/// The caps of equal bounds would lie on each other, with nothing between them.
bool NeedsCells(const winnow::ClipJob& job)
{
  const winnow::Between& bounds = job.Bands.front().Bounds;
  return job.Bands.size() > 1 || job.Others || bounds.Lower == bounds.Upper;
}

/// The cells that no test on whole cells decides. A single value is such a test, but counts here
/// only where it leaves cells out.
Rule DecidedByBounds(const winnow::ClipJob& job)
{
  const auto holdsIf = [](bool holds, const Rule& rule)
  { return holds ? rule : Rule::Of(Rule::Kind::Not, { rule }); };
  std::vector<Rule> needs{ CanBeCut(job) };
  if (job.Others)
  {
    needs.push_back(holdsIf(job.NeedsAll, *job.Others));
  }
  const bool leavesOut = job.NeedsAll != job.Invert || (job.Bands.size() == 1 && !job.Others);
  for (const auto& [field, bounds] : job.Bands)
  {
    if (leavesOut && bounds.Lower == bounds.Upper)
    {
      needs.push_back(holdsIf(!job.Invert,
        Rule::Of(Rule::Kind::AllCorners, { Rule::On(field.Values, bounds, field.Magnitude) })));
    }
  }
  return Rule::Of(Rule::Kind::AllOf, needs);
}

/// For each block, or for none if no block on any rank has flat cells. Collective.
std::vector<std::optional<winnow::FlatParts>> FindFlatParts(
  Run& run, vtkDataObject* output, const Pieces& pieces, const CutThreshold& request)
{
  std::vector<std::optional<winnow::FlatParts>> flats(pieces.OfLeaves().size());
  const auto find = [&](Block& block)
  {
    if (HasArrays(block.Input, { request.Tests.Tests, true }))
    {
      const BlockCut cut(block, pieces, request.Options);
      if (const winnow::ClipJob job = ReadClipJob(block, cut, request); !NeedsCells(job))
      {
        flats[block.Index] = { Download(block.Context, FindFlatCells(block.Context, job)), {} };
      }
    }
  };
  pieces.GetRanks().Together([&] { MapBlocks(run, output, NeighbourWorkload, find); });
  const auto hasAny = [](const auto& own) { return own && own->Cells; };
  if (pieces.GetRanks().Total(std::count_if(flats.begin(), flats.end(), hasAny)) == 0)
  {
    return decltype(flats)(flats.size());
  }
  MapSurfaces(run, output, pieces, false,
    [&](Block& block) -> std::optional<SurfaceRequest>
    {
      std::optional<winnow::FlatParts>& own = flats[block.Index];
      if (!own)
      {
        return std::nullopt;
      }
      const BlockCut cut(block, pieces, request.Options);
      const Rule isFlat = own->Cells ? Rule::Flagged(Upload(block.Context, own->Cells))
                                     : Rule::Of(Rule::Kind::AnyOf, {});
      SurfaceRequest surface;
      surface.Keeps = Rule::Of(Rule::Kind::AllOf,
        { CanBeCut(ReadClipJob(block, cut, request)),
          request.Invert ? isFlat : Rule::Of(Rule::Kind::Not, { isFlat }) });
      surface.Faces = cut.Mesh.Cells.Faces;
      // The cut owns the block's input, if that has curved cells.
      surface.Finish = [&own, cut](Block& /*block*/, const auto& faces, const auto& /*withWalls*/)
      { own->Outside = FacetsOf(faces, cut.Mesh.Cells.PointCount()); };
      return surface;
    });
  return flats;
}

}

void MapCutCells(Run& run, vtkDataObject* output, const Pieces& pieces, const CutThreshold& request)
{
  MapBlocks(run, output, CellWorkload,
    [&](Block& block)
    {
      if (HasArrays(block.Input, { request.Tests.Tests, true }))
      {
        const BlockCut cut(block, pieces, request.Options);
        cut.Write(block, Clip(block.Context, ReadClipJob(block, cut, request)));
      }
    });
}

void MapCutSurfaces(
  Run& run, vtkDataObject* output, const Pieces& pieces, const CutThreshold& request)
{
  const auto flats = FindFlatParts(run, output, pieces, request);
  const auto read = [&](Block& block) -> std::optional<SurfaceRequest>
  {
    if (!HasArrays(block.Input, { request.Tests.Tests, true }))
    {
      return std::nullopt;
    }
    const BlockCut cut(block, pieces, request.Options);
    winnow::ClipJob job = ReadClipJob(block, cut, request);
    SurfaceRequest surface;
    surface.Keeps = CanBeCut(job);
    surface.Faces = cut.Mesh.Cells.Faces;
    if (NeedsCells(job))
    {
      // The input's faces just show the walls. Those are between the cells that the bounds decide.
      surface.PassesWhole = !pieces.OfLeaves()[block.Index].Data;
      surface.Keeps = DecidedByBounds(job);
      surface.Finish = [cut, job](Block& own, const auto& ofWhole, const auto& ofPiece)
      { cut.Write(own, SurfaceOfCells(own, job, ofWhole, ofPiece)); };
      return surface;
    }
    if (const Array ghosts = block.ReadGhosts(vtkDataObject::CELL))
    {
      job.Mesh.Present = Rule::Of(Rule::Kind::AllOf,
        { job.Mesh.Present, Rule::On(ghosts, winnow::WithoutBits{ winnow::DuplicateCell }) });
    }
    surface.Finish = [cut, job, &flats](Block& own, const auto& faces, const auto& /*withWalls*/)
    {
      cut.Write(own,
        ClipSurface(
          own.Context, job, FacetsOf(faces, job.Mesh.Cells.PointCount()), flats[own.Index]));
    };
    return surface;
  };
  MapSurfaces(run, output, pieces, false, read);
}

}

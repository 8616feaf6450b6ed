// Contours and clips as passes. A clip takes one for each bound that crosses the mesh.
#include "Prepare.h"

#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

namespace winnow
{
namespace
{

using RuleKind = Rule::Kind;

Rule Negation(Rule rule)
{
  return Rule::Of(RuleKind::Not, { std::move(rule) });
}

Field UploadField(Context& context, const CutMesh& mesh, Field field)
{
  CheckField(mesh, field);
  field.Values = Upload(context, field.Values);
  return field;
}

Cut RunPass(Context& context, const CutPass& pass, ValueType pointType, Id* above = nullptr)
{
  Id count = 0;
  Cut cut = CutOnce(context, pass, above ? *above : count);
  cut.Points = BlendPoints(context, pass.Mesh, cut.Blends.front(), pointType);
  return cut;
}

Facets UploadFacets(Context& context, const Facets& facets)
{
  return facets.Sources.Tuples > 0
    ? Facets{ Upload(context, facets.Cells), Upload(context, facets.Sources) }
    : Facets{};
}

/// One bound of a band.
struct Bound
{
  std::size_t Band;
  Level At;
  /// After its pass, if that keeps both sides: for each cell, the id of the one that it was part of
  /// then. The first AboveCount of those were above.
  Array Ancestors{};
  Id AboveCount = 0;
};

class Clipper
{
public:
  Clipper(Context& context, const ClipJob& job)
    : Work(context)
    , Job(job)
    , Pass(BeginPass(context, job.Mesh))
  {
    for (const Band& band : job.Bands)
    {
      this->Fields.push_back(UploadField(context, job.Mesh, band.Of));
      for (const bool isUpper : { false, true })
      {
        const double value = isUpper ? band.Bounds.Upper : band.Bounds.Lower;
        if (value != (isUpper ? HUGE_VAL : -HUGE_VAL))
        {
          this->Bounds.push_back(
            { this->Fields.size() - 1, LevelOf(job.Mesh, band.Of, value, isUpper) });
        }
      }
    }
  }

  Cut Run()
  {
    // A left-handed lattice is cut as any other, and turned at the end, so it gives the same cells.
    std::optional<LatticeCells>& lattice = this->Pass.Mesh.Cells.Lattice;
    const bool mirrors = lattice && std::exchange(lattice->Mirrored, false);
    const bool isAlone = this->Job.Bands.size() == 1 && !this->Job.Others;
    if (!isAlone || this->Bounds.size() != 1)
    {
      this->Narrow();
    }
    // Where the result is not within every bound, the parts beyond one must meet the rest.
    const bool splits = this->Bounds.size() > (isAlone ? 1 : 0) &&
      (this->Job.Invert || !(this->Job.NeedsAll || isAlone));
    this->Pass.Mesh.WantCells = this->Job.Mesh.WantCells || splits || this->Bounds.size() > 1;
    if (this->Bounds.empty())
    {
      this->Pass.Of = this->Fields.front();
      this->CutAt({ -HUGE_VAL }, CutPass::Result::Above, this->Job.Mesh.PointType);
    }
    for (Bound& bound : this->Bounds)
    {
      this->CutBy(bound, splits);
    }
    if (splits)
    {
      this->Choose();
    }
    if (mirrors)
    {
      MirrorSolids(this->Work, this->Result.NewCells.Corners);
    }
    this->Result.Cells = this->Job.Mesh.WantCells ? this->Result.Cells : GatherMap{};
    return this->Result;
  }

private:
  Rule Combine(std::vector<Rule> tests, const std::optional<Rule>& others) const
  {
    if (others)
    {
      tests.push_back(*others);
    }
    const Rule passes = Rule::Of(this->Job.NeedsAll ? RuleKind::AllOf : RuleKind::AnyOf, tests);
    return this->Job.Invert ? Negation(passes) : passes;
  }

  /// Drops the cells of which nothing can stay, and the bounds that no point is beyond.
  void Narrow()
  {
    const CutMesh& mesh = this->Pass.Mesh;
    const Id points = mesh.Cells.PointCount();
    const auto count = [&](const Array& flags) { return Compact(this->Work, flags, points).Count; };
    std::vector<Rule> needs;
    std::vector<Rule> tests(this->Fields.size());
    std::vector<Bound> crossing;
    for (std::size_t band = 0; band < tests.size(); ++band)
    {
      const auto within = [&](double lower, double upper)
      { return FlagWithin(this->Work, mesh, this->Fields[band], { lower, upper }); };
      const Array numbers = within(-HUGE_VAL, HUGE_VAL);
      const Id numberCount = count(numbers);
      if (numberCount < points)
      {
        needs.push_back(Rule::Of(RuleKind::AllCorners, { Rule::Flagged(numbers) }));
      }
      for (const Bound& bound : this->Bounds)
      {
        if (bound.Band != band)
        {
          continue;
        }
        const double least = bound.At.Least();
        const Array inside = bound.At.IsStrict ? within(-HUGE_VAL, std::nextafter(least, -HUGE_VAL))
                                               : within(least, HUGE_VAL);
        if (count(inside) < numberCount)
        {
          crossing.push_back(bound);
          // Whether it may hold somewhere in a cell or, to be inverted, is sure to hold everywhere.
          tests[band].Parts.push_back(
            Rule::Of(this->Job.Invert ? RuleKind::AllCorners : RuleKind::AnyCorner,
              { Rule::Flagged(inside) }));
        }
      }
    }
    this->Bounds = crossing;
    needs.push_back(this->Combine(tests, this->Job.Others));
    needs.push_back(this->Pass.Present ? Rule::Flagged(this->Pass.Present) : Rule{});
    this->Pass.Present = SelectCells(this->Work, mesh.Cells, Rule::Of(RuleKind::AllOf, needs));
    if (this->Job.Others)
    {
      const Id cells = mesh.Cells.Count();
      this->FailsOthers = FlagsToGhosts(
        this->Work, SelectCells(this->Work, mesh.Cells, *this->Job.Others), cells, {}, 1);
    }
  }

  /// Makes the result so far the mesh of the next pass, and returns the map from the last one's.
  GatherMap CutAt(Level level, CutPass::Result side, ValueType pointType, Id* above = nullptr)
  {
    this->Pass.Levels = { level };
    this->Pass.Gives = side;
    const Cut cut = RunPass(this->Work, this->Pass, pointType, above);
    this->Follow(cut);
    this->Pass.Mesh.Cells = cut.NewCells;
    this->Pass.Mesh.Points = cut.Points;
    this->Pass.Mesh.Lattice.reset();
    this->Pass.Present = {};
    return cut.Cells;
  }

  void Follow(const Cut& cut)
  {
    Cut& result = this->Result;
    result.Cells = result.Blends.empty()
      ? cut.Cells
      : GatherMap::Of(Gather(this->Work, result.Cells.Ids, cut.Cells), result.Cells.SourceCount);
    result.NewCells = cut.NewCells;
    result.Points = cut.Points;
    result.Blends.push_back(cut.Blends.front());
  }

  void CutBy(Bound& bound, bool splits)
  {
    using Side = CutPass::Result;
    const bool isLast = &bound == &this->Bounds.back();
    const Side kept = bound.At.IsStrict == this->Job.Invert ? Side::Above : Side::Below;
    this->Pass.Of = this->Fields[bound.Band];
    const GatherMap cells = this->CutAt(bound.At, splits ? Side::Both : kept,
      isLast ? this->Job.Mesh.PointType : ValueType::Float64, &bound.AboveCount);
    // Later passes decide on doubles, whatever the arrays' own types.
    for (std::size_t band = (&bound)[isLast ? 0 : 1].Band; band < this->Fields.size() && !isLast;
      ++band)
    {
      Field& field = this->Fields[band];
      if (field.Values)
      {
        field = { BlendOnce(this->Work, field.Values, this->Result.Blends.back(),
          ValueType::Float64, field.Magnitude) };
      }
    }
    if (splits)
    {
      for (Bound& earlier : this->Bounds)
      {
        earlier.Ancestors = Gather(this->Work, earlier.Ancestors, cells);
      }
      bound.Ancestors = SourceIds(this->Work, GatherMap::Identity(cells.Count));
    }
  }

  /// Keeps the cells on the right sides of the bounds.
  void Choose()
  {
    std::vector<Rule> tests(this->Fields.size());
    for (const Bound& bound : this->Bounds)
    {
      const Rule isAbove =
        Rule::On(bound.Ancestors, Between{ 0, static_cast<double>(bound.AboveCount - 1) });
      tests[bound.Band].Parts.push_back(bound.At.IsStrict ? Negation(isAbove) : isAbove);
    }
    std::optional<Rule> others;
    if (this->FailsOthers)
    {
      others = Rule::On(Gather(this->Work, this->FailsOthers, this->Result.Cells), Between{ 0, 0 });
    }
    const Extraction kept =
      Threshold(this->Work, this->Result.NewCells, this->Combine(tests, others), false);
    this->Follow({ kept.NewCells, kept.Cells, Gather(this->Work, this->Result.Points, kept.Points),
      { { kept.Points } } });
  }

  Context& Work;
  const ClipJob& Job;
  CutPass Pass;
  /// Of each band, on the mesh of the next pass.
  std::vector<Field> Fields;
  std::vector<Bound> Bounds;
  /// A byte for each input cell.
  Array FailsOthers;
  Cut Result;
};

/// Only a cell that has a value at all its corners has it in more than a surface. So a band of one
/// value takes or leaves whole cells.
ClipJob WithoutSingleValues(ClipJob job)
{
  std::vector<Band> wide;
  std::vector<Rule> tests;
  for (const Band& band : job.Bands)
  {
    if (const Field& field = band.Of; field.Values && band.Bounds.Lower == band.Bounds.Upper)
    {
      CheckField(job.Mesh, field);
      tests.push_back(
        Rule::Of(RuleKind::AllCorners, { Rule::On(field.Values, band.Bounds, field.Magnitude) }));
    }
    else
    {
      wide.push_back(band);
    }
  }
  if (tests.empty())
  {
    return job;
  }
  if (job.Others)
  {
    tests.push_back(*job.Others);
  }
  job.Mesh.Present = CanBeCut(job);
  job.Others = Rule::Of(job.NeedsAll ? RuleKind::AllOf : RuleKind::AnyOf, tests);
  if (wide.empty())
  {
    wide.push_back({ job.Bands.front().Of, { -HUGE_VAL, HUGE_VAL } });
    job.NeedsAll = true;
  }
  job.Bands = wide;
  return job;
}

}

Cut Contour(Context& context, const ContourJob& job)
{
  CutPass pass = BeginPass(context, job.Mesh);
  pass.Of = UploadField(context, job.Mesh, job.Of);
  pass.Levels = LevelsOf(job);
  pass.FacesUp = job.FacesUp;
  pass.Extra = UploadFacets(context, job.Rims ? *job.Rims : FindRims(context, job, pass).Missed);
  Cut cut = RunPass(context, pass, job.Mesh.PointType);
  cut.Normals = job.WantNormals ? NormalsOf(context, cut) : Array{};
  return cut;
}

Cut Clip(Context& context, const ClipJob& job)
{
  if (job.Bands.empty())
  {
    throw InvalidInput("a clip needs a field to cut by");
  }
  return Clipper(context, WithoutSingleValues(job)).Run();
}

Rule CanBeCut(const ClipJob& job)
{
  std::vector<Rule> needs{ job.Mesh.Present };
  for (const Band& band : job.Bands)
  {
    if (const Field& field = band.Of; field.Values && IsFloatingPoint(field.Values.Type))
    {
      needs.push_back(Rule::Of(RuleKind::AllCorners,
        { Rule::On(field.Values, Between{ -HUGE_VAL, HUGE_VAL }, field.Magnitude) }));
    }
  }
  return Rule::Of(RuleKind::AllOf, needs);
}

Cut ClipSurface(Context& context, const ClipJob& job, const Facets& outside)
{
  if (job.Bands.size() != 1 || job.Others)
  {
    throw InvalidInput("the surface of a clip takes one band, and no other test");
  }
  const auto& [field, bounds] = job.Bands.front();
  CutPass pass = BeginPass(context, job.Mesh);
  pass.Of = UploadField(context, job.Mesh, field);
  pass.Levels = { LevelOf(job.Mesh, field, bounds.Lower),
    LevelOf(job.Mesh, field, bounds.Upper, true) };
  if (bounds.Lower > bounds.Upper)
  {
    pass.Levels = { Level{ -HUGE_VAL }, Level{ -HUGE_VAL } };
  }
  pass.Gives = job.Invert ? CutPass::Result::SurfaceBeyond : CutPass::Result::SurfaceBetween;
  pass.Extra = UploadFacets(context, outside);
  return RunPass(context, pass, job.Mesh.PointType);
}

Cut Download(Context& context, Cut cut)
{
  const IdLists corners = DownloadNarrow(context, std::exchange(cut.NewCells.Corners, {}));
  cut.NewCells = Download(context, cut.NewCells);
  cut.NewCells.Corners = corners;
  cut.Cells = Download(context, cut.Cells);
  cut.Points = Download(context, cut.Points);
  cut.Normals = Download(context, cut.Normals);
  for (BlendMap& map : cut.Blends)
  {
    map = { Download(context, map.Kept), Download(context, map.Ends),
      Download(context, map.Weights), DownloadNarrow(context, map.Means) };
  }
  return cut;
}

Array Blend(Context& context, Array array, const std::vector<BlendMap>& maps)
{
  // Between two maps, integers wait as doubles if those hold them, to be rounded just once.
  const ValueType type = array.Type;
  const bool widens = type < ValueType::Int64;
  for (const BlendMap& map : maps)
  {
    array = BlendOnce(
      context, array, map, widens && &map != &maps.back() ? ValueType::Float64 : type, false);
  }
  return array;
}

GatherMap NearestOf(const std::vector<BlendMap>& maps)
{
  Context host(Location::Host);
  Array ids;
  for (const BlendMap& map : maps)
  {
    const Array kept = SourceIds(host, map.Kept);
    const Array nearest = Array::Allocate(ValueType::Int64, map.Count());
    const Id sources = map.Kept.SourceCount;
    ForEachIndex(map.Count(),
      [&](Id point)
      {
        // As a member of a mean is numbered. A mean goes by its first.
        Id id = point < kept.Tuples ? kept.IdAt(point) : sources + point - kept.Tuples;
        if (const Id mean = id - sources - map.Weights.Tuples; mean >= 0)
        {
          id = map.Means.Ids.IdAt(map.Means.OffsetOf(mean));
        }
        if (const Id edge = id - sources; edge >= 0)
        {
          id = map.Ends.IdAt(2 * edge + (map.Weights.Get<double>(edge) < 0.5 ? 0 : 1));
        }
        nearest.Data<Id>()[point] = ids ? ids.IdAt(id) : id;
      });
    ids = nearest;
  }
  return GatherMap::Of(ids, maps.front().Kept.SourceCount);
}

}

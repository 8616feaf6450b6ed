// A clip takes one pass for each band whose bounds cross the mesh.
#include "Prepare.h"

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

struct CutBand
{
  /// The stage that is within it.
  int Within() const { return this->Levels.front().IsStrict ? 0 : 1; }

  /// On the mesh of the next pass.
  Field Of;
  std::vector<Level> Levels{};
  /// After its pass, if that keeps every stage: a byte for each cell.
  Array Stages{};
};

class Clipper
{
public:
  Clipper(Context& context, const ClipJob& job)
    : Work(context)
    , Job(job)
    , Pass(BeginPass(context, job.Mesh))
  {
    this->Pass.Gives = CutPass::Result::Cells;
    for (const Band& band : job.Bands)
    {
      this->Bands.push_back({ UploadField(context, job.Mesh, band.Of) });
      for (const bool isUpper : { false, true })
      {
        const double value = isUpper ? band.Bounds.Upper : band.Bounds.Lower;
        if (value != (isUpper ? HUGE_VAL : -HUGE_VAL))
        {
          this->Bands.back().Levels.push_back(LevelOf(job.Mesh, band.Of, value, isUpper));
        }
      }
    }
  }

  Cut Run()
  {
    // A left-handed lattice is cut as any other, and turned at the end, so it gives the same cells.
    std::optional<LatticeCells>& lattice = this->Pass.Mesh.Cells.Lattice;
    const bool mirrors = lattice && std::exchange(lattice->Mirrored, false);
    const bool isAlone = this->Bands.size() == 1 && !this->Job.Others;
    if (!isAlone || this->Bands.front().Levels.empty())
    {
      this->Narrow();
    }
    std::vector<CutBand*> cutting;
    for (CutBand& band : this->Bands)
    {
      if (!band.Levels.empty())
      {
        cutting.push_back(&band);
      }
    }
    // Where what one band rejects may stay for another, its parts must meet the rest.
    const bool splits = !isAlone && !cutting.empty() && this->Job.NeedsAll == this->Job.Invert;
    this->Pass.Mesh.WantCells = this->Job.Mesh.WantCells || splits || cutting.size() > 1;
    if (cutting.empty())
    {
      this->CutAt({ this->Bands.front().Of, { { -HUGE_VAL } } }, 1 << 1, this->Job.Mesh.PointType);
    }
    while (!cutting.empty())
    {
      CutBand& band = *cutting.front();
      cutting.erase(cutting.begin());
      this->CutBy(band, splits, cutting);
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
    std::vector<Rule> tests;
    for (CutBand& band : this->Bands)
    {
      const auto within = [&](double lower, double upper)
      { return FlagWithin(this->Work, mesh, band.Of, { lower, upper }); };
      const Array numbers = within(-HUGE_VAL, HUGE_VAL);
      const Id numberCount = count(numbers);
      if (numberCount < points)
      {
        needs.push_back(Rule::Of(RuleKind::AllCorners, { Rule::Flagged(numbers) }));
      }
      Rule& test = tests.emplace_back();
      for (const Level& level : std::exchange(band.Levels, {}))
      {
        const double least = level.Least();
        const Array inside = level.IsStrict ? within(-HUGE_VAL, std::nextafter(least, -HUGE_VAL))
                                            : within(least, HUGE_VAL);
        if (count(inside) < numberCount)
        {
          band.Levels.push_back(level);
          // Whether it may hold somewhere in a cell or, to be inverted, is sure to hold everywhere.
          test.Parts.push_back(
            Rule::Of(this->Job.Invert ? RuleKind::AllCorners : RuleKind::AnyCorner,
              { Rule::Flagged(inside) }));
        }
      }
    }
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
  GatherMap CutAt(const CutBand& band, int kept, ValueType pointType, Array* stages = nullptr)
  {
    this->Pass.Of = band.Of;
    this->Pass.Levels = band.Levels;
    this->Pass.Stages = kept;
    const Cut cut = RunPass(this->Work, this->Pass, pointType, stages);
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

  void CutBy(CutBand& band, bool splits, const std::vector<CutBand*>& later)
  {
    const int all = (2 << band.Levels.size()) - 1;
    const int within = 1 << band.Within();
    Array stages;
    const GatherMap cells =
      this->CutAt(band, splits ? all : (this->Job.Invert ? all - within : within),
        later.empty() ? this->Job.Mesh.PointType : ValueType::Float64, splits ? &stages : nullptr);
    for (CutBand* next : later)
    {
      // They decide on doubles, whatever the arrays' own types.
      if (Field& field = next->Of; field.Values)
      {
        field = { BlendOnce(this->Work, field.Values, this->Result.Blends.back(),
          ValueType::Float64, field.Magnitude) };
      }
    }
    for (CutBand& earlier : this->Bands)
    {
      earlier.Stages = earlier.Stages ? Gather(this->Work, earlier.Stages, cells) : Array{};
    }
    band.Stages = stages;
  }

  /// Keeps the cells in the right stages.
  void Choose()
  {
    std::vector<Rule> tests;
    for (const CutBand& band : this->Bands)
    {
      const double within = band.Levels.empty() ? 0 : band.Within();
      tests.push_back(
        band.Levels.empty() ? Rule{} : Rule::On(band.Stages, Between{ within, within }));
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
  std::vector<CutBand> Bands;
  /// A byte for each input cell.
  Array FailsOthers;
  Cut Result;
};

/// Only a cell that has a value at all its corners has it in more than a surface. So a band of one
/// value takes or leaves whole cells.
ClipJob WithoutSingleValues(Context& context, ClipJob job)
{
  std::vector<Band> wide;
  std::vector<Rule> tests;
  for (const Band& band : job.Bands)
  {
    const auto& [field, bounds] = band;
    if (!(bounds.Lower >= bounds.Upper))
    {
      wide.push_back(band);
      continue;
    }
    const double slack = LevelOf(job.Mesh, field, bounds.Lower).Slack;
    const Array points = FlagWithin(context, WithPointsOn(context, job.Mesh),
      UploadField(context, job.Mesh, field), { bounds.Lower - slack, bounds.Upper + slack });
    tests.push_back(Rule::Of(RuleKind::AllCorners, { Rule::Flagged(points) }));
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

Cut Clip(Context& context, const ClipJob& job)
{
  if (job.Bands.empty())
  {
    throw InvalidInput("a clip needs a field to cut by");
  }
  return Clipper(context, WithoutSingleValues(context, job)).Run();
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

}

#include "Driver/Batch.h"
#include "Mesh/Selection.h"

namespace winnow
{
namespace
{

struct AreSameTests
{
  bool operator()(const Between& a, const Between& b) const
  {
    return a.Lower == b.Lower && a.Upper == b.Upper;
  }
  bool operator()(const ValueList& a, const ValueList& b) const { return a == b; }
  bool operator()(const WithoutBits& a, const WithoutBits& b) const { return a.Bits == b.Bits; }
  template <typename A, typename B>
  bool operator()(const A& /*a*/, const B& /*b*/) const
  {
    return false;
  }
};

/// Whether they differ only in the values.
bool HaveOneShape(const Rule& a, const Rule& b)
{
  return a.Is == b.Is && a.Is != Rule::Kind::Flags && a.Magnitude == b.Magnitude &&
    HaveOneForm(a.Values, b.Values) && std::visit(AreSameTests{}, a.Test, b.Test) &&
    std::equal(a.Parts.begin(), a.Parts.end(), b.Parts.begin(), b.Parts.end(), HaveOneShape);
}

bool CanJoinThresholds(const ThresholdJob& a, const ThresholdJob& b)
{
  return a.Cells.Count() > 0 && !a.Cells.Lattice && !a.Cells.Faces &&
    a.Cells.IsPolyData == b.Cells.IsPolyData && HaveOneShape(a.Keeps, b.Keeps);
}

Rule JoinRules(const std::vector<const Rule*>& rules)
{
  Rule joined = *rules.front();
  joined.Values = JoinEach(rules, &Rule::Values);
  for (std::size_t part = 0; part < joined.Parts.size(); ++part)
  {
    joined.Parts[part] =
      JoinRules(EachOf(rules, [part](const Rule* rule) { return &rule->Parts[part]; }));
  }
  return joined;
}

}

Extraction Threshold(Context& context, const CellSet& cells, const Rule& rule, bool mayShare)
{
  std::optional<Stage> stage(std::in_place, context, "classify", 0);
  Selection selection(context, cells);
  Array marked;
  const Array cellFlags = selection.OfCells(rule, &marked);

  stage.emplace(context, "compact", 0.5);
  const GatherMap kept = Compact(context, cellFlags, cells.Count());
  if (mayShare && !cells.Lattice && kept.IsIdentity() && kept.Count > 0)
  {
    return Unchanged(cells);
  }
  const GatherMap used =
    Compact(context, selection.PointsOf(cellFlags, marked), cells.PointCount());
  constexpr Id leastPointBytes = 3 * sizeof(float);
  RequireHostBytes(kept.Count * std::max<Id>(cells.Corners.Size, 1) * Id{ sizeof(Id) } +
      used.Count * leastPointBytes,
    "the threshold's output");
  return { kept, used,
    GatherCells(context, cells, kept, selection.GatherCorners(kept, used),
      cells.Faces ? NewIds(context, used) : Array{}) };
}

std::vector<std::optional<Extraction>> Drive(
  Context& context, const std::vector<std::optional<ThresholdJob>>& jobs, bool keep)
{
  return RunAlike<Extraction>(jobs, CanJoinThresholds,
    [&](const std::vector<const ThresholdJob*>& set)
    {
      const Blocks blocks(EachOf(set, &ThresholdJob::Cells));
      const Rule rule = JoinRules(EachOf(set, [](const ThresholdJob* job) { return &job->Keeps; }));
      return blocks.Download(context, Threshold(context, blocks.Mesh, rule), true, keep);
    });
}

}

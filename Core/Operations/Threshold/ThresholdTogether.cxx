#include "Columns/Together.h"

#include <winnow/Joined.h>
#include <winnow/Stopwatch.h>
#include <winnow/Transfer.h>
#include <winnow/operations/Together.h>

namespace winnow
{
namespace
{

bool AreSame(const Between& a, const Between& b)
{
  return a.Lower == b.Lower && a.Upper == b.Upper;
}
bool AreSame(const ValueList& a, const ValueList& b)
{
  return a == b;
}
bool AreSame(const WithoutBits& a, const WithoutBits& b)
{
  return a.Bits == b.Bits;
}

/// Whether they differ only in the values.
bool HaveOneShape(const Rule& a, const Rule& b)
{
  const auto hasSameTest = [&](const auto& test)
  {
    const auto* other = std::get_if<std::decay_t<decltype(test)>>(&b.Test);
    return other && AreSame(test, *other);
  };
  return a.Is == b.Is && a.Is != Rule::Kind::Flags && a.Magnitude == b.Magnitude &&
    HaveOneForm(a.Values, b.Values) && std::visit(hasSameTest, a.Test) &&
    std::equal(a.Parts.begin(), a.Parts.end(), b.Parts.begin(), b.Parts.end(), HaveOneShape);
}

bool CanShareThreshold(const ThresholdJob& a, const ThresholdJob& b)
{
  return a.Cells.Count() > 0 && !a.Cells.Lattice && !a.Cells.Faces &&
    a.Cells.IsPolyData == b.Cells.IsPolyData && HaveOneShape(a.Keeps, b.Keeps);
}

Rule UploadJoined(Context& context, const std::vector<const Rule*>& rules)
{
  Rule joined = *rules.front();
  if (joined.Values)
  {
    std::vector<Array> parts(rules.size());
    std::transform(rules.begin(), rules.end(), parts.begin(), std::mem_fn(&Rule::Values));
    joined.Values = Upload(context, { parts, joined.Values.Type, joined.Values.Components });
  }
  for (std::size_t part = 0; part < joined.Parts.size(); ++part)
  {
    std::vector<const Rule*> parts(rules.size());
    std::transform(rules.begin(), rules.end(), parts.begin(),
      [=](const Rule* rule) { return &rule->Parts[part]; });
    joined.Parts[part] = UploadJoined(context, parts);
  }
  return joined;
}

std::vector<Extraction> ThresholdJoined(
  Context& context, const std::vector<const ThresholdJob*>& jobs)
{
  std::vector<CellSet> parts;
  std::vector<const Rule*> rules;
  for (const ThresholdJob* job : jobs)
  {
    parts.push_back(job->Cells.Bare());
    parts.back().OnlyType = jobs.front()->Cells.OnlyType;
    rules.push_back(&job->Keeps);
  }
  const JoinedCells joined(std::move(parts));
  const CellSet cells = UploadCorners(context, joined, false);
  GatherMap kept =
    Compact(context, SelectCells(context, cells, UploadJoined(context, rules)), cells.Count());
  GatherMap used =
    Compact(context, SelectPoints(context, cells, UsedBy(kept.Flags)), cells.PointCount());
  const IdLists corners = DownloadNarrow(context, GatherCorners(context, cells, kept, used));
  kept = Download(context, kept);
  used = Download(context, used);

  const Stopwatch stopwatch(context.GetTransferTimes().Download);
  std::vector<Extraction> results(jobs.size());
  ForEachToTheEnd(static_cast<Id>(jobs.size()),
    [&](Id part)
    {
      const CellSet& own = jobs[part]->Cells;
      const Span ownCells = joined.Cells.ItemsOf(part);
      const Span ownPoints = joined.Points.ItemsOf(part);
      Extraction& result = results[part];
      result.Cells = SliceOf(kept, ownCells);
      if (result.Cells.IsIdentity())
      {
        result = { GatherMap::Identity(own.Count()), GatherMap::Identity(own.PointCount()), own,
          true };
        return;
      }
      Context host(Location::Host);
      result.Points = SliceOf(used, ownPoints);
      result.NewCells = GatherCells(host, own, result.Cells,
        CutLists(corners, MappedSpan(kept, ownCells), MappedSpan(used, ownPoints)), {});
    });
  return results;
}

}

std::vector<std::optional<Extraction>> ThresholdTogether(
  Context& context, const std::vector<ThresholdJob>& jobs)
{
  const Stage stage(context, "classify", 0);
  return RunAlikeTogether<Extraction>(
    jobs, CanShareThreshold, [&](const auto& set) { return ThresholdJoined(context, set); });
}

}

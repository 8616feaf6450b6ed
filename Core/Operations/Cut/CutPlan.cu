#include "CutPlan.h"

#include "Backends.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Of some cells that the level crosses.
Array CasesOf(Context& context, const Crossings& level, const GatherMap& cells)
{
  Array cases = Array::Allocate(context, ValueType::Int32, cells.Count);
  const auto all = ReaderOf<std::int32_t>(context, level.Cases);
  const auto some = WriterOf<std::int32_t>(context, cases);
  const MapPortal crossed(context, level.Crossed);
  ForEachMapped(
    context, cells, [=] WINNOW_HD(Id from, Id to) { some.Set(to, all.Get(crossed.NewId(from))); });
  return cases;
}

struct PassPlanner
{
  void PlanWholeCells(int stage)
  {
    const Id count = this->Cells.Count();
    const Id points = this->Cells.PointCount();
    const Array& first = this->Levels.front().Above;
    const Array& last = this->Levels.back().Above;
    const Array inStage = stage == static_cast<int>(this->Levels.size())
      ? last
      : CombineFlags(
          this->Work, points, stage == 0 ? Logic::NotFirst : Logic::FirstOnly, first, last);
    Array whole = FlagByCorners(this->Work, this->Cells, inStage, true);
    if (this->Pass.Present)
    {
      whole = CombineFlags(this->Work, count, Logic::Both, whole, this->Pass.Present);
    }
    PlannedBatch copied{ CutTask::Copy };
    copied.FirstStage = stage;
    if (this->Cells.Corners.Size > 0 && !this->Cells.Faces)
    {
      copied.Whole = Compact(this->Work, whole, count);
      this->Plan.Used = CombineFlags(this->Work, points, Logic::Either, this->Plan.Used,
        FlagUsedPoints(this->Work, this->Cells, whole));
    }
    else
    {
      copied.Ids = SourceIds(this->Work, Compact(this->Work, whole, count));
    }
    this->Plan.Batches.push_back(copied);
  }

  void PlanCells()
  {
    const int stages = this->Pass.Stages;
    for (int stage = 0; stage < 3; ++stage)
    {
      if (HasStage(stages, stage))
      {
        this->PlanWholeCells(stage);
      }
    }
    const Crossings& lower = this->Levels.front();
    const Crossings& upper = this->Levels.back();
    if (&lower == &upper)
    {
      this->Plan.Batches.push_back(BatchOf(this->Pass, CutTask::Clip, lower));
      return;
    }
    Context& context = this->Work;
    const Id count = this->Cells.Count();
    const auto plan = [&](const Crossings& own, Logic logic, const Crossings& other, int first)
    {
      const GatherMap cells = Compact(context,
        CombineFlags(context, count, logic, own.Crossed.Flags, other.Crossed.Flags), count);
      PlannedBatch& batch =
        this->Plan.Batches.emplace_back(BatchOf(this->Pass, CutTask::Clip, own));
      batch.Stages >>= first;
      batch.FirstStage = first;
      batch.Ids = SourceIds(context, cells);
      batch.Cases = CasesOf(context, own, cells);
      if (logic == Logic::Both)
      {
        batch.Upper = &other;
        batch.UpperCases = CasesOf(context, other, cells);
      }
      else
      {
        batch.Stages &= 1 << 0 | 1 << 1;
      }
    };
    plan(lower, Logic::FirstOnly, upper, 0);
    plan(upper, Logic::FirstOnly, lower, 1);
    plan(lower, Logic::Both, upper, 0);
  }

  void PlanSurface()
  {
    using Choice = CutBatch::Choice;
    const std::optional<FlatParts>& flats = this->Pass.Flats;
    const bool isBeyond = HasStage(this->Pass.Stages, 0);
    const auto clip = [&](const Facets& facets, int stages, Choice takes)
    {
      this->Plan.Batches.push_back({ CutTask::Clip, false, &this->Levels.front(),
        &this->Levels.back(), stages, 0, {}, {}, {}, &facets, takes });
    };
    // A flat part has no new points. So among the facets that have none, those of the other
    // surface close the band, or fill what it leaves of the outside.
    clip(this->Pass.Extra, this->Pass.Stages, flats && !isBeyond ? Choice::Split : Choice::All);
    if (flats)
    {
      clip(flats->Outside, 1 << 1, Choice::Unsplit);
    }
    this->Plan.Batches.push_back(
      BatchOf(this->Pass, CutTask::Caps, this->Levels.front(), isBeyond));
    this->Plan.Batches.push_back(
      BatchOf(this->Pass, CutTask::Caps, this->Levels.back(), !isBeyond));
  }

  void PlanContours()
  {
    for (const Crossings& level : this->Levels)
    {
      this->Plan.Batches.push_back(
        BatchOf(this->Pass, CutTask::Contour, level, this->Pass.FacesUp));
    }
    this->Plan.Batches.emplace_back(PlannedBatch{ CutTask::Fan, this->Pass.FacesUp }).Extra =
      &this->Pass.Extra;
    const auto hasOtherDimension = [&](CellType type)
    { return ShapeOf(type).Dimension != ShapeOf(this->Pass.Types.back()).Dimension; };
    if (!std::any_of(this->Pass.Types.begin(), this->Pass.Types.end(), hasOtherDimension))
    {
      this->Plan.Size = std::max(ShapeOf(this->Pass.Types.back()).Dimension, 0);
    }
  }

  Context& Work;
  const CutPass& Pass;
  const CellSet& Cells;
  const std::vector<Crossings>& Levels;
  CutPlan& Plan;
};

}

CutPlan PlanPass(Context& context, const CutPass& pass, const std::vector<Crossings>& levels)
{
  CutPlan plan;
  plan.Used = CombineFlags(context, pass.Mesh.Cells.PointCount(), Logic::None);
  PassPlanner planner{ context, pass, pass.Mesh.Cells, levels, plan };
  switch (pass.Gives)
  {
    case CutPass::Result::Contours:
      planner.PlanContours();
      break;
    case CutPass::Result::Cells:
      planner.PlanCells();
      break;
    case CutPass::Result::Surface:
      planner.PlanSurface();
      break;
  }
  return plan;
}

WINNOW_NAMESPACE_END

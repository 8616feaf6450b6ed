// One pass of a cut: plans its batches of cells, counts what they make, and writes that.
#include "Backends.h"
#include "Cutter.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

using CutTask = CutBatch::Task;
using PassResult = CutPass::Result;

struct PlannedBatch
{
  CutTask Does;
  bool Reverses = false;
  /// Each is optional.
  const Crossings* Lower = nullptr;
  const Crossings* Upper = nullptr;
  int Stages = 0;
  int FirstStage = 0;
  Array Ids{};
  Array Cases{};
  Array UpperCases{};
  /// In place of the ids.
  const Facets* Extra = nullptr;
  CutBatch::Choice Takes = CutBatch::Choice::All;
  /// Likewise: whole cells of one size, which need no count.
  std::optional<GatherMap> Whole{};

  std::array<Array, Tally::KindCount> Counts{};
  Tally First{};
};

/// The cells of a map, which are all of one size, from the first cell and corner in `output` on.
void CopyWholeCells(
  Context& context, const CellSet& input, const GatherMap& whole, const NewCells& output)
{
  const CutCells cells(context, input, false);
  const Id size = input.Corners.Size;
  const bool winds = input.Lattice && input.Lattice->Winding;
  ForEachMapped(context, whole,
    [=] WINNOW_HD(Id from, Id to)
    {
      const Id cell = output.First.Of[Tally::Cells] + to;
      const Id entry = output.First.Of[Tally::Corners] + to * size;
      const Id first =
        cells.IsLattice ? cells.Grid.Points.IndexOf(cells.Grid.Cells.PlaceOf(from)) : from * size;
      for (int corner = 0; corner < size; ++corner)
      {
        const Id point = cells.IsLattice
          ? first + cells.Grid.CornerOffset(winds ? OtherWinding(corner) : corner)
          : cells.Corners.Ids.Get(first + corner);
        output.Corners.Ids.Set(entry + corner, output.Kept.NewId(point));
      }
      output.End(cell, entry + size, cells.TypeOf(from), from);
    });
}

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

class PassRunner
{
public:
  PassRunner(Context& context, const CutPass& pass)
    : Work(context)
    , Pass(pass)
    , Cells(pass.Mesh.Cells)
  {
    const auto isPrism = [](CellType type) { return ShapeOf(type).Corners > 8; };
    const CaseTables& tables =
      GetCaseTables(std::any_of(pass.Types.begin(), pass.Types.end(), isPrism));
    this->Tables = { Upload(context, tables.Starts), Upload(context, tables.Bytes) };
  }

  Cut Run(Array* stages)
  {
    std::optional<Stage> stage(std::in_place, this->Work, "classify", 0);
    this->Used = CombineFlags(this->Work, this->Cells.PointCount(), Logic::None);
    for (std::size_t level = 0; level < this->Pass.Levels.size(); ++level)
    {
      Crossings& found =
        this->Levels.emplace_back(FindCrossings(this->Work, this->Pass, level, this->GetTables()));
      found.FirstEdge = this->Edges;
      this->Edges += found.Keys.Tuples;
    }
    stage.emplace(this->Work, "count cells", 0.4);
    this->Plan();
    for (PlannedBatch& batch : this->Batches)
    {
      this->Count(batch);
    }
    this->Work.Synchronize();
    stage.emplace(this->Work, "make cells", 0.6);
    if (stages)
    {
      *stages = this->Stages =
        Array::Allocate(this->Work, ValueType::UInt8, this->Total.Of[Tally::Cells]);
    }
    return this->Write();
  }

  Array FindFlats()
  {
    const Crossings level = FindTouching(this->Work, this->Pass);
    if (level.Crossed.Count == 0)
    {
      return {};
    }
    const PlannedBatch crossed = this->BatchOf(CutTask::Clip, level);
    Array flags = CombineFlags(this->Work, this->Cells.Count(), Logic::None);
    Schedule(this->Work, crossed.Ids.Tuples,
      FlatFinder{
        this->PortalOf(crossed), this->OutputTo(nullptr), WriterOf<Word>(this->Work, flags) });
    return flags;
  }

private:
  CasePortal GetTables() const
  {
    return { this->Tables.Starts.Data<std::int32_t>(), this->Tables.Bytes.Data<std::uint8_t>() };
  }

  PlannedBatch BatchOf(CutTask task, const Crossings& level, bool reverses = false) const
  {
    return { task, reverses, &level, nullptr, this->Pass.Stages, 0, level.Cells, level.Cases };
  }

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
      this->Used = CombineFlags(this->Work, points, Logic::Either, this->Used,
        FlagUsedPoints(this->Work, this->Cells, whole));
    }
    else
    {
      copied.Ids = SourceIds(this->Work, Compact(this->Work, whole, count));
    }
    this->Batches.push_back(copied);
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
      this->Batches.push_back(this->BatchOf(CutTask::Clip, lower));
      return;
    }
    Context& context = this->Work;
    const Id count = this->Cells.Count();
    const auto plan = [&](const Crossings& own, Logic logic, const Crossings& other, int first)
    {
      const GatherMap cells = Compact(context,
        CombineFlags(context, count, logic, own.Crossed.Flags, other.Crossed.Flags), count);
      PlannedBatch& batch = this->Batches.emplace_back(this->BatchOf(CutTask::Clip, own));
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
      this->Batches.push_back({ CutTask::Clip, false, &this->Levels.front(), &this->Levels.back(),
        stages, 0, {}, {}, {}, &facets, takes });
    };
    // A flat part has no new points. So among the facets that have none, those of the other
    // surface close the band, or fill what it leaves of the outside.
    clip(this->Pass.Extra, this->Pass.Stages, flats && !isBeyond ? Choice::Split : Choice::All);
    if (flats)
    {
      clip(flats->Outside, 1 << 1, Choice::Unsplit);
    }
    this->Batches.push_back(this->BatchOf(CutTask::Caps, this->Levels.front(), isBeyond));
    this->Batches.push_back(this->BatchOf(CutTask::Caps, this->Levels.back(), !isBeyond));
  }

  void PlanContours()
  {
    for (const Crossings& level : this->Levels)
    {
      this->Batches.push_back(this->BatchOf(CutTask::Contour, level, this->Pass.FacesUp));
    }
    this->Batches.emplace_back(PlannedBatch{ CutTask::Fan, this->Pass.FacesUp }).Extra =
      &this->Pass.Extra;
    const auto hasOtherDimension = [&](CellType type)
    { return ShapeOf(type).Dimension != ShapeOf(this->Pass.Types.back()).Dimension; };
    if (!std::any_of(this->Pass.Types.begin(), this->Pass.Types.end(), hasOtherDimension))
    {
      this->Size = std::max(ShapeOf(this->Pass.Types.back()).Dimension, 0);
    }
  }

  void Plan()
  {
    switch (this->Pass.Gives)
    {
      case PassResult::Contours:
        return this->PlanContours();
      case PassResult::Cells:
        return this->PlanCells();
      case PassResult::Surface:
        return this->PlanSurface();
    }
  }

  bool HasFaces() const { return this->Pass.Gives == PassResult::Cells && this->Cells.Faces; }
  static bool HasMeans(const PlannedBatch& batch)
  {
    return batch.Does == CutTask::Caps || (batch.Does == CutTask::Clip && !batch.Extra);
  }
  static const Array& ItemsOf(const PlannedBatch& batch)
  {
    return batch.Extra ? batch.Extra->Sources : batch.Ids;
  }

  CutBatch PortalOf(const PlannedBatch& batch) const
  {
    Context& context = this->Work;
    const CutPass& pass = this->Pass;
    const CutCells cells(
      context, batch.Extra ? batch.Extra->Cells : this->Cells, pass.Mesh.MirroredWedges);
    return { batch.Does, batch.Reverses != cells.IsMirrored, cells,
      { context, this->Cells, batch.Lower ? *batch.Lower : Crossings{} },
      { context, this->Cells, batch.Upper ? *batch.Upper : Crossings{} }, batch.Stages,
      this->GetTables(), { context, ItemsOf(batch) }, ItemsOf(batch).Tuples,
      ReaderOf<std::int32_t>(context, batch.Cases),
      ReaderOf<std::int32_t>(context, batch.UpperCases), batch.Extra != nullptr, batch.Takes,
      ReaderOf<Word>(context, batch.Extra ? pass.Present : Array{}),
      ReaderOf<Word>(context, pass.Flats ? pass.Flats->Cells : Array{}),
      !pass.Of.Values && pass.Of.Distance.Is == Shape::Kind::Plane };
  }

  void Launch(const PlannedBatch& batch, NewCells output)
  {
    Context& context = this->Work;
    for (int kind = 0; kind < Tally::KindCount; ++kind)
    {
      output.Counts[kind] = batch.Counts[kind].Data<Id>();
    }
    output.First = batch.First;
    output.FirstStage = batch.FirstStage;
    if (batch.Whole)
    {
      CopyWholeCells(context, this->Cells, *batch.Whole, output);
      return;
    }
    const CutBatch run = this->PortalOf(batch);
    const auto isSolid = [](CellType type) { return ShapeOf(type).Dimension == 3; };
    const bool hasCases =
      !this->Cells.Faces && std::all_of(this->Pass.Types.begin(), this->Pass.Types.end(), isSolid);
    if (hasCases && batch.Does == CutTask::Contour)
    {
      Schedule(context, run.Count, CaseContourer{ run, output });
      return;
    }
    if (hasCases && HasMeans(batch) && !batch.Upper)
    {
      Schedule(context, run.Count, CaseClipper{ run, output });
      return;
    }
    Schedule(context, run.Count, Cutter{ run, output });
  }

  /// For counting, unless it is given the result's arrays.
  NewCells OutputTo(const Cut* cut)
  {
    Context& context = this->Work;
    const auto listsOf = [&](const IdLists& lists) -> NewLists
    {
      return { { context, lists.Ids }, { context, lists.Offsets },
        static_cast<bool>(lists.Offsets) };
    };
    const Cut blank{ {}, {}, {}, { {} } };
    const Cut& to = cut ? *cut : blank;
    const BlendMap& map = to.Blends.front();
    const Polyhedra faces = to.NewCells.Faces.value_or(Polyhedra{});
    return { cut != nullptr, this->Cells.PointCount(), this->Size,
      WriterOf<Word>(context, this->Used), {}, {}, { context, map.Kept }, map.Kept.Count,
      map.Kept.Count + this->Edges, listsOf(to.NewCells.Corners), listsOf(map.Means),
      listsOf(faces.FacesOfCells), listsOf(faces.PointsOfFaces), to.NewCells.Types.Data<CellType>(),
      this->Stages.Data<std::uint8_t>(), { context, to.Cells.Ids }, static_cast<bool>(to.Cells.Ids),
      0 };
  }

  void Count(PlannedBatch& batch)
  {
    batch.First = this->Total;
    if (batch.Whole)
    {
      this->Total.Of[Tally::Cells] += batch.Whole->Count;
      this->Total.Of[Tally::Corners] += batch.Whole->Count * this->Cells.Corners.Size;
      return;
    }
    const bool hasMeans = HasMeans(batch);
    const bool isCounted[] = { true, this->Size == 0, hasMeans, hasMeans, this->HasFaces(),
      this->HasFaces() };
    const Id items = ItemsOf(batch).Tuples;
    for (int kind = 0; kind < Tally::KindCount && items > 0; ++kind)
    {
      batch.Counts[kind] = isCounted[kind] ? this->NewOffsets(items, items) : Array{};
    }
    this->Launch(batch, this->OutputTo(nullptr));
    for (int kind = 0; kind < Tally::KindCount; ++kind)
    {
      const auto counts = WriterOf<Id>(this->Work, batch.Counts[kind]);
      this->Total.Of[kind] += ScanExclusive(this->Work, counts, counts);
    }
  }

  /// One more than there are lists, of which only the one at `zero` is set.
  Array NewOffsets(Id lists, Id zero, ValueType type = ValueType::Int64)
  {
    Array offsets = Array::Allocate(this->Work, type, lists + 1);
    const Id value = 0;
    this->Work.Upload(offsets.Data<char>() + zero * SizeOf(type), &value, SizeOf(type));
    return offsets;
  }

  IdLists NewIdLists(Tally::Kind lists, Tally::Kind entries, Id limit, Id size = 0)
  {
    const Id count = this->Total.Of[lists];
    const Id total = size > 0 ? size * count : this->Total.Of[entries];
    const ValueType type = IdTypeFor(std::max(limit, total + 1));
    return { count, size, limit, Array::Allocate(this->Work, type, total),
      size > 0 ? Array{} : this->NewOffsets(count, 0, type), true, true };
  }

  Cut Write()
  {
    Context& context = this->Work;
    const Id points = this->Cells.PointCount();
    const Id count = this->Total.Of[Tally::Cells];
    const BlendMap map{ Compact(context, this->Used, points),
      Array::Allocate(context, IdTypeFor(points), 2 * this->Edges),
      Array::Allocate(context, ValueType::Float64, this->Edges),
      this->NewIdLists(Tally::Means, Tally::Members, points + this->Edges) };
    const Id entries = this->Size * count + this->Total.Of[Tally::Corners];
    RequireHostBytes(
      entries * SizeOf(IdTypeFor(entries + 1)) + map.Count() * 3 * Id{ sizeof(float) },
      "the output of the cut");
    Cut cut{ CellSet::Of(this->NewIdLists(Tally::Cells, Tally::Corners, map.Count(), this->Size)),
      {}, {}, { map } };
    if (this->Size > 0)
    {
      cut.NewCells.OnlyType = TypeOf(static_cast<PolyKind>(this->Size - 1), this->Size);
    }
    else
    {
      cut.NewCells.Types = Array::Allocate(context, ValueType::UInt8, count);
    }
    if (this->HasFaces())
    {
      cut.NewCells.Faces = { this->NewIdLists(
                               Tally::Cells, Tally::Faces, this->Total.Of[Tally::Faces]),
        this->NewIdLists(Tally::Faces, Tally::FaceCorners, map.Count()) };
    }
    if (this->Pass.Mesh.WantCells)
    {
      cut.Cells =
        GatherMap::Of(AllocateIds(context, count, this->Cells.Count()), this->Cells.Count());
    }
    for (const PlannedBatch& batch : this->Batches)
    {
      this->Launch(batch, this->OutputTo(&cut));
    }
    for (const Crossings& level : this->Levels)
    {
      WeighEdges(context, this->Cells, level, map);
    }
    return cut;
  }

  Context& Work;
  const CutPass& Pass;
  const CellSet& Cells;
  CaseTables Tables;
  std::vector<Crossings> Levels;
  Id Edges = 0;
  std::vector<PlannedBatch> Batches;
  /// Of every new cell, or 0.
  Id Size = 0;
  /// The flags of the input points that stay.
  Array Used;
  Array Stages;
  Tally Total{};
};

}

void Compiled::MirrorSolids(Context& context, const IdLists& corners)
{
  const IdListPortal lists(context, corners);
  Schedule(context, corners.Count,
    [=] WINNOW_HD(Id cell)
    {
      // Each pair of corners in a base or a top changes places.
      const Span entries = lists.Entries(cell);
      const Id size = entries.Size();
      for (Id corner = 0; corner + 1 < (size == 4 ? 2 : size); corner += size == 6 ? 3 : 2)
      {
        const Id entry = entries.Begin + corner;
        const Id point = lists.Ids.Get(entry);
        lists.Ids.Set(entry, lists.Ids.Get(entry + 1));
        lists.Ids.Set(entry + 1, point);
      }
    });
}

Cut Compiled::CutOnce(Context& context, const CutPass& pass, Array* stages)
{
  return PassRunner(context, pass).Run(stages);
}

Array Compiled::FlagFlatCells(Context& context, const CutPass& pass)
{
  return PassRunner(context, pass).FindFlats();
}

WINNOW_NAMESPACE_END

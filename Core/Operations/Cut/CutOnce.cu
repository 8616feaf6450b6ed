// One pass of a cut: counts what its batches make, and writes that.
#include "Backends.h"
#include "CutPlan.h"
#include "Cutter.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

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
    for (std::size_t level = 0; level < this->Pass.Levels.size(); ++level)
    {
      Crossings& found =
        this->Levels.emplace_back(FindCrossings(this->Work, this->Pass, level, this->GetTables()));
      found.FirstEdge = this->Edges;
      this->Edges += found.Keys.Tuples;
    }
    stage.emplace(this->Work, "count cells", 0.4);
    this->Plan = PlanPass(this->Work, this->Pass, this->Levels);
    for (PlannedBatch& batch : this->Plan.Batches)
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
    const PlannedBatch crossed = BatchOf(this->Pass, CutTask::Clip, level);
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

  bool HasFaces() const { return this->Pass.Gives == CutPass::Result::Cells && this->Cells.Faces; }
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
    return { cut != nullptr, this->Cells.PointCount(), this->Plan.Size,
      WriterOf<Word>(context, this->Plan.Used), {}, {}, { context, map.Kept }, map.Kept.Count,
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
    const bool isCounted[] = { true, this->Plan.Size == 0, hasMeans, hasMeans, this->HasFaces(),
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
    const BlendMap map{ Compact(context, this->Plan.Used, points),
      Array::Allocate(context, IdTypeFor(points), 2 * this->Edges),
      Array::Allocate(context, ValueType::Float64, this->Edges),
      this->NewIdLists(Tally::Means, Tally::Members, points + this->Edges) };
    const Id entries = this->Plan.Size * count + this->Total.Of[Tally::Corners];
    RequireHostBytes(
      entries * SizeOf(IdTypeFor(entries + 1)) + map.Count() * 3 * Id{ sizeof(float) },
      "the output of the cut");
    Cut cut{ CellSet::Of(
               this->NewIdLists(Tally::Cells, Tally::Corners, map.Count(), this->Plan.Size)),
      {}, {}, { map } };
    if (this->Plan.Size > 0)
    {
      cut.NewCells.OnlyType = TypeOf(static_cast<PolyKind>(this->Plan.Size - 1), this->Plan.Size);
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
    for (const PlannedBatch& batch : this->Plan.Batches)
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
  CutPlan Plan;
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

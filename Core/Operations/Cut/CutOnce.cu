// One pass of a cut: plans its batches of cells, counts what they make, and writes that.
#include "Backends.h"
#include "Cutters.h"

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
  /// Without them, it takes the pass's extra facets.
  Array Ids{};
  Array Cases{};
  /// In their place: whole cells of one size, which need no count.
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
      output.Corners.End(cell, entry + size);
      output.Types[cell] = cells.TypeOf(from);
      if (output.HasSources)
      {
        output.Sources.Set(cell, from);
      }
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

  Cut Run(Id& above)
  {
    std::optional<Stage> stage(std::in_place, this->Work, "classify", 0);
    this->Used = CombineFlags(this->Work, this->Cells.PointCount(), Logic::None);
    for (const Level& level : this->Pass.Levels)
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
    above = this->Pass.Gives == PassResult::Both ? this->Batches[2].First.Of[Tally::Cells] : 0;
    stage.emplace(this->Work, "make cells", 0.6);
    return this->Write();
  }

private:
  CasePortal GetTables() const
  {
    return { this->Tables.Starts.Data<std::int32_t>(), this->Tables.Bytes.Data<std::uint8_t>() };
  }

  void PlanSide(bool above)
  {
    const Crossings& level = this->Levels.front();
    const Id count = this->Cells.Count();
    Array whole = FlagByCorners(this->Work, this->Cells,
      above ? level.Above
            : CombineFlags(this->Work, this->Cells.PointCount(), Logic::NotFirst, level.Above),
      true);
    if (this->Pass.Present)
    {
      whole = CombineFlags(this->Work, count, Logic::Both, whole, this->Pass.Present);
    }
    PlannedBatch copied{ CutTask::Copy };
    if (this->Cells.Corners.Size > 0 && !this->Cells.Faces)
    {
      copied.Whole = Compact(this->Work, whole, count);
      this->Used = CombineFlags(this->Work, this->Cells.PointCount(), Logic::Either, this->Used,
        FlagUsedPoints(this->Work, this->Cells, whole));
    }
    else
    {
      copied.Ids = SourceIds(this->Work, Compact(this->Work, whole, count));
    }
    this->Batches.push_back(copied);
    this->Batches.push_back({ CutTask::Clip, false, above ? &level : nullptr,
      above ? nullptr : &level, level.Cells, level.Cases });
  }

  void Plan()
  {
    const PassResult gives = this->Pass.Gives;
    const auto add = [&](CutTask task, bool reverses, const Crossings& level)
    { this->Batches.push_back({ task, reverses, &level, nullptr, level.Cells, level.Cases }); };
    if (gives == PassResult::Contours)
    {
      for (const Crossings& level : this->Levels)
      {
        add(CutTask::Contour, this->Pass.FacesUp, level);
      }
      this->Batches.push_back({ CutTask::Fan, this->Pass.FacesUp });
      const auto hasOtherDimension = [&](CellType type)
      { return ShapeOf(type).Dimension != ShapeOf(this->Pass.Types.back()).Dimension; };
      if (!std::any_of(this->Pass.Types.begin(), this->Pass.Types.end(), hasOtherDimension))
      {
        this->Size = std::max(ShapeOf(this->Pass.Types.back()).Dimension, 0);
      }
    }
    else if (gives == PassResult::SurfaceBetween || gives == PassResult::SurfaceBeyond)
    {
      const bool beyond = gives == PassResult::SurfaceBeyond;
      const Crossings* lower = &this->Levels.front();
      const Crossings* upper = &this->Levels.back();
      this->Batches.push_back(
        { CutTask::Clip, false, beyond ? upper : lower, beyond ? nullptr : upper });
      if (beyond)
      {
        this->Batches.push_back({ CutTask::Clip, false, nullptr, lower });
      }
      add(CutTask::Caps, beyond, *lower);
      add(CutTask::Caps, !beyond, *upper);
    }
    else
    {
      this->MakesSolids = true;
      this->PlanSide(gives != PassResult::Below);
      if (gives == PassResult::Both)
      {
        this->PlanSide(false);
      }
    }
  }

  bool HasFaces() const { return this->MakesSolids && this->Cells.Faces; }
  Id ItemsOf(const PlannedBatch& batch) const
  {
    return (batch.Ids ? batch.Ids : this->Pass.Extra.Sources).Tuples;
  }

  void Launch(const PlannedBatch& batch, NewCells output)
  {
    Context& context = this->Work;
    for (int kind = 0; kind < Tally::KindCount; ++kind)
    {
      output.Counts[kind] = batch.Counts[kind].Data<Id>();
    }
    output.First = batch.First;
    if (batch.Whole)
    {
      CopyWholeCells(context, this->Cells, *batch.Whole, output);
      return;
    }
    const bool areFacets = !batch.Ids;
    const CutCells cells(
      context, areFacets ? this->Pass.Extra.Cells : this->Cells, this->Pass.Mesh.MirroredWedges);
    const Field& field = this->Pass.Of;
    // The cut cells above the level are the second batch, and the first that has means.
    const bool sharesHubs = this->Pass.Gives == PassResult::Both && &batch == &this->Batches.back();
    const CutBatch run{ batch.Does, batch.Reverses != cells.IsMirrored, cells,
      { context, this->Cells, batch.Lower ? *batch.Lower : Crossings{}, true },
      { context, this->Cells, batch.Upper ? *batch.Upper : Crossings{}, false }, !batch.Lower,
      this->GetTables(), { context, areFacets ? this->Pass.Extra.Sources : batch.Ids },
      this->ItemsOf(batch), ReaderOf<std::int32_t>(context, batch.Cases), areFacets,
      ReaderOf<Word>(context, areFacets ? this->Pass.Present : Array{}), context.GetErrorSink(),
      !field.Values && field.Distance.Is == Shape::Kind::Plane,
      sharesHubs ? this->Batches[1].Counts[Tally::Means].Data<Id>() : nullptr };
    if (!this->Cells.Faces &&
      (batch.Does == CutTask::Caps || (batch.Does == CutTask::Contour && this->Size == 3)))
    {
      Schedule(context, this->ItemsOf(batch), CaseContourer{ run, output });
      return;
    }
    const auto isSolid = [](CellType type) { return ShapeOf(type).Dimension == 3; };
    if (!this->Cells.Faces && this->MakesSolids && batch.Does == CutTask::Clip &&
      std::all_of(this->Pass.Types.begin(), this->Pass.Types.end(), isSolid))
    {
      Schedule(context, this->ItemsOf(batch),
        CaseClipper{ { run, output }, run.IsUpper ? run.Upper : run.Lower });
      return;
    }
    Schedule(context, this->ItemsOf(batch), Cutter{ run, output });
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
      { context, to.Cells.Ids }, static_cast<bool>(to.Cells.Ids) };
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
    const bool hasMeans = this->MakesSolids && batch.Does == CutTask::Clip;
    const bool isCounted[] = { true, this->Size == 0, hasMeans, hasMeans, this->HasFaces(),
      this->HasFaces() };
    const Id items = this->ItemsOf(batch);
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
  bool MakesSolids = false;
  /// Of every new cell, or 0.
  Id Size = 0;
  /// The flags of the input points that stay.
  Array Used;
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

Cut Compiled::CutOnce(Context& context, const CutPass& pass, Id& above)
{
  return PassRunner(context, pass).Run(above);
}

WINNOW_NAMESPACE_END

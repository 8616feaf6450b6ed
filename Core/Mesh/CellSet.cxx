#include <winnow/CellSet.h>
#include <winnow/HostParallel.h>
#include <winnow/Stopwatch.h>
#include <winnow/Transfer.h>

#include <atomic>
#include <cstring>

namespace winnow
{

CellSet CellSet::Of(const LatticeCells& lattice)
{
  using Type = CellType;
  constexpr Type boxes[] = { Type::Vertex, Type::Line, Type::Pixel, Type::Voxel };
  constexpr Type wound[] = { Type::Vertex, Type::Line, Type::Quad, Type::Hexahedron };
  const int dimension = lattice.Dimension();
  CellSet cells =
    Of({ lattice.CellCount(), Id{ 1 } << dimension, lattice.PointCount(), {}, {}, true },
      lattice.Winding ? wound[dimension] : boxes[dimension]);
  cells.Lattice = lattice;
  return cells;
}

CellSet CellSet::Of(IdLists corners, CellType onlyType)
{
  return { std::move(corners), {}, {}, onlyType, false, {} };
}

CellSet CellSet::Bare() const
{
  return { this->Corners, this->Lattice, {}, this->OnlyType, this->IsPolyData, {} };
}

IdLists CornersOf(Context& context, const CellSet& cells)
{
  const auto all = GatherMap::Identity;
  return cells.Lattice ? GatherCorners(context, cells, all(cells.Count()), all(cells.PointCount()))
                       : cells.Corners;
}

CellSet GatherCells(Context& context, const CellSet& cells, const GatherMap& map, IdLists corners,
  const Array& newPointIds)
{
  CellSet gathered{ std::move(corners), {}, Take(context, cells.Types, map), cells.OnlyType,
    cells.IsPolyData, {} };
  if (!cells.Faces)
  {
    return gathered;
  }
  if (const auto& [ofCells, points] = *cells.Faces; ofCells.IsOnDevice() || points.IsOnDevice())
  {
    gathered.Faces =
      GatherFaces(context, { Upload(context, ofCells), Upload(context, points) }, map, newPointIds);
  }
  else
  {
    const GatherMap onHost = Download(context, map);
    const Array newIds = DownloadIds(context, newPointIds);
    const Stopwatch stopwatch(context.GetTransferTimes().Download);
    Context host(Location::Host);
    gathered.Faces = GatherFaces(host, *cells.Faces, onHost, newIds);
  }
  gathered.Faces->PointsOfFaces.Limit = gathered.PointCount();
  return gathered;
}

std::array<Id, PolyKindCount> SortByKind(Extraction& kept)
{
  CellSet& cells = kept.NewCells;
  std::array<Id, PolyKindCount> counts{};
  if (!cells.Types)
  {
    if (const PolyKind kind = KindOf(cells.OnlyType); kind != PolyKind::Deleted)
    {
      counts[static_cast<int>(kind)] = cells.Count();
    }
    return counts;
  }
  const CellType* types = cells.Types.Data<CellType>();
  const auto isBefore = [](CellType a, CellType b) { return KindOf(a) < KindOf(b); };
  std::atomic<bool> isSorted{ true };
  ForEachSpan(cells.Count(), LightGrain,
    [&](Span span)
    {
      if (!std::is_sorted(types + std::max<Id>(span.Begin - 1, 0), types + span.End, isBefore))
      {
        isSorted = false;
      }
    });
  if (!isSorted)
  {
    const GatherMap order = GatherMap::Of(Sequence(cells.Count(), 1), cells.Count());
    std::stable_sort(order.Ids.Data<Id>(), order.Ids.Data<Id>() + order.Count,
      [&](Id a, Id b) { return isBefore(types[a], types[b]); });
    Context host(Location::Host);
    kept.Cells =
      GatherMap::Of(Gather(host, SourceIds(host, kept.Cells), order), kept.Cells.SourceCount);
    cells = GatherCells(host, cells, order,
      GatherCorners(host, cells, order, GatherMap::Identity(cells.PointCount())), {});
    types = cells.Types.Data<CellType>();
  }
  for (int kind = 0; kind < PolyKindCount; ++kind)
  {
    const auto [first, end] =
      std::equal_range(types, types + cells.Count(), TypeOf(static_cast<PolyKind>(kind)), isBefore);
    counts[kind] = end - first;
  }
  return counts;
}

Array ListTypes(const CellSet& cells)
{
  Array listed = Array::Allocate(ValueType::UInt8, cells.Count());
  auto* types = listed.Data<CellType>();
  if (cells.IsPolyData && !cells.Types)
  {
    const IdLists corners = CheckOffsets(cells.Corners);
    ForEachIndex(cells.Count(), [&, kind = KindOf(cells.OnlyType)](Id cell)
      { types[cell] = TypeOf(kind, corners.OffsetOf(cell + 1) - corners.OffsetOf(cell)); });
    return listed;
  }
  ForEachSpan(cells.Count(), 8 * LightGrain,
    [&](Span span)
    {
      if (cells.Types)
      {
        std::copy_n(cells.Types.Data<CellType>() + span.Begin, span.Size(), types + span.Begin);
      }
      else
      {
        std::fill_n(types + span.Begin, span.Size(), cells.OnlyType);
      }
    });
  return listed;
}

std::optional<CellType> FindSolidOrCurved(const CellSet& cells)
{
  const CellType* types = cells.Types ? cells.Types.Data<CellType>() : &cells.OnlyType;
  const CellType* end = types + (cells.Types ? cells.Count() : std::min<Id>(cells.Count(), 1));
  const CellType* found =
    std::find_if(types, end, [](CellType type) { return type > CellType::Quad; });
  return found != end ? std::optional(*found) : std::nullopt;
}

std::vector<CellType> DistinctTypes(const CellSet& cells)
{
  std::array<std::atomic<bool>, UINT8_MAX + 1> occurs{};
  occurs[static_cast<int>(cells.OnlyType)] = !cells.Types && cells.Count() > 0;
  ForEachSpan(cells.Types.Tuples, LightGrain,
    [&](Span span)
    {
      const auto* types = cells.Types.Data<std::uint8_t>() + span.Begin;
      const bool uniform = std::memcmp(types, types + 1, span.Size() - 1) == 0;
      for (Id cell = 0; cell < (uniform ? 1 : span.Size()); ++cell)
      {
        if (!occurs[types[cell]])
        {
          occurs[types[cell]] = true;
        }
      }
    });
  std::vector<CellType> types;
  for (int type = 0; type <= UINT8_MAX; ++type)
  {
    if (occurs[type])
    {
      types.push_back(static_cast<CellType>(type));
    }
  }
  return types;
}

bool HasEmptyType(const CellSet& cells)
{
  std::atomic<bool> found{ !cells.Types && cells.OnlyType == CellType::Empty };
  ForEachSpan(cells.Types.Tuples, 8 * LightGrain,
    [&](Span span)
    {
      if (std::memchr(cells.Types.Data<char>() + span.Begin, 0, span.Size()))
      {
        found = true;
      }
    });
  return found;
}

}

#include "IdLoops.h"
#include "Recipe.h"

#include <winnow/HostParallel.h>
#include <winnow/Joined.h>
#include <winnow/Transfer.h>

#include <functional>

namespace winnow
{
namespace
{

/// These entries of the checked corners. A lattice's are listed.
Array CornerIds(const CellSet& cells, Span entries)
{
  if (!cells.Lattice)
  {
    return cells.Corners.Ids.Slice(entries);
  }
  Context host(Location::Host);
  const Id size = cells.Corners.Size;
  const Id first = entries.Begin / size;
  return GatherCorners(host, cells, GatherMap::Identity(DivideUp(entries.End, size) - first),
    GatherMap::Identity(cells.PointCount()), first)
    .Ids.Slice({ entries.Begin - first * size, entries.End - first * size });
}

/// The ids are checked as they are written.
class JoinedIds final : public Recipe
{
public:
  void Write(Span entries, void* packed) const override
  {
    this->Entries.ForEachPart(entries,
      [&](Id part, Span own, Id before)
      {
        const Span points = this->Points.ItemsOf(part);
        PackIds(CornerIds(this->Parts[part], own), points.Size(), this->Type(),
          static_cast<char*>(packed) + before * SizeOf(this->Type()), points.Begin);
      });
  }

  ValueType Type() const { return IdTypeFor(this->Points.Total()); }

  std::vector<CellSet> Parts;
  Partition Entries;
  Partition Points;
};

IdLists JoinCorners(std::vector<CellSet> parts)
{
  ForEachToTheEnd(static_cast<Id>(parts.size()),
    [&](Id part) { parts[part].Corners = CheckOffsets(parts[part].Corners); });
  const auto ids = std::make_shared<JoinedIds>();
  Partition cells;
  std::optional<Id> size;
  for (const CellSet& part : parts)
  {
    cells.Append(part.Count());
    ids->Entries.Append(part.Corners.OffsetOf(part.Count()));
    ids->Points.Append(part.PointCount());
    if (part.Count() > 0)
    {
      size = size.value_or(part.Corners.Size) == part.Corners.Size ? part.Corners.Size : 0;
    }
  }
  IdLists corners{ cells.Total(), size.value_or(0), ids->Points.Total(),
    ArrayOf(ids, ids->Type(), ids->Entries.Total(), 1), {}, true };
  if (size == 0)
  {
    corners.Offsets = Array::Allocate(ValueType::Int64, corners.Count + 1);
    Id* offsets = corners.Offsets.Data<Id>();
    offsets[corners.Count] = corners.Ids.Tuples;
    const auto shift = [&](Id part, Span own, Id /*before*/)
    {
      for (Id cell = own.Begin; cell < own.End; ++cell)
      {
        offsets[cells.ItemsOf(part).Begin + cell] =
          ids->Entries.ItemsOf(part).Begin + parts[part].Corners.OffsetOf(cell);
      }
    };
    ForEachSpan(corners.Count, LightGrain, [&](Span span) { cells.ForEachPart(span, shift); });
  }
  ids->Parts = std::move(parts);
  return corners;
}

Polyhedra JoinFaces(const std::vector<CellSet>& parts)
{
  std::vector<CellSet> ofCells;
  std::vector<CellSet> faces;
  for (const CellSet& part : parts)
  {
    const Polyhedra own = part.Faces
      ? *part.Faces
      : Polyhedra{ { part.Count(), 0, 0, {}, Sequence(part.Count() + 1, 0), true },
          CellSet::OfPoints(part.PointCount()).Corners };
    ofCells.push_back(CellSet::Of(own.FacesOfCells));
    faces.push_back(CellSet::Of(own.PointsOfFaces));
  }
  Context host(Location::Host);
  return { Upload(host, JoinCorners(ofCells)), Upload(host, JoinCorners(faces)) };
}

}

CellSet Join(std::vector<CellSet> parts)
{
  if (parts.size() == 1)
  {
    return parts.front();
  }
  const auto any = [&](const auto& test) { return std::any_of(parts.begin(), parts.end(), test); };
  const auto first =
    std::find_if(parts.begin(), parts.end(), [](const CellSet& part) { return part.Count() > 0; });
  CellSet cells = CellSet::Of({}, first != parts.end() ? first->OnlyType : CellType::Empty);
  cells.IsPolyData = any(std::mem_fn(&CellSet::IsPolyData));
  if (any([&](const CellSet& part)
        { return part.Types || (part.Count() > 0 && part.OnlyType != cells.OnlyType); }))
  {
    std::vector<Array> types(parts.size());
    std::transform(parts.begin(), parts.end(), types.begin(),
      [](const CellSet& part) { return part.Types ? part.Types : ListTypes(part); });
    cells.Types = Join(std::move(types), ValueType::UInt8, 1);
  }
  if (any([](const CellSet& part) { return part.Faces.has_value(); }))
  {
    cells.Faces = JoinFaces(parts);
  }
  cells.Corners = JoinCorners(std::move(parts));
  return cells;
}

}

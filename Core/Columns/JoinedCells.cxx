#include "IdLoops.h"
#include "Runtime/Environment.h"
#include "Runtime/Link.h"

#include <winnow/HostParallel.h>
#include <winnow/Joined.h>
#include <winnow/Transfer.h>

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

Array SendOffsets(Context& context, const JoinedCells& cells, const Partition& entries)
{
  Array offsets = Array::Allocate(context, ValueType::Int64, cells.Count() + 1);
  Send(context, offsets.Data<void>(), offsets.Tuples, sizeof(Id),
    [&](void* slot, Span piece)
    {
      Id* output = static_cast<Id*>(slot);
      output[piece.Size() - 1] = entries.Total();
      cells.Cells.ForEachPart({ piece.Begin, std::min(piece.End, cells.Count()) },
        [&](Id part, Span own, Id /*before*/)
        {
          for (Id cell = own.Begin; cell < own.End; ++cell)
          {
            *output++ = entries.ItemsOf(part).Begin + cells.Parts[part].Corners.OffsetOf(cell);
          }
        });
    });
  return offsets;
}

IdLists SendCorners(Context& context, JoinedCells cells)
{
  ForEachToTheEnd(static_cast<Id>(cells.Parts.size()),
    [&](Id part) { cells.Parts[part].Corners = CheckOffsets(cells.Parts[part].Corners); });
  Partition entries;
  std::optional<Id> size;
  for (const CellSet& part : cells.Parts)
  {
    entries.Append(part.Corners.OffsetOf(part.Count()));
    if (part.Count() > 0)
    {
      size = size.value_or(part.Corners.Size) == part.Corners.Size ? part.Corners.Size : 0;
    }
  }
  const ValueType type = NeedsWideIds(cells.PointCount()) ? ValueType::Int64 : ValueType::Int32;
  IdLists corners{ cells.Count(), size.value_or(0), cells.PointCount(),
    Array::Allocate(context, type, entries.Total()),
    size == 0 ? SendOffsets(context, cells, entries) : Array{}, true };
  Send(context, corners.Ids.Data<void>(), entries.Total(), SizeOf(type),
    [&](void* slot, Span piece)
    {
      entries.ForEachPart(piece,
        [&](Id part, Span own, Id before)
        {
          const Span points = cells.Points.ItemsOf(part);
          PackIds(CornerIds(cells.Parts[part], own), points.Size(), type,
            static_cast<char*>(slot) + before * SizeOf(type), points.Begin);
        });
    });
  return corners;
}

}

JoinedCells::JoinedCells(const CellSet& only)
  : JoinedCells(std::vector{ only })
{
}

JoinedCells::JoinedCells(std::vector<CellSet> parts)
  : Parts(std::move(parts))
{
  bool listsTypes = false;
  for (const CellSet& part : this->Parts)
  {
    this->OnlyType = this->Count() == 0 ? part.OnlyType : this->OnlyType;
    this->IsPolyData = part.IsPolyData;
    listsTypes = listsTypes || part.Types || (part.Count() > 0 && part.OnlyType != this->OnlyType);
    this->Cells.Append(part.Count());
    this->Points.Append(part.PointCount());
  }
  if (listsTypes)
  {
    std::vector<Array> types;
    types.reserve(this->Parts.size());
    for (const CellSet& part : this->Parts)
    {
      types.push_back(part.Types ? part.Types : ListTypes(part));
    }
    this->Types = { types, ValueType::UInt8, 1 };
  }
}

bool JoinedCells::HasFaces() const
{
  return std::any_of(
    this->Parts.begin(), this->Parts.end(), [](const CellSet& part) { return part.Faces; });
}

CellSet UploadCorners(Context& context, const JoinedCells& cells, bool withTypes)
{
  CellSet copy = cells.Parts.size() == 1 ? Upload(context, cells.Parts.front().Bare())
                                         : CellSet::Of(SendCorners(context, cells), cells.OnlyType);
  copy.IsPolyData = cells.IsPolyData;
  copy.Types = withTypes ? Upload(context, cells.Types) : Array{};
  return copy;
}

std::optional<Polyhedra> JoinFaces(const JoinedCells& cells)
{
  if (!cells.HasFaces() || cells.Parts.size() == 1)
  {
    return cells.HasFaces() ? cells.Parts.front().Faces : std::nullopt;
  }
  std::vector<CellSet> ofCells;
  std::vector<CellSet> faces;
  for (const CellSet& part : cells.Parts)
  {
    const Polyhedra own = part.Faces
      ? *part.Faces
      : Polyhedra{ { part.Count(), 0, 0, {}, Sequence(part.Count() + 1, 0), true },
          CellSet::OfPoints(part.PointCount()).Corners };
    ofCells.push_back(CellSet::Of(own.FacesOfCells));
    faces.push_back(CellSet::Of(own.PointsOfFaces));
  }
  Context host(Location::Host);
  return Polyhedra{ SendCorners(host, JoinedCells(ofCells)),
    SendCorners(host, JoinedCells(faces)) };
}

}

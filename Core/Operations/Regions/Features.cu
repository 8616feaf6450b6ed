#include "Backends.h"
#include "Mesh/Faces.h"

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Some corners of a face, in a row.
struct Stretch
{
  WINNOW_HD Id operator[](Id corner) const
  {
    const Id place = this->First + corner;
    return this->Face[place < this->Face.Size ? place : 0];
  }

  ListedFace Face;
  Id First;
  Id Size;
};

struct FeatureWalker
{
  ListedFaces Faces;
  bool ByFace;

  /// Calls visit(stretch) for each feature that has not collapsed.
  template <typename Visit>
  WINNOW_HD void ForEachFeature(Id cell, Visit&& visit) const
  {
    const CellType type = this->Faces.TypeOf(cell);
    const auto dimension = FacesOf(type).Dimension;
    for (Id number = 0; number < (dimension == 3 ? this->Faces.CountOf(cell) : 1); ++number)
    {
      const ListedFace face = this->Faces.Of(cell, number);
      const bool isStrip = type == CellType::TriangleStrip;
      for (Id first = 0; dimension >= 2 && first < (isStrip ? face.Size - 2 : 1); ++first)
      {
        const ListedFace loop = isStrip ? ListedFace{ face.Ids, face.First + first, 3, 0 } : face;
        if (this->ByFace && CountEdges(loop) >= 3)
        {
          visit(Stretch{ loop, 0, loop.Size });
        }
        VisitEdges(loop, this->ByFace && dimension == 3 ? 0 : loop.Size, visit);
      }
      VisitEdges(face, dimension == 1 ? face.Size - 1 : 0, visit);
      for (Id corner = 0; dimension < 2 && corner < face.Size; ++corner)
      {
        visit(Stretch{ face, corner, 1 });
      }
    }
  }

  template <typename Visit>
  WINNOW_HD static void VisitEdges(const ListedFace& face, Id count, Visit& visit)
  {
    for (Id corner = 0; corner < count; ++corner)
    {
      if (const Stretch edge{ face, corner, 2 }; edge[0] != edge[1])
      {
        visit(edge);
      }
    }
  }
};

IdLists ListsOfSizes(Context& context, Id count, Id limit)
{
  IdLists lists{ count, 0, limit, {}, Array::Allocate(context, ValueType::Int64, count + 1), true };
  Fill(context, WriterOf<Id>(context, lists.Offsets).Slice({ count, count + 1 }), 0);
  return lists;
}

}

Features Compiled::ListFeatures(
  Context& context, const CellSet& cells, const GatherMap& among, Adjacency adjacency)
{
  const Id limit = cells.PointCount();
  if (cells.Lattice || (adjacency == Adjacency::Point && !among.IsIdentity()))
  {
    const IdLists corners = GatherCorners(context, cells, among, GatherMap::Identity(limit), 0);
    return ListFeatures(
      context, CellSet::Of(corners, cells.OnlyType), GatherMap::Identity(among.Count), adjacency);
  }
  if (adjacency == Adjacency::Point)
  {
    return { cells.Corners, { cells.Corners.Ids.Tuples, 1, limit, cells.Corners.Ids, {}, true } };
  }

  const FeatureWalker walker{ { context, cells }, adjacency == Adjacency::Face };
  const IdLists ofCells = ListsOfSizes(context, among.Count, 0);
  const auto firstFeatures = WriterOf<Id>(context, ofCells.Offsets);
  Buffer<Id> idBuffer(context, among.Count);
  const auto firstIds = idBuffer.Writer();
  const ErrorSink errors = context.GetErrorSink();
  ForEachMapped(context, among,
    [=] WINNOW_HD(Id cell, Id index)
    {
      Id features = 0;
      Id ids = 0;
      if (const char* fault = walker.Faces.FaultOf(cell))
      {
        errors.Raise(fault);
      }
      else
      {
        walker.ForEachFeature(cell,
          [&](const Stretch& feature)
          {
            ++features;
            ids += feature.Size;
          });
      }
      firstFeatures.Set(index, features);
      firstIds.Set(index, ids);
    });
  context.Synchronize();
  IdLists points =
    ListsOfSizes(context, ScanExclusive(context, firstFeatures, firstFeatures), limit);
  points.Ids = AllocateIds(context, ScanExclusive(context, firstIds, firstIds), limit);
  const auto offsets = WriterOf<Id>(context, points.Offsets);
  Fill(context, offsets.Slice({ points.Count, points.Count + 1 }), points.Ids.Tuples);
  const IdPortal output(context, points.Ids);
  ForEachMapped(context, among,
    [=] WINNOW_HD(Id cell, Id index)
    {
      Id feature = firstFeatures.Get(index);
      Id next = firstIds.Get(index);
      walker.ForEachFeature(cell,
        [&](const Stretch& corners)
        {
          offsets.Set(feature++, next);
          for (Id corner = 0; corner < corners.Size; ++corner)
          {
            output.Set(next++, corners[corner]);
          }
        });
    });
  return { ofCells, points };
}

WINNOW_NAMESPACE_END

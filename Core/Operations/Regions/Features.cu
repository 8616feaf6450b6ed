#include "Backends.h"
#include "Mesh/Faces.h"

#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Expand.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// An edge, or a point.
struct ShortFeature
{
  WINNOW_HD Id operator[](Id corner) const { return corner == 0 ? this->From : this->To; }

  Id From;
  Id To;
  Id Size;
};

struct CellFeatures
{
  ListedFaces Faces;
  bool ByFace;

  /// Calls visit(points) for each feature that has not collapsed.
  template <typename Visit>
  WINNOW_HD void ForEach(Id cell, const Visit& visit) const
  {
    const CellType type = this->Faces.TypeOf(cell);
    const auto dimension = FacesOf(type).Dimension;
    const auto visitEdge = [&](Id from, Id to) { visit(ShortFeature{ from, to, 2 }); };
    if (dimension < 2)
    {
      const ListedFace points = this->Faces.Of(cell, 0);
      if (dimension == 1)
      {
        ForEachEdge(points, false, visitEdge);
      }
      for (Id corner = 0; corner < points.Size; ++corner)
      {
        visit(ShortFeature{ points[corner], 0, 1 });
      }
      return;
    }
    for (Id number = 0; number < (dimension == 3 ? this->Faces.CountOf(cell) : 1); ++number)
    {
      ForEachPolygon(this->Faces.Of(cell, number), type,
        [&](const ListedFace& polygon)
        {
          if (this->ByFace && CountEdges(polygon) >= 3)
          {
            visit(polygon);
          }
          if (!this->ByFace || dimension == 2)
          {
            ForEachEdge(polygon, true, visitEdge);
          }
        });
    }
  }
};

struct FeatureCounter
{
  Id* Count;
  bool CountsPoints;

  template <typename Points>
  WINNOW_HD void operator()(const Points& points) const
  {
    *this->Count += this->CountsPoints ? points.Size : 1;
  }
};

struct FeatureWriter
{
  IdListPortal Output;
  Id* Feature;
  Id* Entry;

  template <typename Points>
  WINNOW_HD void operator()(const Points& points) const
  {
    for (Id corner = 0; corner < points.Size; ++corner)
    {
      this->Output.Ids.Set((*this->Entry)++, points[corner]);
    }
    this->Output.Offsets.Set(++*this->Feature, *this->Entry);
  }
};

Expansion CountFeatures(
  Context& context, CellFeatures features, const GatherMap& among, bool countsPoints)
{
  const ErrorSink errors = context.GetErrorSink();
  return Expand(context, among,
    [=] WINNOW_HD(Id cell)
    {
      Id count = 0;
      if (const char* fault = features.Faces.FaultOf(cell))
      {
        errors.Raise(fault);
      }
      else
      {
        features.ForEach(cell, FeatureCounter{ &count, countsPoints });
      }
      return count;
    });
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

  const CellFeatures features{ { context, cells }, adjacency == Adjacency::Face };
  const Expansion ofCells = CountFeatures(context, features, among, false);
  const Expansion entries = CountFeatures(context, features, among, true);
  context.Synchronize();
  const IdLists points{ ofCells.Total, 0, limit, AllocateIds(context, entries.Total, limit),
    Array::Allocate(context, ValueType::Int64, ofCells.Total + 1), true };
  Fill(context, WriterOf<Id>(context, points.Offsets).Slice({ 0, 1 }), 0);
  const IdListPortal output(context, points);
  const auto firstEntries = ReaderOf<Id>(context, entries.Offsets);
  ofCells.Fill(context,
    [=] WINNOW_HD(Id cell, Id index, Span own)
    {
      Id entry = firstEntries.Get(index);
      features.ForEach(cell, FeatureWriter{ output, &own.Begin, &entry });
    });
  return { { among.Count, 0, 0, {}, ofCells.Offsets, true }, points };
}

WINNOW_NAMESPACE_END

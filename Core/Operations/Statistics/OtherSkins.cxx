// The parts of a group's surface that one piece cannot tell alone.
#include "GroupKeys.h"
#include "Mesh/CellIntegrator.h"

#include <winnow/HostSort.h>
#include <winnow/operations/Distributed.h>
#include <winnow/operations/GroupShapes.h>

#include <numeric>

namespace winnow
{
namespace
{

/// The row of each of a piece's cells among the labels of all ranks.
class CellRows
{
public:
  CellRows(Context& host, const Array& labels, const Groups& kind, const ShapePiece& piece)
    : Cells(Upload(host, LabelsOf(piece.Samples.Cells), { 0, piece.Samples.Cells.Count() }))
    , Reader(host, this->Cells, kind)
    , Labels(labels)
  {
  }

  /// -1 for a cell that is in no group.
  int operator()(Id cell) const
  {
    const Word* labels = this->Labels.Data<Word>();
    Word key = 0;
    return this->Reader.Read(cell, key)
      ? static_cast<int>(std::lower_bound(labels, labels + this->Labels.Tuples, key) - labels)
      : -1;
  }
  bool IsDuplicate(Id cell) const
  {
    return this->Cells.Ghosts && (this->Cells.Ghosts.Get<std::uint8_t>(cell) & DuplicateCell) != 0;
  }

private:
  SampleSet Cells;
  LabelReader Reader;
  Array Labels;
};

struct VoxelBox
{
  Id Whole;
  Id Rank;
  Id Piece;
  Index3 First;
  Index3 Cells;
};

/// A voxel that lies next to another piece, in that piece's indices.
struct NearVoxel
{
  Id Piece;
  Index3 At;
  Id Row;
};

/// -1 if the piece has no voxel of a group there.
int RowAt(const ShapePiece& piece, const CellRows& rowOf, const Index3& at)
{
  Id site = 0;
  for (int axis = 2; axis >= 0; --axis)
  {
    if (at[axis] < 0 || at[axis] >= piece.Rule->Cells[axis])
    {
      return -1;
    }
    site = site * piece.Rule->Cells[axis] + at[axis];
  }
  if (!piece.Sites)
  {
    return rowOf(site);
  }
  const Id* sites = piece.Sites.Data<Id>();
  const Id* found = std::lower_bound(sites, sites + piece.Sites.Tuples, site);
  return found != sites + piece.Sites.Tuples && *found == site ? rowOf(found - sites) : -1;
}

void ListNearVoxels(const ShapePiece& piece, const CellRows& rowOf, const VoxelBox& other,
  std::vector<NearVoxel>& list)
{
  Index3 shift;
  Index3 from;
  Index3 to;
  for (int axis = 0; axis < 3; ++axis)
  {
    shift[axis] = other.First[axis] - piece.Place.First[axis];
    from[axis] = std::max<Id>(shift[axis] - 1, 0);
    to[axis] = std::min(shift[axis] + other.Cells[axis] + 1, piece.Rule->Cells[axis]);
    if (from[axis] >= to[axis])
    {
      return;
    }
  }
  for (Id z = from[2]; z < to[2]; ++z)
  {
    for (Id y = from[1]; y < to[1]; ++y)
    {
      for (Id x = from[0]; x < to[0]; ++x)
      {
        if (const int row = RowAt(piece, rowOf, { x, y, z }); row >= 0)
        {
          list.push_back({ other.Piece, { x - shift[0], y - shift[1], z - shift[2] }, row });
        }
      }
    }
  }
}

/// A voxel's own piece took its neighbours in other pieces for the outside.
void TakeBackSeams(const Ranks& ranks, const std::vector<ShapePiece>& pieces,
  const std::vector<CellRows>& rows, GroupSkin* skins)
{
  std::vector<VoxelBox> own;
  for (Id index = 0; index < static_cast<Id>(pieces.size()); ++index)
  {
    if (const ShapePiece& piece = pieces[index]; piece.Rule)
    {
      const Id* cells = piece.Rule->Cells;
      own.push_back(
        { piece.Whole, ranks.Own(), index, piece.Place.First, { cells[0], cells[1], cells[2] } });
    }
  }
  const std::vector<VoxelBox> boxes = ranks.Gather(own);
  std::vector<std::vector<NearVoxel>> outgoing(ranks.Count());
  ranks.Together(
    [&]
    {
      for (const VoxelBox& box : own)
      {
        for (const VoxelBox& other : boxes)
        {
          if (other.Whole == box.Whole && (other.Rank != box.Rank || other.Piece != box.Piece))
          {
            ListNearVoxels(pieces[box.Piece], rows[box.Piece], other, outgoing[other.Rank]);
          }
        }
      }
    });
  for (const NearVoxel& voxel : ranks.Exchange(std::move(outgoing)))
  {
    const ShapePiece& piece = pieces[voxel.Piece];
    for (int direction = 0; direction < VoxelRule::Directions; ++direction)
    {
      Index3 at = voxel.At;
      for (int axis = 0; axis < 3; ++axis)
      {
        at[axis] += VoxelRule::StepOf(direction, axis);
      }
      if (RowAt(piece, rows[voxel.Piece], at) == voxel.Row)
      {
        skins[voxel.Row] =
          skins[voxel.Row] + GroupSkin{ piece.Rule->Dimension, -piece.Rule->Areas[direction] };
      }
    }
  }
}

/// A face of a solid, an edge of a sheet or an end of a line.
struct CellSide
{
  /// A hash of its data set, its dimension and its corners' positions, in any order.
  Word Key;
  int Row;
  int Dimension;
  double Area;
};

/// Calls visit(dimension, corners, their number) for each side of a cell.
template <typename Visit>
void ForEachSide(const ListedFaces& faces, Id cell, const Visit& visit)
{
  const CellType type = faces.TypeOf(cell);
  const int dimension = faces.FaultOf(cell) ? 0 : FacesOf(type).Dimension;
  for (Id number = 0; dimension == 3 && number < faces.CountOf(cell); ++number)
  {
    const ListedFace face = faces.Of(cell, number);
    visit(3, face, face.Size);
  }
  if (dimension != 1 && dimension != 2)
  {
    return;
  }
  // A line is its segments, and a strip its triangles. Their inner sides cancel like any others.
  const ListedFace all = faces.Of(cell, 0);
  const Id each = dimension == 1 ? 2 : (type == CellType::TriangleStrip ? 3 : all.Size);
  for (Id first = 0; each > dimension && first + each <= all.Size; ++first)
  {
    for (Id corner = 0; corner < each; ++corner)
    {
      visit(
        dimension, std::array{ all[first + corner], all[first + (corner + 1) % each] }, dimension);
    }
  }
}

void ListSides(Context& host, const ShapePiece& piece, const CellRows& rowOf,
  std::vector<std::vector<CellSide>>& byRank)
{
  CellGeometry geometry = piece.Samples.Geometry;
  if (geometry.Lattice)
  {
    geometry.Points = geometry.Lattice->As(ValueType::Float64);
    geometry.Lattice.reset();
  }
  geometry = Listed(host, geometry, 0);
  RequireHostBytes(
    2 * geometry.Cells.Corners.Ids.Tuples * Id{ sizeof(CellSide) }, "computing shapes");
  const ListedFaces faces(host, geometry.Cells);
  const ArrayPortal points(host, geometry.Points);
  const auto stir = [](Word hash, Word value) { return TopBits(Mix(hash, value), WordBits); };
  for (Id cell = 0; cell < geometry.Cells.Count(); ++cell)
  {
    const int row = rowOf(cell);
    const auto add = [&](int dimension, const auto& corners, Id count)
    {
      Word key = 0;
      int distinct = 0;
      Position normal{};
      const Position origin = points.AsPosition(corners[0]);
      Position last = points.AsPosition(corners[count - 1]);
      const double length = Length(last - origin);
      for (Id corner = 0; corner < count; ++corner)
      {
        const Position at = points.AsPosition(corners[corner]);
        if (count == 1 || at.X != last.X || at.Y != last.Y || at.Z != last.Z)
        {
          key += stir(stir(stir(stir(piece.Whole, 1), KeyOf(at.X)), KeyOf(at.Y)), KeyOf(at.Z));
          ++distinct;
        }
        normal = normal + Cross(last - origin, at - origin);
        last = at;
      }
      const double area = dimension == 3 ? Length(normal) / 2 : (dimension == 2 ? length : 1);
      if (distinct >= dimension && std::isfinite(area))
      {
        byRank[TopBits(key, 32) % byRank.size()].push_back({ key, row, dimension, area });
      }
    };
    if (!rowOf.IsDuplicate(cell))
    {
      ForEachSide(faces, cell, add);
    }
  }
}

/// A side counts unless another cell of its group has it. One that no other cell has, not even a
/// hidden one, is on the border.
void AddSides(std::vector<CellSide> sides, GroupSkin* skins)
{
  SortOnHost(sides.begin(), sides.end(), [](const CellSide& a, const CellSide& b)
    { return a.Key != b.Key ? a.Key < b.Key : a.Row < b.Row; });
  for (std::size_t index = 0; index < sides.size(); ++index)
  {
    const CellSide& side = sides[index];
    bool isShared = false;
    bool isInner = false;
    for (const std::size_t other : { index - 1, index + 1 })
    {
      const bool isSame = other < sides.size() && sides[other].Key == side.Key;
      isShared = isShared || isSame;
      isInner = isInner || (isSame && sides[other].Row == side.Row);
    }
    if (side.Row >= 0)
    {
      skins[side.Row] =
        skins[side.Row] + GroupSkin{ side.Dimension, isInner ? 0 : side.Area, 0, isShared ? 0 : 1 };
    }
  }
}

}

Array SumOtherSkins(const Ranks& ranks, const Array& labels, bool unsignedLabels,
  const std::vector<ShapePiece>& pieces)
{
  Context host(Location::Host);
  Groups kind;
  kind.Unsigned = unsignedLabels;
  std::vector<CellRows> rows;
  std::vector<std::vector<CellSide>> sides(ranks.Count());
  RowPlaces places{ labels, {} };
  Array skins;
  ranks.Together(
    [&]
    {
      skins = EmptyRows<GroupSkin>(host, labels.Tuples);
      places.OfOwn.resize(labels.Tuples);
      std::iota(places.OfOwn.begin(), places.OfOwn.end(), 0);
      for (const ShapePiece& piece : pieces)
      {
        rows.emplace_back(host, labels, kind, piece);
        if (!piece.Rule)
        {
          ListSides(host, piece, rows.back(), sides);
        }
      }
    });
  TakeBackSeams(ranks, pieces, rows, skins.Data<GroupSkin>());
  AddSides(ranks.Exchange(std::move(sides)), skins.Data<GroupSkin>());
  return AddUpRows<GroupSkin>(ranks, places, skins);
}

}

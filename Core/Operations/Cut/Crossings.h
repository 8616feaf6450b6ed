// Where one level crosses a mesh: the cells, and the edges, each of which gets one new point.
#pragma once

#include "CutCells.h"
#include "Pass.h"
#include "Walks.h"

WINNOW_NAMESPACE_BEGIN

/// Added to a case if the cell's corners all differ, and none is at the level. The tables then hold
/// as they are, so they tell what the cell makes.
constexpr std::int32_t PlainCase = 2 << MostCorners;

struct CasePortal
{
  WINNOW_HD const std::uint8_t* Of(
    int bits, CasePart part = ContourPart, bool withHub = false) const
  {
    const int first = PartsOfCase * (bits & (PlainCase - 1));
    return this->Bytes + this->Starts[first + part + (withHub ? CapsPart : 0)];
  }

  const std::int32_t* Starts;
  const std::uint8_t* Bytes;
};

/// In place of the case of a crossed cell that gives nothing.
constexpr std::int32_t NoCase = -1;

struct Crossings
{
  Level At{};
  /// Flags for the points. A NaN is on a side that the pass does not keep.
  Array Above;
  /// The crossed cells, their ids, and their cases in Int32: 0 where there is no table.
  GatherMap Crossed;
  Array Cells;
  Array Cases;
  /// Their points, the id of each, and its value as a double.
  GatherMap Near;
  Array NearIds;
  Array Values;
  /// The flags of those that are at the level; no array if none is.
  Array AtLevel;
  bool HasNaN = false;
  /// If the mesh has polyhedra: their joined Chords, and where those of each crossed cell begin.
  Array Chords;
  Array FirstChords;

  /// A key for each crossed edge, ascending. It is made of the places of the edge's ends in Near,
  /// or in a lattice of one end's place and the axis.
  Array Keys;
  /// In a lattice, the keys as flags. Otherwise, the first key from each place on.
  GatherMap Slots;
  Array FirstKeys;
  int PlaceBits = 0;
  /// The number of its first edge among those of all levels.
  Id FirstEdge = 0;
};

/// For a pass's one level: just the crossed cells that have three corners at it and at most one
/// further within its band, without numbers for their points and edges.
Crossings FindTouching(Context& context, const CutPass& pass);
Crossings FindCrossings(Context& context, const CutPass& pass, std::size_t level, CasePortal cases);
/// Its last step, which finds the cases and the keys.
void NumberEdges(Context& context, const CutPass& pass, CasePortal cases, Crossings& found);
/// Fills in the level's part of the map's Ends and Weights.
void WeighEdges(
  Context& context, const CellSet& cells, const Crossings& found, const BlendMap& map);

class CrossingPortal
{
public:
  /// A level that is not there has nothing above it.
  CrossingPortal(const Context& context, const CellSet& cells, const Crossings& found)
    : Above(ReaderOf<Word>(context, found.Above))
    , Near(context, found.Near)
    , Values(ReaderOf<double>(context, found.Values))
    , AtLevel(ReaderOf<Word>(context, found.AtLevel))
    , HasNaN(found.HasNaN)
    , Crossed(context, found.Crossed)
    , Chords(static_cast<const Chord*>(found.Chords.Data<void>()))
    , FirstChords(ReaderOf<Id>(context, found.FirstChords))
    , Keys(ReaderOf<Word>(context, cells.Lattice ? Array{} : found.Keys))
    , Slots(context, found.Slots)
    , FirstKeys(ReaderOf<Id>(context, found.FirstKeys))
    , PlaceBits(found.PlaceBits)
    , FirstEdge(found.FirstEdge)
    , RowPoints(cells.Lattice ? Lattice(*cells.Lattice).Points.Size.X : 0)
  {
  }

  WINNOW_HD bool Exists() const { return this->Above.size() > 0; }
  WINNOW_HD bool IsAbove(Id point) const { return this->Exists() && IsFlagged(this->Above, point); }
  WINNOW_HD bool IsNear(Id point) const { return this->Near.Has(point); }

  /// These are for the points of crossed cells.
  WINNOW_HD bool IsNaN(Id point) const
  {
    return this->HasNaN && std::isnan(this->Values.Get(this->Near.NewId(point)));
  }
  WINNOW_HD bool IsAtLevel(Id point) const
  {
    return this->AtLevel.size() > 0 && IsFlagged(this->AtLevel, point);
  }
  /// Whether an edge of a present cell gets a new point.
  WINNOW_HD bool Splits(Id one, Id other) const
  {
    return this->IsAbove(one) != this->IsAbove(other) && !this->IsAtLevel(one) &&
      !this->IsAtLevel(other);
  }
  WINNOW_HD std::int32_t CaseOf(const CutCells::Cell& cell) const
  {
    bool isPlain = true;
    for (Id corner = 0; corner < cell.Size && (this->HasNaN || this->AtLevel.size() > 0); ++corner)
    {
      if (this->IsNaN(cell[corner]))
      {
        return NoCase;
      }
      isPlain &= !this->IsAtLevel(cell[corner]);
    }
    if (!cell.HasCases())
    {
      return 0;
    }
    std::int32_t bits = 1;
    // If the lowest six bits of all ids differ, so do the ids.
    Word lowBits = 0;
    for (Id corner = cell.Size; corner-- > 0;)
    {
      bits = 2 * bits + (this->IsAbove(cell.Corners[corner]) ? 1 : 0);
      lowBits |= FlagOf(cell.Corners[corner]);
    }
    const bool mayRepeat = this->RowPoints == 0 && PopCount(lowBits) < cell.Size;
    for (Id corner = 1; corner < cell.Size && mayRepeat; ++corner)
    {
      for (Id other = 0; other < corner; ++other)
      {
        isPlain &= cell.Corners[corner] != cell.Corners[other];
      }
    }
    return bits + (isPlain ? PlainCase : 0);
  }

  /// For a crossed polyhedron.
  WINNOW_HD Loops LoopsOf(Id cell) const
  {
    const Id item = this->Crossed.NewId(cell);
    const Id first = this->FirstChords.Get(item);
    return { this->Chords + first, this->FirstChords.Get(item + 1) - first };
  }

  WINNOW_HD Word KeyOf(Id one, Id other) const
  {
    const Id low = one < other ? one : other;
    const Id high = one + other - low;
    const auto place = static_cast<Word>(this->Near.NewId(low));
    return this->RowPoints > 0
      ? 3 * place + (high - low > 1 ? 1 : 0) + (high - low > this->RowPoints ? 1 : 0)
      : place << this->PlaceBits | this->Near.NewId(high);
  }
  /// Among the edges of all levels.
  WINNOW_HD Id NumberOf(Id one, Id other) const
  {
    const Word key = this->KeyOf(one, other);
    if (this->RowPoints > 0)
    {
      return this->FirstEdge + this->Slots.NewId(static_cast<Id>(key));
    }
    const auto place = static_cast<Id>(key >> this->PlaceBits);
    Id first = this->FirstKeys.Get(place);
    for (Id count = this->FirstKeys.Get(place + 1) - first; count > 1; count -= count / 2)
    {
      first += this->Keys.Get(first + count / 2) <= key ? count / 2 : 0;
    }
    return this->FirstEdge + first;
  }

private:
  ReadPortal<Word> Above;
  MapPortal Near;
  ReadPortal<double> Values;
  ReadPortal<Word> AtLevel;
  bool HasNaN;
  MapPortal Crossed;
  const Chord* Chords;
  ReadPortal<Id> FirstChords;
  ReadPortal<Word> Keys;
  MapPortal Slots;
  ReadPortal<Id> FirstKeys;
  int PlaceBits;
  Id FirstEdge;
  /// 0 unless the mesh is a lattice.
  Id RowPoints;
};

WINNOW_NAMESPACE_END

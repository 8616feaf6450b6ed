// The edges that a level crosses: their numbers, and where on each the new point lies.
#include "Backends.h"
#include "Crossings.h"
#include "Runtime/SortPairs.h"

#include <winnow/primitives/Scan.h>
#include <winnow/primitives/UniqueByKey.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Goes over the crossed cells twice. The first time it finds their cases, and counts their crossed
/// edges or, in a lattice, flags them. The second time it lists their keys.
struct EdgeLister
{
  WINNOW_FLAT void operator()(Id item) const
  {
    this->Cells.PrefetchAfter(this->Ids, item, this->Cases.size());
    const Id id = this->Ids.Get(item);
    const char* fault = this->Cells.FaultOf(id);
    Id count = 0;
    std::int32_t bits = NoCase;
    if (!fault)
    {
      const CutCells::Cell cell = this->Cells.Read(id);
      bits = this->Keys ? this->Cases.begin()[item] : this->Level.CaseOf(cell);
      Word* keys = this->Keys ? this->Keys + this->Counts[item] : nullptr;
      const auto list = [&](Id below, Id above)
      {
        if (this->Level.IsAtLevel(below) || this->Level.IsAtLevel(above))
        {
          return;
        }
        if (this->Cells.IsLattice)
        {
          SetFlag(this->Slots, static_cast<Id>(this->Level.KeyOf(below, above)));
        }
        else if (keys)
        {
          keys[count] = this->Level.KeyOf(below, above);
        }
        ++count;
      };
      if (bits > PlainCase && this->Counts && !keys)
      {
        count = this->Tables.Of(bits)[0];
      }
      else if (bits > 0)
      {
        const std::uint8_t* edges = this->Tables.Of(bits);
        for (int edge = 1; edge <= edges[0]; ++edge)
        {
          list(cell.Corners[edges[edge] >> 4], cell.Corners[edges[edge] & 15]);
        }
      }
      else if (bits == 0)
      {
        fault = keys || cell.Dimension < 3 ? nullptr : this->FaultOfFaces(id);
        this->ListWithoutTable(id, cell, list);
      }
    }
    if (fault)
    {
      this->Errors.Raise(fault);
    }
    this->Cases.Set(item, bits);
    if (this->Counts && !this->Keys)
    {
      this->Counts[item] = count;
    }
  }

  WINNOW_HD const char* FaultOfFaces(Id id) const
  {
    const CutCells::Solid solid = this->Cells.SolidOf(id);
    bool areNear = true;
    for (Id number = 0; number < solid.Count(); ++number)
    {
      const auto face = solid.Face(number);
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        areNear &= this->Level.IsNear(face[corner]);
      }
    }
    return areNear ? nullptr : "a point of a face is not one of its polyhedron's points";
  }

  template <typename List>
  WINNOW_HD void ListWithoutTable(Id id, const CutCells::Cell& cell, const List& list) const
  {
    const auto edge = [&](Id from, Id to)
    {
      if (const bool rises = this->Level.IsAbove(to); rises != this->Level.IsAbove(from))
      {
        list(rises ? from : to, rises ? to : from);
      }
    };
    for (Id corner = 1; corner < cell.Size && cell.Dimension == 1; ++corner)
    {
      edge(cell[corner - 1], cell[corner]);
    }
    if (cell.Dimension == 2)
    {
      ForEachPolygon(cell,
        [&](const CutCells::Cell& polygon)
        {
          for (Id corner = 0; corner < polygon.Size; ++corner)
          {
            edge(polygon[corner], polygon[CornerAfter(polygon, corner)]);
          }
        });
    }
    const Loops loops = cell.Dimension == 3 ? this->Level.LoopsOf(id) : Loops{};
    for (Id chord = 0; chord < loops.Count; ++chord)
    {
      list(loops.Chords[chord].Rising[0], loops.Chords[chord].Rising[1]);
    }
  }

  CutCells Cells;
  CrossingPortal Level;
  CasePortal Tables;
  IdPortal Ids;
  WritePortal<std::int32_t> Cases;
  ErrorSink Errors;
  WritePortal<Word> Slots{};
  Id* Counts = nullptr;
  Word* Keys = nullptr;
};

/// What EdgeLister finds in a lattice of solids that are all present, and have no NaN. Every edge
/// whose ends differ is then of a crossed cell, so this needs no table and no atomics.
Array FlagPlainEdges(Context& context, const EdgeLister& lister, const Crossings& found)
{
  const Lattice lattice = lister.Cells.Grid;
  const auto above = ReaderOf<Word>(context, found.Above);
  const auto atLevel = ReaderOf<Word>(context, found.AtLevel);
  const IdPortal cells = lister.Ids;
  const auto cases = lister.Cases;
  Schedule(context, cases.size(),
    [=] WINNOW_HD(Id item)
    {
      const Id first = lattice.Points.IndexOf(lattice.Cells.PlaceOf(cells.Get(item)));
      std::int32_t bits = PlainCase + (1 << 8);
      for (int corner = 0; corner < 8; ++corner)
      {
        bits |= (IsFlagged(above, first + lattice.CornerOffset(corner)) ? 1 : 0)
          << OtherWinding(corner);
      }
      for (int corner = 0; corner < 8 && atLevel.size() > 0; ++corner)
      {
        bits &= IsFlagged(atLevel, first + lattice.CornerOffset(corner)) ? ~PlainCase : ~0;
      }
      cases.Set(item, bits);
    });
  const IdPortal points(context, found.NearIds);
  const Id count = found.Near.Count;
  return FlagWords(context, 3 * count,
    [=] WINNOW_HD(Id word)
    {
      const Id3 size = lattice.Points.Size;
      Word bits = 0;
      for (Id place = word * WordBits / 3; place < count && 3 * place < (word + 1) * WordBits;
        ++place)
      {
        const Id point = points.Get(place);
        const Id3 at = lattice.Points.PlaceOf(point);
        const auto differs = [&](bool goesOn, Id step) -> Word
        {
          const Id other = point + (goesOn ? step : 0);
          const bool isOff =
            atLevel.size() == 0 || !(IsFlagged(atLevel, point) | IsFlagged(atLevel, other));
          return (IsFlagged(above, point) != IsFlagged(above, other)) & isOff ? 1 : 0;
        };
        const Word three = differs(at.X + 1 < size.X, 1) | differs(at.Y + 1 < size.Y, size.X) << 1 |
          differs(at.Z + 1 < size.Z, size.X * size.Y) << 2;
        const Id shift = 3 * place - word * WordBits;
        bits |= shift < 0 ? three >> -shift : three << shift;
      }
      return bits;
    });
}

/// A lattice's edges have places of their own, so flags sort them and make them unique.
void NumberLatticeEdges(Context& context, EdgeLister lister, bool isPlain, Crossings& found)
{
  const Array slots = isPlain ? FlagPlainEdges(context, lister, found)
                              : CombineFlags(context, 3 * found.Near.Count, Logic::None);
  if (!isPlain)
  {
    lister.Slots = WriterOf<Word>(context, slots);
    Schedule(context, found.Cells.Tuples, lister);
  }
  found.Slots = Compact(context, slots, 3 * found.Near.Count);
  found.Keys = SourceIds(context, found.Slots);
}

void NumberListedEdges(Context& context, EdgeLister lister, Crossings& found)
{
  if (found.PlaceBits > WordBits / 2)
  {
    throw InvalidInput("a level cannot cross cells with over 2^32 points in one block");
  }
  Buffer<Id> counts(context, found.Cells.Tuples);
  lister.Counts = counts.begin();
  Schedule(context, counts.size(), lister);
  Buffer<Word> uses(context, ScanExclusive(context, counts.Writer(), counts.Writer()));
  context.Synchronize();
  lister.Keys = uses.begin();
  Schedule(context, uses.size() > 0 ? counts.size() : 0, lister);
  SortKeys(context, uses.Writer(), 2 * found.PlaceBits);
  found.Keys = Gather(context, ArrayOf(context, uses), UniqueByKey(context, uses.Reader()));

  found.FirstKeys = Array::Allocate(context, ValueType::Int64, found.Near.Count + 1);
  const auto firsts = WriterOf<Id>(context, found.FirstKeys);
  const auto keys = ReaderOf<Word>(context, found.Keys);
  const int bits = found.PlaceBits;
  Schedule(context, keys.size() + 1,
    [=] WINNOW_HD(Id edge)
    {
      const Id last =
        edge < keys.size() ? static_cast<Id>(keys.Get(edge) >> bits) : firsts.size() - 1;
      for (Id place = edge > 0 ? static_cast<Id>(keys.Get(edge - 1) >> bits) + 1 : 0; place <= last;
        ++place)
      {
        firsts.Set(place, edge);
      }
    });
}

/// How far the level is from the value below it to the one above.
WINNOW_HD double WeightOf(double below, double level, double above)
{
  if (std::isinf(below) || std::isinf(above))
  {
    return std::isinf(above) ? (std::isinf(below) ? 0.5 : 0) : 1;
  }
  const double scale = std::isinf(above - below) ? 0.5 : 1;
  return (scale * level - scale * below) / (scale * above - scale * below);
}

}

void NumberEdges(Context& context, const CutPass& pass, CasePortal cases, Crossings& found)
{
  const CellSet& cells = pass.Mesh.Cells;
  found.Cases = Array::Allocate(context, ValueType::Int32, found.Cells.Tuples);
  const EdgeLister lister{ { context, cells, pass.Mesh.MirroredWedges }, { context, cells, found },
    cases, { context, found.Cells }, WriterOf<std::int32_t>(context, found.Cases),
    context.GetErrorSink() };
  if (cells.Lattice)
  {
    const bool isPlain = cells.Lattice->Dimension() == 3 && !pass.Present && !found.HasNaN;
    NumberLatticeEdges(context, lister, isPlain, found);
  }
  else
  {
    NumberListedEdges(context, lister, found);
  }
}

void WeighEdges(Context& context, const CellSet& cells, const Crossings& found, const BlendMap& map)
{
  const IdPortal keys(context, found.Keys);
  const IdPortal points(context, found.NearIds);
  const MapPortal near(context, found.Near);
  const auto values = ReaderOf<double>(context, found.Values);
  const auto above = ReaderOf<Word>(context, found.Above);
  const IdPortal ends(context, map.Ends);
  const auto weights = WriterOf<double>(context, map.Weights);
  const bool isLattice = cells.Lattice.has_value();
  const Lattice lattice(cells.Lattice.value_or(LatticeCells{}));
  const int bits = found.PlaceBits;
  const Id first = found.FirstEdge;
  const double level = found.At.Value;
  Schedule(context, found.Keys.Tuples,
    [=] WINNOW_HD(Id edge)
    {
      const auto key = static_cast<Word>(keys.Get(edge));
      const auto low = static_cast<Id>(isLattice ? key / 3 : key >> bits);
      const Id high = isLattice ? near.NewId(points.Get(low) + lattice.CornerOffset(1 << key % 3))
                                : static_cast<Id>(key & LowBits(bits));
      // Always from below, so that pieces with other ids give the same bits.
      const Id from = IsFlagged(above, points.Get(low)) ? high : low;
      const Id to = low + high - from;
      ends.Set(2 * (first + edge), points.Get(from));
      ends.Set(2 * (first + edge) + 1, points.Get(to));
      weights.Set(first + edge, WeightOf(values.Get(from), level, values.Get(to)));
    });
}

WINNOW_NAMESPACE_END

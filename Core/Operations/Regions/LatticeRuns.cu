// Joins a lattice's runs, 64 cells at a time. Two runs in neighbouring rows meet at the head of the
// one that begins later, so a word's meetings are a few bit operations, however long the runs are.
#include "Backends.h"
#include "CellRuns.h"
#include "Mesh/Lattice.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Reduce.h>

#include <limits>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Which of a word's cells are the first of a row, and in the first or the last row of a layer.
struct WordSides
{
  WINNOW_HD WordSides(Id3 size, Id word)
  {
    const Id3 at = Box{ size }.PlaceOf(word * WordBits);
    for (Id bit = -at.X, y = at.Y; bit < WordBits; bit += size.X, y = y + 1 < size.Y ? y + 1 : 0)
    {
      const Word row = LowBits(bit + size.X) & ~LowBits(bit > 0 ? bit : 0);
      this->RowStarts |= bit >= 0 ? Word{ 1 } << bit : 0;
      this->FirstRows |= y == 0 ? row : 0;
      this->LastRows |= y == size.Y - 1 ? row : 0;
    }
  }

  Word RowStarts = 0;
  Word FirstRows = 0;
  Word LastRows = 0;
};

/// The 64 flags from `first` on, which must all come before the last word's end. None is set below
/// 0.
WINNOW_HD Word FlagsAt(ReadPortal<Word> flags, Id first)
{
  if (first < 0)
  {
    return first > -WordBits ? flags.Get(0) << -first : 0;
  }
  const Id shift = first & 63;
  return flags.Get(WordOf(first)) >> shift | flags.Get(WordOf(first + 63)) << (-shift & 63);
}

/// 64 cells from First on.
struct CellWord
{
  Id First;
  Word Present;
  /// The cell before, in the same row, is present.
  Word Follows;

  WINNOW_HD Word Near() const { return this->Present | this->Follows; }
};

/// Where both are present with one label. `changes` flags the cells whose label is not that of the
/// cell as far ahead as `later` is of `earlier`.
WINNOW_HD Word AreAlike(const CellWord& later, const CellWord& earlier, ReadPortal<Word> changes)
{
  const Word both = later.Present & earlier.Present;
  if (both == 0)
  {
    return 0;
  }
  const bool isLast = earlier.First > (changes.size() - 1) * WordBits;
  return both &
    ~(isLast ? changes.Get(changes.size() - 1) >> (earlier.First & 63)
             : FlagsAt(changes, earlier.First));
}

struct RunJoiner
{
  Id3 Size;
  int MostAxes;
  ReadPortal<Word> Present;
  RunPortal Nodes;
  LabelPortal Labels;
  Forest Trees;
  /// With labels: their changes from one row to the next, and from one layer.
  ReadPortal<Word> RowChanges;
  ReadPortal<Word> LayerChanges;

  WINNOW_HD CellWord Read(Id first, Word within, Word rowStarts) const
  {
    const Word cells = FlagsAt(this->Present, first);
    const Word before = first > 0 && IsFlagged(this->Present, first - 1) ? 1 : 0;
    return { first, cells & within, (cells << 1 | before) & within & ~rowStarts };
  }

  /// `slants` says that cells one step apart along the row touch too. `joined` marks the places
  /// where other rows join these two anyway.
  WINNOW_HD void JoinRows(const CellWord& a, const CellWord& b, bool slants, Word joined) const
  {
    const Word both = slants ? a.Near() & b.Near() : a.Present & b.Present;
    const Word heads = (a.Present & ~a.Follows) | (b.Present & ~b.Follows);
    this->JoinAt(a, b, both & heads & ~joined);
  }

  /// A head may now follow another run at once, so it can meet two. Of the cells straight across
  /// from each other, those `alike` join, and those `unknown` are compared.
  WINNOW_HD void JoinLabelledRows(
    const CellWord& a, const CellWord& b, bool slants, Word alike, Word unknown) const
  {
    const Word aHeads = FlagsAt(this->Nodes.Heads, a.First) & a.Present;
    const Word bHeads = FlagsAt(this->Nodes.Heads, b.First) & b.Present;
    const Word meetings = a.Present & b.Present & (aHeads | bHeads);
    this->JoinAt(a, b, meetings & alike);
    for (int kind = 0; kind < (slants ? 3 : 1); ++kind)
    {
      const Word ends = kind == 1 ? bHeads & a.Follows & (aHeads | ~a.Present)
                                  : aHeads & b.Follows & (bHeads | ~b.Present);
      for (Word bits = kind == 0 ? meetings & unknown : ends; bits != 0; bits &= bits - 1)
      {
        const Id bit = LowestBit(bits);
        this->JoinCells(a.First + bit - (kind & 1), b.First + bit - (kind >> 1));
      }
    }
  }

  WINNOW_HD void JoinAt(const CellWord& a, const CellWord& b, Word places) const
  {
    for (; places != 0; places &= places - 1)
    {
      const Id bit = LowestBit(places);
      this->Trees.Join(this->Nodes.Of(a.First + bit), this->Nodes.Of(b.First + bit));
    }
  }

  WINNOW_HD void JoinCells(Id a, Id b) const
  {
    if (this->Labels.AreAlike(a, b))
    {
      this->Trees.Join(this->Nodes.Of(a), this->Nodes.Of(b));
    }
  }

  /// With the four rows that come before: in this layer, and in the one behind.
  WINNOW_HD void operator()(Id word) const
  {
    const Id first = word * WordBits;
    if (this->Read(first, ~Word{ 0 }, 0).Near() == 0)
    {
      return;
    }
    const WordSides sides(this->Size, word);
    const Word starts = sides.RowStarts;
    const Id row = this->Size.X;
    const Id behind = first - row * this->Size.Y;
    const CellWord own = this->Read(first, ~Word{ 0 }, starts);
    const CellWord up = this->Read(first - row, ~sides.FirstRows, starts);
    const bool slants = this->MostAxes > 1;
    const bool compares = this->Labels.Values.Exists();
    const Word asUp = compares ? AreAlike(own, up, this->RowChanges) : 0;
    if (compares)
    {
      this->JoinLabelledRows(own, up, slants, asUp, 0);
    }
    else
    {
      this->JoinRows(own, up, slants, 0);
    }
    if (this->Size.Z == 1)
    {
      return;
    }
    const CellWord back = this->Read(behind, ~Word{ 0 }, starts);
    const CellWord backUp = this->Read(behind - row, ~sides.FirstRows, starts);
    const Word asBack = compares ? AreAlike(own, back, this->LayerChanges) : 0;
    if (compares)
    {
      const Word joined = asUp & AreAlike(up, backUp, this->LayerChanges);
      this->JoinLabelledRows(own, back, slants, asBack & ~joined, 0);
    }
    else
    {
      this->JoinRows(
        own, back, slants, slants ? up.Near() & backUp.Near() : up.Present & backUp.Present);
    }
    if (!slants)
    {
      return;
    }
    const CellWord backDown = this->Read(behind + row, ~sides.LastRows, starts);
    if (compares)
    {
      this->JoinLabelledRows(own, backUp, this->MostAxes > 2, 0, ~(asBack | asUp));
      this->JoinLabelledRows(own, backDown, this->MostAxes > 2, 0, ~asBack);
    }
    else
    {
      this->JoinRows(own, backUp, this->MostAxes > 2, back.Near() | up.Near());
      this->JoinRows(own, backDown, this->MostAxes > 2, back.Near());
    }
  }
};

/// Joins the cells on the far side of one axis with their neighbours on the near side.
void JoinAcrossSide(Context& context, const Touching& lattice, int axis, RunJoiner joiner)
{
  const Box box{ joiner.Size };
  const Id3 size = box.Size;
  const Id3 step{ axis == 0, axis == 1, axis == 2 };
  const Id3 wraps{ lattice.Periodic[0], lattice.Periodic[1], lattice.Periodic[2] };
  Schedule(context, Id3{ step.X ? 1 : size.X, step.Y ? 1 : size.Y, step.Z ? 1 : size.Z },
    [=] WINNOW_HD(Id x, Id y, Id z)
    {
      const Id3 at{ step.X ? size.X - 1 : x, step.Y ? size.Y - 1 : y, step.Z ? size.Z - 1 : z };
      const auto move = [](Id place, Id length, Id wrap) -> Id
      {
        if (place < 0)
        {
          return wrap ? length - 1 : -1;
        }
        return place < length ? place : wrap - 1;
      };
      for (int near = 0; near < 9 && IsFlagged(joiner.Present, box.IndexOf(at)); ++near)
      {
        const int u = near % 3 - 1;
        const int v = near / 3 - 1;
        const Id3 to{ move(at.X + (step.X ? 1 : u), size.X, wraps.X),
          move(at.Y + (step.Y ? 1 : (step.X ? u : v)), size.Y, wraps.Y),
          move(at.Z + (step.Z ? 1 : v), size.Z, wraps.Z) };
        if (1 + u * u + v * v <= joiner.MostAxes && (to.X | to.Y | to.Z) >= 0 &&
          IsFlagged(joiner.Present, box.IndexOf(to)))
        {
          joiner.JoinCells(box.IndexOf(at), box.IndexOf(to));
        }
      }
    });
}

/// Whole numbers are equal if their bits are, so one kernel serves both signs.
template <typename T>
using Comparable = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
  std::common_type<T>>::type;

template <typename T>
WINNOW_HD bool Differ(T a, T b)
{
  if constexpr (std::is_floating_point_v<T>)
  {
    return (int{ a != b } & ~(int{ std::isnan(a) } & int{ std::isnan(b) })) != 0;
  }
  else
  {
    return a != b;
  }
}

template <typename T>
Array FlagChangesOf(Context& context, const Array& array, Id step)
{
  const StridedReadPortal<T> values(array.Data<T>(), array.Tuples, array.Stride);
  return FlagsWhere(context, array.Tuples - step,
    [=] WINNOW_HD(Id cell) { return Differ(values.Get(cell), values.Get(cell + step)); });
}

/// Flag i says that the labels i and i + step differ. No array if there are no labels.
Array FlagChanges(Context& context, const Array& labels, Id step)
{
  const auto flag = [&](auto zero)
  { return FlagChangesOf<Comparable<decltype(zero)>>(context, labels, step); };
  return labels ? Dispatch(labels.Type, flag) : Array{};
}

template <typename T>
Array FlagUnlike(Context& context, const Array& array, T background)
{
  const StridedReadPortal<T> values(array.Data<T>(), array.Tuples, array.Stride);
  return FlagsWhere(
    context, array.Tuples, [=] WINNOW_HD(Id cell) { return Differ(values.Get(cell), background); });
}

/// No array if no value of this type is the background.
template <typename T>
Array FlagForeground(Context& context, const Array& array, long double background)
{
  using Limits = std::numeric_limits<T>;
  const bool fits = background >= Limits::lowest() && background <= Limits::max();
  if (std::is_floating_point_v<T> ? !fits && std::isfinite(background)
                                  : !fits || background != std::trunc(background))
  {
    return {};
  }
  return FlagUnlike(context, array, static_cast<Comparable<T>>(static_cast<T>(background)));
}

GatherMap FindHeads(
  Context& context, Id row, Id count, ReadPortal<Word> present, const Array& labels)
{
  const Array changeArray = FlagChanges(context, labels, 1);
  const auto changes = ReaderOf<Word>(context, changeArray);
  const Array heads = FlagWords(context, count,
    [=] WINNOW_HD(Id word) -> Word
    {
      const Word cells = present.Get(word);
      if (cells == 0)
      {
        return 0;
      }
      Word breaks = ~(cells << 1 | (word > 0 ? present.Get(word - 1) >> 63 : 0));
      if (changes.size() > 0)
      {
        breaks |= (word < changes.size() ? changes.Get(word) << 1 : 0) |
          (word > 0 ? changes.Get(word - 1) >> 63 : 0);
      }
      for (Id bit = row - 1 - (word * WordBits + row - 1) % row; bit < WordBits; bit += row)
      {
        breaks |= Word{ 1 } << bit;
      }
      return cells & breaks;
    });
  return Compact(context, heads, count);
}

/// The bits that some keys have, and that some lack.
struct LabelBits
{
  Word Set;
  Word Clear;
};

struct AddLabelBits : Commutative
{
  WINNOW_HD LabelBits operator()(LabelBits a, LabelBits b) const
  {
    return { a.Set | b.Set, a.Clear | b.Clear };
  }
};

struct LabelBitsOfHeads
{
  ReadPortal<Word> Heads;
  LabelPortal Labels;

  WINNOW_HD LabelBits operator()(Id word) const
  {
    LabelBits found{};
    for (Word bits = this->Heads.Get(word); bits != 0 && (found.Set & found.Clear) == 0;
      bits &= bits - 1)
    {
      const Word key = this->Labels.KeyAt(word * WordBits + LowestBit(bits));
      found = AddLabelBits{}(found, { key, ~key });
    }
    return found;
  }
};

/// A mask often comes as labels, and joins faster if it is known for one.
bool HaveSeveralLabels(Context& context, const GatherMap& heads, const Array& labels)
{
  const LabelBitsOfHeads ofWord{ ReaderOf<Word>(context, heads.Flags), { context, labels } };
  const LabelBits all =
    Reduce(context, Generated(heads.Flags.Tuples, ofWord), LabelBits{}, AddLabelBits{});
  return (all.Set & all.Clear) != 0;
}

/// With the axes of one cell moved to the end, which changes no id.
Touching Squeezed(const Touching& lattice)
{
  Touching squeezed{ { 1, 1, 1 }, lattice.MostAxes, {} };
  for (int axis = 0, next = 0; axis < 3; ++axis)
  {
    if (lattice.Size[axis] > 1)
    {
      squeezed.Periodic[next] = lattice.Periodic[axis];
      squeezed.Size[next++] = lattice.Size[axis];
    }
  }
  return squeezed;
}

}

JoinedRuns JoinOnLattice(
  Context& context, const Touching& given, const Array& present, const Array& labels)
{
  const Touching lattice = Squeezed(given);
  const Id3 size{ lattice.Size[0], lattice.Size[1], lattice.Size[2] };
  const auto flags = ReaderOf<Word>(context, present);
  const GatherMap heads = FindHeads(context, size.X, Box{ size }.Count(), flags, labels);
  const Array compared = labels && HaveSeveralLabels(context, heads, labels) ? labels : Array{};
  const Array rowChanges = FlagChanges(context, compared, size.X);
  const Array layerChanges = FlagChanges(context, compared, size.X * size.Y);
  const Array parents = PlantForest(context, heads.Count);
  const RunJoiner joiner{ size, lattice.MostAxes, flags, { context, heads }, { context, compared },
    { context, parents }, ReaderOf<Word>(context, rowChanges),
    ReaderOf<Word>(context, layerChanges) };
  Schedule(context, flags.size(), joiner);
  for (int axis = 0; axis < 3; ++axis)
  {
    if (lattice.Periodic[axis])
    {
      JoinAcrossSide(context, lattice, axis, joiner);
    }
  }
  return { heads, parents };
}

LatticeLabels Compiled::LabelLattice(
  Context& context, const Array& given, const Touching& lattice, const LabelOptions& options)
{
  const Index3& size = lattice.Size;
  if (lattice.MostAxes < 1 || lattice.MostAxes > 3 || std::min({ size[0], size[1], size[2] }) < 0)
  {
    throw InvalidInput("a lattice needs sizes from 0 up, and neighbours along 1 to 3 axes");
  }
  const Id count = size[0] * size[1] * size[2];
  RequireShape(given, count, 1, "the array to label");
  if (count == 0)
  {
    return { Array::Allocate(context, ValueType::Int32, 0), 0 };
  }
  const Id bytes = 4 * count + count / 2;
  RequireDeviceBytes(context, bytes + (given.Where == context.GetLocation() ? 0 : given.Bytes()),
    "labelling a lattice");
  RequireHostBytes(context.SharesHostMemory() ? bytes : 0, "labelling a lattice");

  const Array values = Upload(context, given);
  Array present = Dispatch(values.Type,
    [&](auto zero)
    {
      return options.Background
        ? FlagForeground<decltype(zero)>(context, values, *options.Background)
        : Array{};
    });
  if (!present)
  {
    present = CombineFlags(context, count, Logic::All, {}, {});
  }
  JoinedRuns runs = JoinOnLattice(context, lattice, present, options.IsMask ? Array{} : values);
  Trees trees = NumberTrees(context, std::exchange(runs.Parents, {}), 1);
  const Id regions = std::exchange(trees.Roots, {}).Count;
  return { SpreadOverRuns(context, trees.Numbers, runs.Heads, present, 0), regions };
}

WINNOW_NAMESPACE_END

// Which row a sample belongs to.
#pragma once

#include "Columns/SampleBatch.h"
#include "Runtime/Hash.h"

#include <winnow/Joined.h>
#include <winnow/Transfer.h>
#include <winnow/operations/GroupSums.h>
#include <winnow/primitives/Compact.h>
#include <winnow/primitives/KeyedRows.h>

#include <climits>

WINNOW_NAMESPACE_BEGIN

/// With no values, for what needs only the labels and the ghosts.
inline SampleSet LabelsOf(const SampleSet& piece)
{
  const Array values = piece.Labels ? Array{} : Blank(ValueType::UInt8, piece.Count(), 1);
  return { values, false, piece.Ghosts, piece.SkippedBits, piece.Labels, {}, {} };
}

struct LabelReader
{
  LabelReader(Context& context, const SampleSet& samples, const Groups& groups)
    : Samples(context, samples)
    , Labels(context, samples.Labels)
    , Unsigned(groups.Unsigned)
    , Floor(groups.Floor)
    , Errors(context.GetErrorSink())
  {
  }

  /// False for a tuple that is skipped, or whose label is NaN or below the floor.
  WINNOW_HD bool Read(Id tuple, Word& key) const
  {
    if (this->Samples.IsSkipped(tuple))
    {
      return false;
    }
    Word label = this->Labels.Exists() ? this->Labels.Key(tuple) : 0;
    if (this->Labels.Exists() && IsFloatingPoint(this->Labels.Type))
    {
      const auto value = BitCast<double>(label);
      if (!(value == std::floor(value) && value >= -0x1p+63 && value < 0x1p+63))
      {
        if (!std::isnan(value))
        {
          this->Errors.Raise("a label is not a whole number that fits a 64-bit integer; "
                             "choose an array of ids, or bin by it with the histogram");
        }
        return false;
      }
      label = static_cast<Word>(static_cast<Id>(value));
    }
    if (this->Unsigned && this->Labels.Type != ValueType::UInt64 && label >= SignBit)
    {
      this->Errors.Raise("some labels are negative while others are unsigned 64-bit integers");
    }
    key = this->Unsigned ? label : label ^ SignBit;
    return key >= this->Floor;
  }

  /// On the CPU: a batch's labels, skipped or not, whose keys are them ^ Flip(). Null if some need
  /// a closer look.
  const Id* Read(Span tuples, Id* room) const
  {
    if (!this->Labels.Exists())
    {
      std::fill_n(room, tuples.Size(), 0);
      return room;
    }
    return this->Unsigned && this->Labels.Type != ValueType::UInt64
      ? nullptr
      : ReadWholeNumbers(BatchOf(this->Labels, tuples), room);
  }
  Word Flip() const { return this->Unsigned ? 0 : SignBit; }

  SamplePortal Samples;
  ArrayPortal Labels;
  bool Unsigned;
  Word Floor;
  ErrorSink Errors;
};

/// The slots of Groups. In a Table the label Least marks those that are free, so its own is the
/// last.
struct SlotFinder
{
  static constexpr int None = INT_MAX;
  /// A table in which a label lies further from its first choice is too full.
  static constexpr int MostProbes = 48;

  SlotFinder(Context& context, const Groups& groups, const SampleSet& samples)
    : Reader(context, samples, groups)
    , Least(groups.Least)
    , Count(groups.Taken.SourceCount)
    , Table(WriterOf<Word>(context, groups.Table).begin())
    , Bits(BitWidth(this->Count) - 1)
  {
  }

  /// With `full`, a new label takes a free slot, or else sets that.
  WINNOW_HD int Find(Id tuple, Id* full = nullptr) const
  {
    Word key = 0;
    if (!this->Reader.Read(tuple, key))
    {
      return None;
    }
    if (!this->Table || key == this->Least)
    {
      const Word slot = this->Table ? this->Count - 1 : key - this->Least;
      return slot < static_cast<Word>(this->Count) ? static_cast<int>(slot) : None;
    }
    Word slot = TopBits(Mix(0, key), this->Bits);
    for (int probe = 1; probe <= MostProbes && !(full && AtomicLoad(full) != 0); ++probe)
    {
      auto held = static_cast<Word>(AtomicLoad(reinterpret_cast<const Id*>(this->Table + slot)));
      if (full && held == this->Least)
      {
        held = AtomicCompareAndSwap(this->Table + slot, this->Least, key);
      }
      if (held == key || held == this->Least)
      {
        return held == key || full ? static_cast<int>(slot) : None;
      }
      slot = (slot + probe) & LowBits(this->Bits);
    }
    if (full)
    {
      AtomicStore(full, 1);
    }
    return None;
  }

  /// The same for at most StepSize tuples.
  WINNOW_HD void Find(Span tuples, int* slots, Id* full = nullptr) const
  {
#ifndef __CUDACC__
    Id room[BatchSize];
    if (const Id* labels = this->Table ? nullptr : this->Reader.Read(tuples, room))
    {
      Vectorised(
        [=, least = this->Least ^ this->Reader.Flip(), count = static_cast<Word>(this->Count)]
        {
          for (Id index = 0; index < tuples.Size(); ++index)
          {
            const Word slot = static_cast<Word>(labels[index]) - least;
            slots[index] = static_cast<int>(slot < count ? slot : Word{ None });
          }
        });
      KeySkipped(this->Reader.Samples, tuples, None, slots);
      return;
    }
#endif
    for (Id tuple = tuples.Begin; tuple < tuples.End; ++tuple)
    {
      slots[tuple - tuples.Begin] = this->Find(tuple, full);
    }
  }

  LabelReader Reader;
  Word Least;
  Id Count;
  Word* Table;
  int Bits;
};

/// The keys for ReduceByKey.
class RowFinder
{
public:
  RowFinder(Context& context, const Groups& groups, const SampleSet& samples)
    : Slots(context, groups, samples)
    , Taken(context, groups.Taken)
    , Order(ReaderOf<Word>(context, groups.Order))
    , AreSlots(!groups.Table && groups.Taken.Count == groups.Taken.SourceCount)
  {
  }

  WINNOW_HD int operator()(Id tuple) const { return this->RowOf(this->Slots.Find(tuple)); }
  WINNOW_HD void operator()(Span tuples, int* rows) const
  {
    this->Slots.Find(tuples, rows);
    for (Id index = 0; !this->AreSlots && index < tuples.Size(); ++index)
    {
      rows[index] = this->RowOf(rows[index]);
    }
  }

private:
  WINNOW_HD int RowOf(int slot) const
  {
    if (slot == SlotFinder::None || !this->Taken.Has(slot))
    {
      return SlotFinder::None;
    }
    const Id taken = this->Taken.NewId(slot);
    return static_cast<int>(this->Order.size() > 0 ? this->Order.Get(taken) : taken);
  }

  SlotFinder Slots;
  MapPortal Taken;
  ReadPortal<Word> Order;
  /// Whether each slot is its own row.
  bool AreSlots;
};

template <typename Row>
Array EmptyRowsFor(Context& context, const Groups& groups, Id columns = 1)
{
  const Id count = groups.Count() * columns;
  RequireHostBytes(count * Id{ sizeof(Row) }, "computing statistics");
  RequireDeviceBytes(context, count * Id{ sizeof(Row) }, "computing statistics");
  return EmptyRows<Row>(context, count);
}

/// The samples must be uploaded.
template <typename Row, typename Terms>
void AddByLabel(Context& context, const Groups& groups, const SampleSet& samples,
  const std::vector<Terms>& columns, const Array& rows)
{
  const BoundedKeys<RowFinder> keys{ samples.Count(), groups.Count(),
    { context, groups, samples } };
  ReduceByKey(context, keys, columns, RowsOf<Row>(context, rows));
}

/// All of a piece's cells at once.
inline SampleSet UploadCells(Context& context, const SampleSet& cells, const CellSamples& piece)
{
  context.Progress(0.7);
  detail::RequireSize(cells.Count(), piece.Geometry.Cells.Count(), "the samples of the cells");
  RequireDeviceBytes(context,
    cells.Count() * (cells.CheckedTupleBytes() + KeyedRowsScratch) + piece.OnPoints.Values.Bytes() +
      piece.OnPoints.Weights.Bytes(),
    "computing statistics");
  return Upload(context, cells, { 0, cells.Count() });
}

inline SampleSet UploadFields(Context& context, const CellSamples& piece)
{
  const Id points = piece.Geometry.Cells.PointCount();
  for (const Array& field : { piece.OnPoints.Values, piece.OnPoints.Weights })
  {
    detail::RequireSize(field ? field.Tuples : points, points, "a field");
  }
  return Upload(context, piece.OnPoints, { 0, points });
}

/// The terms of a costly rowOf(cell).
template <typename RowOf>
struct EachCell
{
  static constexpr Id LongestRun = CostlyRun;

  template <typename Row>
  WINNOW_HD void operator()(Row& row, Span run) const
  {
    for (Id cell = run.Begin; cell < run.End; ++cell)
    {
      row = row + this->Of(cell);
    }
  }

  RowOf Of;
};

template <typename RowOf>
std::vector<EachCell<RowOf>> OneColumn(const RowOf& rowOf)
{
  return { { rowOf } };
}

WINNOW_NAMESPACE_END

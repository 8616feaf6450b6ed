// Reading labels as keys, and sorting and summing by them.
#pragma once

#include "Runtime/SortPairs.h"

#include <winnow/ArrayPortal.h>
#include <winnow/Ranges.h>
#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/GroupSums.h>
#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN

struct LabelReader
{
  ArrayPortal Labels;
  bool Unsigned;
  ErrorSink Errors;

  WINNOW_HD bool MayBeNaN() const
  {
    return this->Labels.Exists() && IsFloatingPoint(this->Labels.Type);
  }
  WINNOW_HD bool IsNaN(Id tuple) const
  {
    return this->MayBeNaN() && std::isnan(this->Labels.AsDouble(tuple));
  }

  WINNOW_HD Word KeyOf(Id tuple) const
  {
    Word label = this->Labels.Exists() ? this->Labels.Key(tuple) : 0;
    if (this->MayBeNaN())
    {
      const auto value = BitCast<double>(label);
      const bool whole = value == std::floor(value) && value >= -0x1p+63 && value < 0x1p+63;
      if (!whole)
      {
        this->Errors.Raise("a label is not a whole number that fits a 64-bit integer");
      }
      label = whole ? static_cast<Word>(static_cast<Id>(value)) : 0;
    }
    if (this->Unsigned && this->Labels.Type != ValueType::UInt64 && label >= SignBit)
    {
      this->Errors.Raise("some labels are negative while others are unsigned 64-bit integers");
    }
    return this->Unsigned ? label : label ^ SignBit;
  }
};

struct BitOr : Commutative
{
  WINNOW_HD Word operator()(Word a, Word b) const { return a | b; }
};

/// Sorts by just the bits in which the keys differ.
inline void SortByVaryingBits(Context& context, WritePortal<Word> keys, WritePortal<Word> payload)
{
  const auto differences = [=] WINNOW_HD(Word key) -> Word { return key ^ keys.Get(0); };
  const Word varying = Reduce(context, Transformed(keys, differences), Word{ 0 }, BitOr{});
  if (varying != 0)
  {
    SortPairs(context, keys, payload, LowestBit(varying), BitWidth(varying));
  }
}

/// Adds up rowOf(tuple) for each label.
template <typename Row, typename RowOf>
GroupRows SumByLabel(Context& context, const SampleSet& piece, bool unsignedLabels, RowOf rowOf)
{
  piece.CheckedTupleBytes();
  const SamplePortal samples(context, piece);
  const LabelReader reader{ { context, piece.Labels }, unsignedLabels, context.GetErrorSink() };
  const GatherMap counted = CompactIf(context, piece.Count(),
    [=] WINNOW_HD(Id tuple) { return !samples.IsSkipped(tuple) && !reader.IsNaN(tuple); });
  Buffer<Word> keyBuffer(context, counted.Count);
  Buffer<Word> tupleBuffer(context, counted.Count);
  const auto keys = keyBuffer.Writer();
  const auto tuples = tupleBuffer.Writer();
  ForEachMapped(context, counted,
    [=] WINNOW_HD(Id from, Id to)
    {
      keys.Set(to, reader.KeyOf(from));
      tuples.Set(to, from);
    });
  SortByVaryingBits(context, keys, tuples);

  const Id count = detail::CountRuns(context, keys);
  const GroupRows rows{ Array::Allocate(context, ValueType::UInt64, count),
    Array::Allocate(context, ValueType::Float64, count, sizeof(Row) / sizeof(double)) };
  ReduceByKey(context, keys, Transformed(tuples, rowOf), WriterOf<Word>(context, rows.LabelKeys),
    WritePortal<Row>(rows.Rows.Data<Row>(), count), Plus{});
  return rows;
}

WINNOW_NAMESPACE_END

// ReduceByKey for keys in any order, below a bound. A CPU fills private rows and sorts nothing; a
// GPU sorts the runs of equal keys, and reduces those.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/Runtime.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Vectorised.h>

WINNOW_NAMESPACE_BEGIN

/// Of(i) is an int for each of Count items, not negative. One at Bound or above leaves its item
/// out. The CPU prefers a call Of(span, keys), for up to KeyBatch items at once, if there is one.
template <typename KeyOf>
struct BoundedKeys
{
  Id Count;
  Id Bound;
  KeyOf Of;
};

constexpr Id KeyBatch = 256;
/// What a device needs for each item, beside the input.
constexpr Id KeyedRowsScratch = 20;

/// Derive terms from this if the CPU should call ForBatch(span, use) on them. That reads up to
/// KeyBatch items, and calls use(add, addRun). By their places in the span, add(row, index) adds
/// one, and addRun(row, span) adds many, or returns false.
struct BatchedTerms
{
};

/// Empty rows, as tuples of eight-byte words.
template <typename Row>
Array EmptyRows(Context& context, Id count)
{
  const Array rows = Array::Allocate(context, ValueType::Float64, count, sizeof(Row) / 8);
  Fill(context, WritePortal<Row>(rows.Data<Row>(), count), Row{});
  return rows;
}

template <typename Row>
WritePortal<Row> RowsOf(const Context& context, const Array& rows)
{
  return { RequireOn(context, rows).Data<Row>(), rows.Tuples };
}

namespace detail
{

template <typename KeyOf>
void ReadKeys(const KeyOf& keyOf, Span items, int* keys)
{
  if constexpr (std::is_invocable_v<KeyOf, Span, int*>)
  {
    keyOf(items, keys);
  }
  else
  {
    for (Id item = items.Begin; item < items.End; ++item)
    {
      keys[item - items.Begin] = keyOf(item);
    }
  }
}

/// The first item of each run, sorted by its key. Runs also end at the multiples of `longest`.
struct SortedRuns
{
  Buffer<std::uint32_t> Keys;
  Buffer<std::uint32_t> Firsts;
};
WINNOW_CORE_EXPORT SortedRuns SortRuns(
  Context& context, ReadPortal<int> keys, Id bound, Id longest);

template <typename KeyOf>
struct KeyInSlice
{
  KeyOf Of;
  Id First;
  WINNOW_HD int operator()(Id index) const { return this->Of(this->First + index); }
};

template <typename Row, typename Terms>
struct RowOfRun
{
  Terms Add;
  ReadPortal<int> Keys;
  Id First;

  WINNOW_OUTLINED Row operator()(std::uint32_t first) const
  {
    Id end = Id{ first } + 1;
    while (end % Terms::LongestRun != 0 && end < this->Keys.size() &&
      this->Keys.Get(end) == this->Keys.Get(first))
    {
      ++end;
    }
    Row row{};
    this->Add(row, Span{ this->First + first, this->First + end });
    return row;
  }
};

struct AddRows
{
  template <typename Row>
  WINNOW_OUTLINED Row operator()(const Row& first, const Row& second) const
  {
    return first + second;
  }
};

template <typename Row>
struct AddAtKey
{
  ReadPortal<std::uint32_t> Keys;
  ReadPortal<Row> Sums;
  Row* Rows;

  WINNOW_HD void operator()(Id index) const
  {
    Row& row = this->Rows[this->Keys.Get(index)];
    row = row + this->Sums.begin()[index];
  }
};

template <typename KeyOf, typename Terms, typename Row>
void ReduceSortedRuns(
  Context& context, const BoundedKeys<KeyOf>& keys, const std::vector<Terms>& columns, Row* rows)
{
  using Add = std::conditional_t<(sizeof(Row) > 16), AddRows, Plus>;
  // A slice keeps the order in 32 bits, and the gathers close together.
  constexpr Id sliceSize = Id{ 1 } << 24;
  for (Id first = 0; first < keys.Count; first += sliceSize)
  {
    const Buffer<int> own(context, std::min(sliceSize, keys.Count - first));
    Copy(context, Generated(own.size(), KeyInSlice<KeyOf>{ keys.Of, first }), own);
    const SortedRuns runs = SortRuns(context, own.Reader(), keys.Bound, Terms::LongestRun);
    const Buffer<std::uint32_t> distinct(context, std::min(keys.Bound, runs.Keys.size()));
    const Buffer<Row> sums(context, distinct.size());
    Row* output = rows;
    for (const Terms& terms : columns)
    {
      const RowOfRun<Row, Terms> rowOf{ terms, own.Reader(), first };
      const Id count = ReduceByKey(context, runs.Keys.Reader(),
        Transformed(runs.Firsts.Reader(), rowOf), distinct, sums, Add{});
      Schedule(context, count, AddAtKey<Row>{ distinct.Reader(), sums.Reader(), output });
      output += keys.Bound;
    }
  }
}

#ifndef __CUDACC__
/// Calls visit(key, span) for each run of equal keys that lie in `wanted`.
template <typename Visit>
void ForEachRunIn(const int* keys, Id count, Span wanted, const Visit& visit)
{
  for (Id first = 0, end = 0; first < count; first = end)
  {
    const int key = keys[end++];
    if (static_cast<Word>(key - wanted.Begin) < static_cast<Word>(wanted.Size()))
    {
      while (end < count && keys[end] == key)
      {
        ++end;
      }
      visit(key, Span{ first, end });
    }
  }
}

/// The row of a run stays in registers, so that each item need not wait for the last's store.
template <typename Row, typename Add, typename AddRun>
void AddEach(
  const int* keys, Id count, Span wanted, Row* rows, const Add& add, const AddRun& addRun)
{
  int changes = 0;
  for (Id index = 1; index < count; ++index)
  {
    changes += keys[index] != keys[index - 1] ? 1 : 0;
  }
  const auto isWanted = [wanted](int key)
  { return static_cast<Word>(key - wanted.Begin) < static_cast<Word>(wanted.Size()); };
  if (changes > count / 6)
  {
    constexpr Id cachedBytes = Id{ 1 } << 19;
    for (Id index = 0; wanted.Size() * Id{ sizeof(Row) } > cachedBytes && index < count; ++index)
    {
      __builtin_prefetch(rows + (isWanted(keys[index]) ? keys[index] : wanted.Begin), 1);
    }
    for (Id index = 0; index < count; ++index)
    {
      if (isWanted(keys[index]))
      {
        add(rows[keys[index]], index);
      }
    }
    return;
  }
  for (Span run; run.End < count;)
  {
    const int key = keys[run.End];
    run = { run.End, changes == 0 ? count : run.End + 1 };
    while (run.End < count && keys[run.End] == key)
    {
      ++run.End;
    }
    constexpr Id longRun = 24;
    if (!isWanted(key) || (run.Size() >= longRun && addRun(rows[key], run)))
    {
      continue;
    }
    Row row = rows[key];
    for (Id index = run.Begin; index < run.End; ++index)
    {
      add(row, index);
    }
    rows[key] = row;
  }
}

/// Adds the items of a batch whose keys are `wanted`.
template <typename Terms, typename Row>
void AddBatch(
  Span batch, const int* keys, Span wanted, Id bound, const std::vector<Terms>& columns, Row* rows)
{
  for (const Terms& terms : columns)
  {
    Row* own = rows + (&terms - columns.data()) * bound;
    if constexpr (std::is_base_of_v<BatchedTerms, Terms>)
    {
      terms.ForBatch(batch, [&](const auto& add, const auto& addRun)
        { Vectorised([=] { AddEach(keys, batch.Size(), wanted, own, add, addRun); }); });
    }
    else
    {
      ForEachRunIn(keys, batch.Size(), wanted, [&](int key, Span run)
        { terms(own[key], Span{ batch.Begin + run.Begin, batch.Begin + run.End }); });
    }
  }
}

/// The parts depend on the sizes alone, and are added in order. So rounding does not depend on
/// the threads.
template <typename KeyOf, typename Terms, typename Row>
void ReduceInPrivateRows(Context& context, const BoundedKeys<KeyOf>& keys,
  const std::vector<Terms>& columns, WritePortal<Row> rows)
{
  const Id bound = keys.Bound;
  const Id least =
    std::max({ (Terms::LongestRun > 1 ? 8 : 1) * CpuGrain, 16 * bound, DivideUp(keys.Count, 256) });
  const Id partSize = DivideUp(least, KeyBatch) * KeyBatch;
  const Id parts = DivideUp(keys.Count, partSize);
  const auto addPart = [&](Span part, Span wanted, const int* known, Row* own)
  {
    int room[KeyBatch];
    for (Span batch{ part.Begin, part.Begin }; batch.End < part.End;)
    {
      batch = { batch.End, std::min(batch.End + KeyBatch, part.End) };
      if (!known)
      {
        ReadKeys(keys.Of, batch, room);
      }
      AddBatch(batch, known ? known + batch.Begin : room, wanted, bound, columns, own);
    }
  };
  if (parts > (bound > CpuGrain ? 4 : 1))
  {
    // A gap keeps the parts' rows in different cache lines.
    const Id step = rows.size() + DivideUp(128, sizeof(Row));
    const Buffer<Row> own(context, parts * step);
    ForEachSpan(keys.Count, partSize,
      [&](Span part)
      {
        Row* first = own.begin() + part.Begin / partSize * step;
        std::fill_n(first, rows.size(), Row{});
        addPart(part, { 0, bound }, nullptr, first);
      });
    ForEachSpan(rows.size(), KeyBatch,
      [&](Span span)
      {
        for (const Row* part = own.begin(); part < own.end(); part += step)
        {
          for (Id index = span.Begin; index < span.End; ++index)
          {
            rows.Set(index, rows.Get(index) + part[index]);
          }
        }
      });
  }
  else if (const int threads = GetThreadCount(); threads < 4 || keys.Count < 8 * CpuGrain)
  {
    addPart({ 0, keys.Count }, { 0, bound }, nullptr, rows.begin());
  }
  else
  {
    // Too many rows for copies: each thread looks through all the keys for those of its own rows.
    const Buffer<int> known(context, keys.Count);
    ForEachSpan(keys.Count, KeyBatch,
      [&](Span batch) { ReadKeys(keys.Of, batch, known.begin() + batch.Begin); });
    ForEachSpan(bound, DivideUp(bound, threads),
      [&](Span wanted) { addPart({ 0, keys.Count }, wanted, known.begin(), rows.begin()); });
  }
}
#endif

}

/// Adds each item to rows[column * keys.Bound + its key], for each column. A column is a functor
/// terms(row, span), which adds a run of items; a GPU gives it at most Terms::LongestRun at once.
/// Row{} must be the row of nothing, and + must combine two.
template <typename KeyOf, typename Terms, typename Row>
void ReduceByKey(Context& context, const BoundedKeys<KeyOf>& keys,
  const std::vector<Terms>& columns, WritePortal<Row> rows)
{
  const DeviceScope scope = detail::EnterBackend(context);
  const Id count = keys.Bound * static_cast<Id>(columns.size());
  detail::RequireRoom(rows.size(), count, "the rows of ReduceByKey");
  if (count == 0)
  {
    return;
  }
#ifndef __CUDACC__
  if (context.SharesHostMemory())
  {
    detail::ReduceInPrivateRows(context, keys, columns, rows.Slice({ 0, count }));
    return;
  }
#endif
  detail::ReduceSortedRuns(context, keys, columns, rows.begin());
}

WINNOW_NAMESPACE_END

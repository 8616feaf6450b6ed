// ReduceByKey for keys in any order, below a bound. A CPU fills private rows and sorts nothing; a
// GPU sorts the runs of equal keys, and reduces those.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/Runtime.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Vectorised.h>

#include <numeric>
#include <utility>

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
/// The LongestRun of terms whose items each take long.
constexpr Id CostlyRun = 4;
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
  // The runs are listed first, with no branch to mispredict.
  int firsts[KeyBatch + 1];
  Id runs = 1;
  firsts[0] = 0;
  for (int index = 1; index < count; ++index)
  {
    firsts[runs] = index;
    runs += keys[index] != keys[index - 1] ? 1 : 0;
  }
  firsts[runs] = static_cast<int>(count);
  int chosen[KeyBatch];
  Id found = 0;
  for (int run = 0; run < runs; ++run)
  {
    chosen[found] = run;
    found += static_cast<Word>(keys[firsts[run]] - wanted.Begin) < static_cast<Word>(wanted.Size());
  }
  for (Id index = 0; index < found; ++index)
  {
    const int* ends = firsts + chosen[index];
    visit(keys[ends[0]], Span{ ends[0], ends[1] });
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
void AddBatch(Span batch, const int* keys, Span wanted, const Terms& terms, Row* rows)
{
  if constexpr (std::is_base_of_v<BatchedTerms, Terms>)
  {
    terms.ForBatch(batch, [&](const auto& add, const auto& addRun)
      { Vectorised([=] { AddEach(keys, batch.Size(), wanted, rows, add, addRun); }); });
  }
  else
  {
    ForEachRunIn(keys, batch.Size(), wanted, [&](int key, Span run)
      { terms(rows[key], Span{ batch.Begin + run.Begin, batch.Begin + run.End }); });
  }
}

constexpr int RowsInPage = 256;

/// Whether each part seems to meet few pages of the rows, as it does of the regions of a scan.
template <typename KeyOf>
bool AreKeysLocal(const BoundedKeys<KeyOf>& keys, Id partSize)
{
  const Id pages = DivideUp(keys.Bound, RowsInPage);
  std::vector<Id> met(DivideUp(keys.Count, partSize));
  ForEachSpan(keys.Count, partSize,
    [&](Span part)
    {
      std::vector<char> isMet(pages + 1);
      int own[KeyBatch];
      for (Id first = part.Begin; first + KeyBatch <= part.End; first += 61 * KeyBatch)
      {
        ReadKeys(keys.Of, { first, first + KeyBatch }, own);
        for (const int key : own)
        {
          isMet[std::min(Id{ key / RowsInPage }, pages)] = 1;
        }
      }
      met[part.Begin / partSize] = std::count(isMet.begin(), isMet.end(), 1);
    });
  return std::accumulate(met.begin(), met.end(), Id{ 0 }) < 3 * pages;
}

/// Each part has only the pages of rows that it meets.
template <typename KeyOf, typename Terms, typename Row>
void ReduceInPrivatePages(
  const BoundedKeys<KeyOf>& keys, Id partSize, const std::vector<Terms>& columns, Row* rows)
{
  struct Pages
  {
    /// Where each page starts in each column, or -1. A last one stands for the keys left out.
    std::vector<int> Starts;
    std::vector<std::vector<Row>> Columns;
  };
  const auto bound = static_cast<unsigned>(keys.Bound);
  const auto pages = static_cast<unsigned>(DivideUp(bound, RowsInPage));
  std::vector<Pages> parts(DivideUp(keys.Count, partSize));
  ForEachSpan(keys.Count, partSize,
    [&](Span part)
    {
      Pages& own = parts[part.Begin / partSize];
      own.Starts.assign(pages, -1);
      own.Starts.push_back(static_cast<int>(pages * RowsInPage));
      own.Columns.resize(columns.size());
      for (std::vector<Row>& column : own.Columns)
      {
        column.reserve(2 * keys.Bound / parts.size());
      }
      int used = 0;
      int places[KeyBatch];
      for (Span batch{ part.Begin, part.Begin }; batch.End < part.End;)
      {
        batch = { batch.End, std::min(batch.End + KeyBatch, part.End) };
        ReadKeys(keys.Of, batch, places);
        int* const starts = own.Starts.data();
        for (Id index = 0; index < batch.Size(); ++index)
        {
          const auto key = static_cast<unsigned>(places[index]);
          int& start = starts[std::min(key / RowsInPage + (key >= bound ? 1 : 0), pages)];
          if (start < 0)
          {
            start = std::exchange(used, used + RowsInPage);
          }
          places[index] = start + static_cast<int>(key % RowsInPage);
        }
        for (std::size_t column = 0; column < columns.size(); ++column)
        {
          own.Columns[column].resize(used);
          AddBatch(batch, places, { 0, used }, columns[column], own.Columns[column].data());
        }
      }
    });
  ForEachSpan(keys.Bound, RowsInPage,
    [&](Span page)
    {
      for (const Pages& part : parts)
      {
        const int start = part.Starts[page.Begin / RowsInPage];
        for (std::size_t column = 0; start >= 0 && column < columns.size(); ++column)
        {
          Row* sums = rows + column * keys.Bound + page.Begin;
          std::transform(sums, sums + page.Size(), &part.Columns[column][start], sums, Plus{});
        }
      }
    });
}

/// The parts depend on the sizes alone, and are added in order. So rounding does not depend on
/// the threads.
template <typename KeyOf, typename Terms, typename Row>
void ReduceInPrivateRows(Context& context, const BoundedKeys<KeyOf>& keys,
  const std::vector<Terms>& columns, WritePortal<Row> rows)
{
  const Id bound = keys.Bound;
  const Id least = std::max(
    { (Terms::LongestRun > CostlyRun ? 8 : 1) * CpuGrain, 16 * bound, DivideUp(keys.Count, 256) });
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
      for (const Terms& terms : columns)
      {
        AddBatch(batch, known ? known + batch.Begin : room, wanted, terms,
          own + (&terms - columns.data()) * bound);
      }
    }
  };
  const Id localSize = DivideUp(std::max(4 * bound, keys.Count / 64), KeyBatch) * KeyBatch;
  if (bound > CpuGrain && parts > 4 && AreKeysLocal(keys, localSize))
  {
    ReduceInPrivatePages(keys, localSize, columns, rows.begin());
  }
  else if (parts > (bound > CpuGrain ? 4 : 1))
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

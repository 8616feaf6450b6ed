// Times each primitive against the direct CUB or Thrust call, and prints a Markdown table.
// Usage: WinnowPrimitivesBenchmark [items, by default 2^27]
//
// A time runs from the call until the stream is idle and any count or total is on the host. The
// direct calls get their scratch ready-made, a 32-bit item count, and pinned memory for the result.
#include <winnow/Primitives.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/logical.h>

#include <chrono>
#include <cstdio>
#include <functional>

using namespace winnow;

namespace
{

using Value = std::uint32_t;
using Values = WritePortal<Value>;
using Call = std::function<Id()>;
constexpr int Repeats = 15;
constexpr int Bins = 256;

WINNOW_HD Word Mix(Word bits)
{
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

struct IsOdd
{
  WINNOW_HD bool operator()(Value value) const { return (value & 1) != 0; }
};

struct IsBin
{
  WINNOW_HD bool operator()(Value value) const { return value < Bins; }
};

struct IsNoBin
{
  WINNOW_HD bool operator()(Value value) const { return value >= Bins; }
};

struct Greater
{
  WINNOW_HD bool operator()(Value a, Value b) const { return a > b; }
};

/// Deals out one block, for Thrust.
struct Arena
{
  using value_type = char;
  char* allocate(std::ptrdiff_t bytes)
  {
    const Id first = std::exchange(this->Used, this->Used + DivideUp(bytes, 256) * 256);
    if (this->Used > this->Block.size())
    {
      throw OutOfMemory("the benchmark's scratch is too small");
    }
    return this->Block.begin() + first;
  }
  void deallocate(char* /*pointer*/, std::size_t /*bytes*/) {}

  Buffer<char> Block;
  Id Used = 0;
};

class Bench
{
public:
  explicit Bench(int count)
    : Count(count)
    , Scratch{ Buffer<char>(this->Gpu, Id{ 16 } * count + (Id{ 64 } << 20)) }
  {
    CheckCuda(cudaMallocHost(&this->Pinned, sizeof(Value)), "allocating pinned memory");
    const Values random = this->Random;
    const Values bins = this->BinOf;
    const Values sorted = this->Sorted;
    Schedule(this->Gpu, count, MakeInputs{ random, bins, sorted });
    Sort(this->Gpu, sorted);
  }

  struct MakeInputs
  {
    Values Random, BinOf, Sorted;
    WINNOW_HD void operator()(Id index) const
    {
      const Word bits = Mix(index + 1);
      this->Random.Set(index, static_cast<Value>(bits));
      this->BinOf.Set(index, static_cast<Value>(bits >> 56));
      this->Sorted.Set(index, static_cast<Value>((bits >> 8) % DivideUp(this->Sorted.size(), 8)));
    }
  };

  struct Fingerprint
  {
    Values First, Second;
    WINNOW_HD Word operator()(Id index) const
    {
      return Mix(Mix(index) + (Word{ this->First.Get(index) } << 32 | this->Second.Get(index)));
    }
  };

  /// Before each call, First is a copy of `start`, for those that work in place.
  void Compare(
    const char* name, const char* peer, Values start, const Call& ours, const Call& direct)
  {
    std::vector<double> times[2];
    std::pair<Id, Word> results[2];
    for (int repeat = 0; repeat <= Repeats; ++repeat)
    {
      for (const int side : { repeat % 2, 1 - repeat % 2 })
      {
        Copy(this->Gpu, start, this->First);
        Copy(this->Gpu, this->BinOf, this->Second);
        this->Scratch.Used = 0;
        this->Gpu.Synchronize();
        const auto began = std::chrono::steady_clock::now();
        const Id returned = side == 0 ? ours() : direct();
        this->Gpu.Synchronize();
        const std::chrono::duration<double, std::milli> took =
          std::chrono::steady_clock::now() - began;
        // The first round loads the kernels, and is the one that is checked.
        if (repeat == 0)
        {
          const auto prints = Generated(this->Count, Fingerprint{ this->First, this->Second });
          results[side] = { returned, Reduce(this->Gpu, prints, Word{ 0 }) };
        }
        else
        {
          times[side].push_back(took.count());
        }
      }
    }
    std::sort(times[0].begin(), times[0].end());
    std::sort(times[1].begin(), times[1].end());
    const double medians[] = { times[0][Repeats / 2], times[1][Repeats / 2] };
    const bool agree = results[0] == results[1];
    this->AllAgree = this->AllAgree && agree;
    std::printf("| %s | `%s` | %.3f | %.3f | %.3f%s |\n", name, peer, medians[0], medians[1],
      medians[0] / medians[1], agree ? "" : " RESULTS DIFFER");
  }

  auto Policy() { return thrust::cuda::par_nosync(this->Scratch).on(this->Stream); }

  /// Runs call(scratch, bytes) once, then fetches `result`, if there is one.
  template <typename CubCall>
  Id Cub(CubCall call, const Value* result = nullptr)
  {
    auto bytes = static_cast<std::size_t>(this->Scratch.Block.size());
    CheckCuda(call(this->Scratch.Block.begin(), bytes), "a direct call");
    if (!result)
    {
      return 0;
    }
    CheckCuda(
      cudaMemcpyAsync(this->Pinned, result, sizeof(Value), cudaMemcpyDeviceToHost, this->Stream),
      "fetching a result");
    CheckCuda(cudaStreamSynchronize(this->Stream), "a direct call");
    return *this->Pinned;
  }

  Values Make(Id count) { return this->Owned.emplace_back(this->Gpu, count).Writer(); }

  int Count;
  Context Gpu{ Backend::CUDA };
  cudaStream_t Stream = this->Gpu.GetStream();
  Arena Scratch;
  std::vector<Buffer<Value>> Owned;
  Values Random = this->Make(this->Count);
  Values BinOf = this->Make(this->Count);
  /// Runs of about 8 equal values.
  Values Sorted = this->Make(this->Count);
  /// The outputs that are compared.
  Values First = this->Make(this->Count);
  Values Second = this->Make(this->Count);
  Values Spare = this->Make(Id{ 2 } * this->Count);
  Value* Result = this->Make(1).begin();
  Value* Pinned = nullptr;
  bool AllAgree = true;
};

#define RETURNING(...) [&]() -> Id { return __VA_ARGS__; }
#define QUEUING(...) [&]() -> Id { return (void)(__VA_ARGS__), 0; }
#define CUB_CALL(function, ...)                                                                    \
  [&](void* scratch, std::size_t& bytes) { return function(scratch, bytes, __VA_ARGS__, b.Stream); }

void Compaction(Bench& b)
{
  const Value* in = b.Random.begin();
  Value* out = b.First.begin();
  const ReadPortal<float> reals(reinterpret_cast<float*>(b.Spare.begin()), b.Count);
  Copy(b.Gpu, b.Sorted, WritePortal<float>(reinterpret_cast<float*>(b.Spare.begin()), b.Count));
  b.Compare("Copy, float to integer", "thrust::copy", b.BinOf, QUEUING(Copy(b.Gpu, reals, b.First)),
    QUEUING(thrust::copy(b.Policy(), reals.begin(), reals.end(), out)));
  b.Compare("CopyIf", "cub::DeviceSelect::If", b.BinOf,
    RETURNING(CopyIf(b.Gpu, b.Random, b.First, IsOdd{})),
    RETURNING(
      b.Cub(CUB_CALL(cub::DeviceSelect::If, in, out, b.Result, b.Count, IsOdd{}), b.Result)));
  b.Compare("CopyFlagged", "cub::DeviceSelect::FlaggedIf", b.BinOf,
    RETURNING(CopyFlagged(b.Gpu, b.Random, b.BinOf, b.First, IsOdd{})),
    RETURNING(b.Cub(
      CUB_CALL(cub::DeviceSelect::FlaggedIf, in, b.BinOf.begin(), out, b.Result, b.Count, IsOdd{}),
      b.Result)));
  // CUB documents no Unique that works in place.
  b.Compare("Unique", "thrust::unique", b.Sorted, RETURNING(Unique(b.Gpu, b.First)),
    RETURNING(thrust::unique(b.Policy(), out, out + b.Count) - out));
}

void Scans(Bench& b)
{
  const Value* in = b.Random.begin();
  Value* out = b.First.begin();
  const Value* last = out + b.Count - 1;
  const auto lastInput = static_cast<Value>(Mix(b.Count));
  b.Compare("ScanInclusive", "cub::DeviceScan::InclusiveSum", b.BinOf,
    RETURNING(ScanInclusive(b.Gpu, b.Random, b.First)),
    RETURNING(b.Cub(CUB_CALL(cub::DeviceScan::InclusiveSum, in, out, b.Count), last)));
  b.Compare("ScanExclusive", "cub::DeviceScan::ExclusiveSum", b.BinOf,
    RETURNING(ScanExclusive(b.Gpu, b.Random, b.First)),
    RETURNING(static_cast<Value>(
      b.Cub(CUB_CALL(cub::DeviceScan::ExclusiveSum, in, out, b.Count), last) + lastInput)));
}

void Reductions(Bench& b)
{
  const Value* in = b.Random.begin();
  const Value* keys = b.Sorted.begin();
  Value* outKeys = b.First.begin();
  Value* outValues = b.Second.begin();
  const Call reduce = RETURNING(Reduce(b.Gpu, b.Random, Value{ 0 }));
  b.Compare("Reduce", "cub::DeviceReduce::Sum", b.BinOf, reduce,
    RETURNING(b.Cub(CUB_CALL(cub::DeviceReduce::Sum, in, b.Result, b.Count), b.Result)));
  b.Compare("Reduce", "thrust::reduce", b.BinOf, reduce,
    RETURNING(thrust::reduce(b.Policy(), in, in + b.Count)));

  const Call byKey = RETURNING(ReduceByKey(b.Gpu, b.Sorted, b.Random, b.First, b.Second));
  b.Compare("ReduceByKey", "cub::DeviceReduce::ReduceByKey", b.BinOf, byKey,
    RETURNING(b.Cub(CUB_CALL(cub::DeviceReduce::ReduceByKey, keys, outKeys, in, outValues, b.Result,
                      cuda::std::plus<>{}, b.Count),
      b.Result)));
  b.Compare("ReduceByKey", "thrust::reduce_by_key", b.BinOf, byKey,
    RETURNING(
      thrust::reduce_by_key(b.Policy(), keys, keys + b.Count, in, outKeys, outValues).first -
      outKeys));
  b.Compare("RunLengthEncode", "cub::DeviceRunLengthEncode::Encode", b.BinOf,
    RETURNING(RunLengthEncode(b.Gpu, b.Sorted, b.First, b.Second)),
    RETURNING(b.Cub(
      CUB_CALL(cub::DeviceRunLengthEncode::Encode, keys, outKeys, outValues, b.Result, b.Count),
      b.Result)));
}

// No answer is known before the last item.
void Predicates(Bench& b)
{
  const Value* bins = b.BinOf.begin();
  const Value* sorted = b.Sorted.begin();
  b.Compare("Any", "thrust::any_of", b.BinOf, RETURNING(Any(b.Gpu, b.BinOf, IsNoBin{})),
    RETURNING(thrust::any_of(b.Policy(), bins, bins + b.Count, IsNoBin{})));
  b.Compare("All", "thrust::all_of", b.BinOf, RETURNING(All(b.Gpu, b.BinOf, IsBin{})),
    RETURNING(thrust::all_of(b.Policy(), bins, bins + b.Count, IsBin{})));
  b.Compare("IsSorted", "thrust::is_sorted", b.BinOf, RETURNING(IsSorted(b.Gpu, b.Sorted)),
    RETURNING(thrust::is_sorted(b.Policy(), sorted, sorted + b.Count)));

  const auto heads = Transformed(b.BinOf, IsOdd{});
  const auto inOrder = [=] WINNOW_HD(int index)
  { return IsOdd{}(bins[index]) || sorted[index - 1] <= sorted[index]; };
  const thrust::counting_iterator<int> zero(0);
  b.Compare("IsSegmentSorted", "thrust::all_of", b.BinOf,
    RETURNING(IsSegmentSorted(b.Gpu, b.Sorted, heads)),
    RETURNING(thrust::all_of(b.Policy(), zero + 1, zero + b.Count, inOrder)));
}

void SortsAndSearches(Bench& b)
{
  Value* keys = b.First.begin();
  Value* values = b.Second.begin();
  // Four passes leave the result where it began; the check would show if they did not.
  cub::DoubleBuffer<Value> keyPair(keys, b.Spare.begin());
  cub::DoubleBuffer<Value> valuePair(values, b.Spare.begin() + b.Count);
  b.Compare("Sort", "cub::DeviceRadixSort::SortKeys", b.Random, QUEUING(Sort(b.Gpu, b.First)),
    RETURNING(b.Cub(CUB_CALL(cub::DeviceRadixSort::SortKeys, keyPair, b.Count, 0, 32))));
  b.Compare("SortByKey", "cub::DeviceRadixSort::SortPairs", b.Random,
    QUEUING(SortByKey(b.Gpu, b.First, b.Second)),
    RETURNING(
      b.Cub(CUB_CALL(cub::DeviceRadixSort::SortPairs, keyPair, valuePair, b.Count, 0, 32))));
  b.Compare("Sort, comparator", "cub::DeviceMergeSort::StableSortKeys", b.Random,
    QUEUING(Sort(b.Gpu, b.First, Greater{})),
    RETURNING(b.Cub(CUB_CALL(cub::DeviceMergeSort::StableSortKeys, keys, b.Count, Greater{}))));

  const Values table = b.Spare.Slice({ 0, b.Count });
  Copy(b.Gpu, b.Random, table);
  Sort(b.Gpu, table);
  b.Compare("LowerBounds", "thrust::lower_bound", b.BinOf,
    QUEUING(LowerBounds(b.Gpu, table, b.Random, b.First)),
    QUEUING(thrust::lower_bound(
      b.Policy(), table.begin(), table.end(), b.Random.begin(), b.Random.end(), keys)));
  b.Compare("UpperBounds", "thrust::upper_bound", b.BinOf,
    QUEUING(UpperBounds(b.Gpu, table, b.Random, b.First)),
    QUEUING(thrust::upper_bound(
      b.Policy(), table.begin(), table.end(), b.Random.begin(), b.Random.end(), keys)));
}

void Schedules(Bench& b)
{
  const ReadPortal<Value> in(b.Random.begin(), b.Count);
  const Values out = b.First;
  const auto triple = [=] WINNOW_HD(Id index) { out.Set(index, 3 * in.Get(index)); };
  b.Compare("Schedule", "cub::DeviceFor::Bulk", b.BinOf, QUEUING(Schedule(b.Gpu, b.Count, triple)),
    QUEUING(CheckCuda(cub::DeviceFor::Bulk(b.Count, triple, b.Stream), "a direct call")));

  const std::pair<const char*, Id3> boxes[] = { { "Schedule, 512 x 512 x n",
                                                  { 512, 512, b.Count / (512 * 512) } },
    { "Schedule, 2 x 512 x n", { 2, 512, b.Count / (2 * 512) } } };
  for (const auto& named : boxes)
  {
    const Id3 box = named.second;
    const auto count = static_cast<int>(box.X * box.Y * box.Z);
    const auto tripleAt = [=] WINNOW_HD(Id x, Id y, Id z) { triple((z * box.Y + y) * box.X + x); };
    b.Compare(named.first, "cub::DeviceFor::Bulk", b.BinOf, QUEUING(Schedule(b.Gpu, box, tripleAt)),
      QUEUING(CheckCuda(cub::DeviceFor::Bulk(count, triple, b.Stream), "a direct call")));
    // Bulk gives no coordinates. ForEachInExtents does, but takes quadratic time in CUB 3.0.
    const auto nx = static_cast<unsigned>(box.X);
    const auto ny = static_cast<unsigned>(box.Y);
    const auto divided = [=] WINNOW_HD(unsigned index)
    { tripleAt(index % nx, index / nx % ny, index / nx / ny); };
    b.Compare(named.first, "cub::DeviceFor::Bulk, dividing for coordinates", b.BinOf,
      QUEUING(Schedule(b.Gpu, box, tripleAt)),
      QUEUING(CheckCuda(cub::DeviceFor::Bulk(count, divided, b.Stream), "a direct call")));
  }

  const Value* bins = b.BinOf.begin();
  const auto binOf = [=] WINNOW_HD(Id index) { return static_cast<int>(bins[index]); };
  Buffer<Id> counts(b.Gpu, Bins);
  b.Compare(
    "CountByKey, 256 keys", "cub::DeviceHistogram::HistogramEven", b.BinOf,
    [&]() -> Id
    {
      Fill(b.Gpu, counts, 0);
      CountByKey(b.Gpu, b.Count, binOf, counts.Writer());
      Copy(b.Gpu, counts, out.Slice({ 0, Bins }));
      return 0;
    },
    RETURNING(b.Cub(CUB_CALL(
      cub::DeviceHistogram::HistogramEven, bins, out.begin(), Bins + 1, 0, Bins, b.Count))));
}

}

int main(int argc, char** argv)
try
{
  const long long count = argc > 1 ? std::atoll(argv[1]) : 1 << 27;
  if (argc > 2 || count < 1 << 18 || count > 1 << 30)
  {
    throw InvalidInput("usage: WinnowPrimitivesBenchmark [items, from 2^18 to 2^30]");
  }
  Bench bench(static_cast<int>(count));
  std::printf("%s, %lld random 32-bit items, median of %d.\n\n", bench.Gpu.GetDeviceName().c_str(),
    count, Repeats);
  std::printf("| Primitive | Direct call | Winnow, ms | Direct, ms | Ratio |\n");
  std::printf("|---|---|--:|--:|--:|\n");
  for (const auto group :
    { Compaction, Scans, Reductions, Predicates, SortsAndSearches, Schedules })
  {
    group(bench);
  }
  return bench.AllAgree ? 0 : 1;
}
catch (const std::exception& error)
{
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

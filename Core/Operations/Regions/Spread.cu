// From a value for each run to one for each cell.
#include "Backends.h"
#include "CellRuns.h"

#ifndef __CUDACC__
#include <winnow/StreamWriter.h>
#ifdef __SSE4_1__
#include <smmintrin.h>
#endif
#endif

WINNOW_NAMESPACE_BEGIN
namespace
{

template <typename T>
struct Spreader
{
  ReadPortal<T> Values;
  RunPortal Nodes;
  ReadPortal<Word> Present;
  T Absent;

  WINNOW_HD T At(Id cell) const
  {
    return IsFlagged(this->Present, cell) ? this->Values.Get(this->Nodes.Of(cell)) : this->Absent;
  }
};

#ifndef __CUDACC__
#ifdef __SSE4_1__
/// For four cells, by their present flags above their heads: which bytes each takes of the values
/// from the first cell's run on. The top bit marks an absent cell.
constexpr std::array<std::uint8_t, 4096> MakeShuffles()
{
  std::array<std::uint8_t, 4096> shuffles{};
  for (int entry = 0; entry < 4096; ++entry)
  {
    const int flags = entry / 16;
    const int cell = entry / 4 % 4;
    const int run = __builtin_popcount(flags & ((2 << cell) - 2));
    shuffles[entry] = (flags >> (4 + cell) & 1) != 0 ? 4 * run + entry % 4 : 0x80;
  }
  return shuffles;
}

/// With no branch, so noise takes no longer. It reads from values[-1] to values[66].
void SpreadInVectors(const std::int32_t* values, Word heads, Word present, int absent, char* output)
{
  alignas(16) static constexpr std::array<std::uint8_t, 4096> shuffles = MakeShuffles();
  const auto* table = reinterpret_cast<const __m128i*>(shuffles.data());
  const __m128i others = _mm_set1_epi32(absent);
#pragma GCC unroll 16
  for (int cell = 0; cell < WordBits; cell += 4)
  {
    const __m128i shuffle = table[(present >> cell & 15) << 4 | (heads >> cell & 15)];
    const __m128i some = _mm_loadu_si128(
      reinterpret_cast<const __m128i*>(values + PopCount(heads << (63 - cell)) - 1));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(output) + cell / 4,
      _mm_blendv_epi8(_mm_shuffle_epi8(some, shuffle), others, shuffle));
  }
}
#endif

/// Writes all 64 cells of a word.
template <typename T>
void SpreadWord(const Spreader<T>& spreader, Id word, T* output)
{
  const Word present = spreader.Present.Get(word);
  const Word heads = spreader.Nodes.Heads.Get(word);
#ifdef __SSE4_1__
  if constexpr (sizeof(T) == 4)
  {
    if (const Id first = spreader.Nodes.Starts.Get(word);
      present != 0 && first > 0 && first + WordBits + 3 <= spreader.Values.size())
    {
      SpreadInVectors(spreader.Values.begin() + first, heads, present, spreader.Absent,
        reinterpret_cast<char*>(output));
      return;
    }
  }
#endif
  const bool isOneRun = ~present == 0 && heads <= 1;
  std::fill_n(output, WordBits, isOneRun ? spreader.At(word * WordBits) : spreader.Absent);
  for (Word bits = isOneRun ? 0 : present; bits != 0; bits &= bits - 1)
  {
    output[LowestBit(bits)] = spreader.At(word * WordBits + LowestBit(bits));
  }
}
#endif

template <typename T>
void SpreadInto(Context& context, Spreader<T> spreader, WritePortal<T> output)
{
  Id done = 0;
#ifndef __CUDACC__
  done = output.size() / WordBits * WordBits;
  ForEachLongSpan(done / WordBits, LightGrain / WordBits,
    [&](Span words)
    {
      const Spreader<T> local = spreader;
      StreamWriter writer(output.begin() + words.Begin * WordBits, done * Id{ sizeof(T) });
      for (Id word = words.Begin; word < words.End; ++word)
      {
        SpreadWord(local, word, reinterpret_cast<T*>(writer.Room()));
        writer.Advance(WordBits * Id{ sizeof(T) });
      }
    });
#endif
  Schedule(context, output.size() - done,
    [=] WINNOW_HD(Id index) { output.Set(done + index, spreader.At(done + index)); });
}

}

Array Compiled::SpreadOverRuns(
  Context& context, const Array& values, const GatherMap& heads, const Array& present, Id absent)
{
  RequireShape(values, heads.Count, 1, "the values of the runs");
  Array spread = Array::Allocate(context, values.Type, heads.SourceCount);
  const RunPortal nodes(context, heads);
  const auto flags = ReaderOf<Word>(context, present);
  if (SizeOf(values.Type) == sizeof(Id))
  {
    SpreadInto<Id>(context, { ReaderOf<Id>(context, values), nodes, flags, absent },
      WriterOf<Id>(context, spread));
  }
  else
  {
    using Narrow = std::int32_t;
    SpreadInto<Narrow>(context,
      { ReaderOf<Narrow>(context, values), nodes, flags, static_cast<Narrow>(absent) },
      WriterOf<Narrow>(context, spread));
  }
  return spread;
}

WINNOW_NAMESPACE_END

// A first step of matching, for faces. Nearly all are alone or one of two, and those that are the
// same have the same lowest point. So this groups them by that point, settles the pairs and the
// single ones, and leaves the few others to Match.
//
// Faces has, for the faces of a cell: CountOf(cell), NameOf(cell, number) and LowestOf(cell,
// number). For their names: SignatureOf(name), Confirm(signature, first, second), Prefetch(name),
// and for the results Pair(first, second) and Leave(name).
#pragma once

#include "FaceSignature.h"
#include "Runtime/SortPairs.h"

#include <winnow/primitives/UniqueByKey.h>

#ifndef __CUDACC__
#include "Columns/HostGather.h"

#include <numeric>
#endif

WINNOW_NAMESPACE_BEGIN

/// The faces that are to be paired.
struct FacesToPair
{
  /// It must not have Ids.
  GatherMap Cells;
  /// A list for each mapped cell, as long as it has faces, and their total.
  IdLists Places;
  Id Count;
  /// Of the points' ids, as a signature has them.
  int PointBits;
};

/// The faces that were found to be the same as the first.
template <typename Index>
struct FaceGroup
{
  FaceSignature Signature;
  Index First;
  Index Second;
  bool IsCrowded;

  template <typename Faces>
  WINNOW_HD void Offer(const Faces& faces, FaceSignature signature, Index name)
  {
    if (!(signature == this->Signature) || !faces.Confirm(signature, this->First, name))
    {
      faces.Leave(name);
    }
    else if (this->Second == this->First)
    {
      this->Second = name;
    }
    else
    {
      this->IsCrowded = true;
      faces.Leave(name);
    }
  }

  template <typename Faces>
  WINNOW_HD void Settle(const Faces& faces) const
  {
    if (this->IsCrowded)
    {
      faces.Leave(this->First);
      faces.Leave(this->Second);
    }
    else
    {
      faces.Pair(this->First, this->Second);
    }
  }
};

/// The key is the lowest id, above a short hash. With the id, a mesh whose neighbours are close in
/// memory is read in order after the sort as well.
template <typename Index, typename Faces>
void PairBySorting(Context& context, Faces faces, const FacesToPair& given)
{
  constexpr int spareBits = 10;
  const int hashBits = std::min<int>(spareBits, 8 * sizeof(Index) - given.PointBits);
  Buffer<Index> keyBuffer(context, given.Count);
  Buffer<Index> nameBuffer(context, given.Count);
  const auto keys = keyBuffer.Writer();
  const auto names = nameBuffer.Writer();
  const IdListPortal places(context, given.Places);
  ForEachMapped(context, given.Cells,
    [=] WINNOW_HD(Id cell, Id index)
    {
      const Span own = places.Entries(index);
      for (Id number = 0; number < own.Size(); ++number)
      {
        const Id name = faces.NameOf(cell, number);
        const FaceSignature face = faces.SignatureOf(name);
        keys.Set(own.Begin + number,
          static_cast<Index>(Word{ face.Lowest() } << hashBits | TopBits(face.Hash(0), hashBits)));
        names.Set(own.Begin + number, static_cast<Index>(name));
      }
    });
  SortPairs(context, keys, names, 0, given.PointBits + hashBits);
  context.Progress(0.5);
  const auto sorted = nameBuffer.Reader();
  ForEachRun(context, keyBuffer.Reader(),
    [=] WINNOW_HD(Span run)
    {
      const Index first = sorted.Get(run.Begin);
      FaceGroup<Index> group{ faces.SignatureOf(first), first, first, false };
      for (Id place = run.Begin + 1; place < run.End; ++place)
      {
        group.Offer(faces, faces.SignatureOf(sorted.Get(place)), sorted.Get(place));
      }
      group.Settle(faces);
    });
}

#ifndef __CUDACC__
/// A CPU needs no sort. Each stretch of cells counts its faces into bins by their lowest id. A bin
/// is then small enough to be matched through a table in the cache, by one thread.
template <typename Index, typename Faces>
class PairsByCounting
{
public:
  PairsByCounting(Context& context, const Faces& faces, const FacesToPair& given)
    : Source(faces)
    , Given(given)
    , Shift(
        std::max(given.PointBits - std::min(BitWidth(given.Count / FacesInBin), MostBinBits), 0))
    , Bins(Id{ 1 } << (given.PointBits - this->Shift))
    , StretchWords(std::max<Id>(DivideUp(WordCount(given.Cells.SourceCount), MostStretches), 256))
    , Stretches(DivideUp(WordCount(given.Cells.SourceCount), this->StretchWords))
    , Names(context, given.Count)
    , Starts(context, this->Stretches * (this->Bins + 1))
  {
  }

  void Run(Context& context) const
  {
    ForEachLongSpan(this->Stretches, 1, [&](Span stretches) { this->Count(stretches); });
    context.Progress(0.4);
    ForEachLongSpan(this->Bins, 1, [&](Span bins) { this->Match(bins); });
  }

private:
  static constexpr Id FacesInBin = 4096;
  static constexpr int MostBinBits = 14;
  static constexpr Id MostStretches = 256;

  /// Where the faces of the cells from this word on begin.
  Id PlaceOf(Id word) const
  {
    const GatherMap& cells = this->Given.Cells;
    return word * WordBits < cells.SourceCount
      ? this->Given.Places.OffsetOf(MappedBefore(cells, word * WordBits))
      : this->Given.Count;
  }

  template <typename Visit>
  void ForEachFace(const Faces& faces, Id stretch, const Visit& visit) const
  {
    const GatherMap& cells = this->Given.Cells;
    const Id end = std::min((stretch + 1) * this->StretchWords, WordCount(cells.SourceCount));
    for (Id word = stretch * this->StretchWords; word < end; ++word)
    {
      for (Word bits = cells.Flags ? cells.Flags.Data<Word>()[word]
                                   : LowBits(cells.SourceCount - word * WordBits);
        bits != 0; bits &= bits - 1)
      {
        const Id cell = word * WordBits + LowestBit(bits);
        for (Id number = 0, count = faces.CountOf(cell); number < count; ++number)
        {
          visit(cell, number);
        }
      }
    }
  }

  void Count(Span stretches) const
  {
    const Faces faces = this->Source;
    const int shift = this->Shift;
    std::vector<std::uint16_t> binOfFace;
    for (Id stretch = stretches.Begin; stretch < stretches.End; ++stretch)
    {
      const Id first = this->PlaceOf(stretch * this->StretchWords);
      binOfFace.resize(this->PlaceOf((stretch + 1) * this->StretchWords) - first);
      Index* const starts = this->Starts.begin() + stretch * (this->Bins + 1);
      Index* const ends = starts + 1;
      std::fill_n(ends, this->Bins, 0);
      std::uint16_t* bin = binOfFace.data();
      this->ForEachFace(faces, stretch,
        [&](Id cell, Id number)
        {
          *bin = static_cast<std::uint16_t>(faces.LowestOf(cell, number) >> shift);
          ++ends[*bin++];
        });
      starts[0] = static_cast<Index>(first);
      std::exclusive_scan(ends, ends + this->Bins, ends, starts[0]);
      bin = binOfFace.data();
      this->ForEachFace(faces, stretch, [&, names = this->Names.begin()](Id cell, Id number)
        { names[ends[*bin++]++] = static_cast<Index>(faces.NameOf(cell, number)); });
    }
  }

  void Match(Span bins) const
  {
    const Faces faces = this->Source;
    std::vector<Index> names;
    std::vector<Index> table;
    std::vector<FaceGroup<Index>> groups;
    for (Id bin = bins.Begin; bin < bins.End; ++bin)
    {
      names.clear();
      for (Id stretch = 0; stretch < this->Stretches; ++stretch)
      {
        const Index* starts = this->Starts.begin() + stretch * (this->Bins + 1) + bin;
        names.insert(names.end(), this->Names.begin() + starts[0], this->Names.begin() + starts[1]);
      }
      const auto count = static_cast<Id>(names.size());
      const int bits = BitWidth(count) + (count < 4 * FacesInBin ? 2 : 1);
      table.assign(std::size_t{ 1 } << bits, 0);
      groups.resize(std::max<Id>(groups.size(), count + 1));
      const Id last = Group(faces, names.data(), count, table.data(), bits, groups.data());
      for (Id group = 1; group <= last; ++group)
      {
        groups[group].Settle(faces);
      }
    }
  }

  /// Groups count from 1, since 0 marks a free slot. Returns the last.
  static Id Group(const Faces& faces, const Index* names, Id count, Index* table, int bits,
    FaceGroup<Index>* groups)
  {
    // The faces are read first, so that a collision in the table does not hold up their loads.
    // They wait in the groups' own array, ahead of the last group.
    constexpr Id ahead = 32;
    for (Id place = 0; place < count; ++place)
    {
      faces.Prefetch(names[std::min(place + ahead, count - 1)]);
      const FaceSignature face = faces.SignatureOf(names[place]);
      groups[place + 1].Signature = face;
      groups[place + 1].First = static_cast<Index>(face.Hash(0) >> (WordBits - bits));
    }
    Index last = 0;
    for (Id place = 0; place < count; ++place)
    {
      const Index name = names[place];
      const FaceSignature face = groups[place + 1].Signature;
      Word slot = groups[place + 1].First;
      while (table[slot] != 0 && !(groups[table[slot]].Signature == face))
      {
        slot = (slot + 1) & LowBits(bits);
      }
      if (table[slot] != 0)
      {
        groups[table[slot]].Offer(faces, face, name);
      }
      else
      {
        table[slot] = ++last;
        groups[last] = { face, name, name, false };
      }
    }
    return last;
  }

  const Faces& Source;
  const FacesToPair& Given;
  int Shift;
  Id Bins;
  Id StretchWords;
  Id Stretches;
  /// Each stretch's, by bin; and for each stretch where its bins begin, and the last one ends.
  Buffer<Index> Names;
  Buffer<Index> Starts;
};

template <typename Index, typename Faces>
void PairByCounting(Context& context, const Faces& faces, const FacesToPair& given)
{
  PairsByCounting<Index, Faces>(context, faces, given).Run(context);
}
#endif

template <typename Index, typename Faces>
void PairUp(Context& context, const Faces& faces, const FacesToPair& given)
{
#ifndef __CUDACC__
  if (context.SharesHostMemory())
  {
    PairByCounting<Index>(context, faces, given);
    return;
  }
#endif
  PairBySorting<Index>(context, faces, given);
}

WINNOW_NAMESPACE_END

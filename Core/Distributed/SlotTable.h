// Which names occur, and which occur twice, on any rank, at two bits a slot. Names can share a
// slot, so only a no is certain.
#pragma once

#include "Runtime/Hash.h"

#include <winnow/Bits.h>
#include <winnow/Ranks.h>

namespace winnow
{

/// For 64 slots.
struct Marks
{
  void Add(const Marks& more)
  {
    this->Twice |= more.Twice | (this->Once & more.Once);
    this->Once |= more.Once;
  }
  void AddAtomically(const Marks& more)
  {
    const Word before = __atomic_fetch_or(&this->Once, more.Once, __ATOMIC_RELAXED);
    if (const Word twice = more.Twice | (before & more.Once); twice != 0)
    {
      __atomic_fetch_or(&this->Twice, twice, __ATOMIC_RELAXED);
    }
  }

  Word Once;
  Word Twice;
};

class SlotTable
{
public:
  /// One in which nothing can be marked.
  SlotTable() = default;
  explicit SlotTable(Id names)
    : Bits(std::max(BitWidth(names) + 2, 6))
    , Words(WordCount(Id{ 1 } << this->Bits))
  {
  }

  bool MayOccur(Word name) const { return !this->Words.empty() && this->Has(&Marks::Once, name); }
  bool MayRepeat(Word name) const { return this->Has(&Marks::Twice, name); }

  /// Calls listNames(mark). Several threads may do so at once.
  template <typename ListNames>
  void Mark(const ListNames& listNames)
  {
    Word word = 0;
    Marks marks{};
    listNames(
      [&](Word name)
      {
        const Word slot = this->SlotOf(name);
        if (slot / WordBits != word)
        {
          this->Words[std::exchange(word, slot / WordBits)].AddAtomically(std::exchange(marks, {}));
        }
        marks.Add({ Word{ 1 } << slot % WordBits, 0 });
      });
    this->Words[word].AddAtomically(marks);
  }

  /// Collective.
  void AddOverRanks(const Ranks& ranks);

private:
  /// Names in a row get slots in a row, so they never collide, and they mark a word together.
  Word SlotOf(Word name) const
  {
    return (name + TopBits(Mix(0, name >> this->Bits), this->Bits)) & LowBits(this->Bits);
  }
  bool Has(Word Marks::* which, Word name) const
  {
    const Word slot = this->SlotOf(name);
    return (this->Words[slot / WordBits].*which >> slot % WordBits & 1) != 0;
  }

  int Bits = 0;
  std::vector<Marks> Words;
};

}

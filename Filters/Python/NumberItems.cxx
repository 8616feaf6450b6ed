// Turns NumPy's text into numbers for the Python functions, which call this through ctypes. An item
// is a string of fixed width, or the address of a Python object.
#include "WinnowFiltersModule.h"

#include <winnow/Bits.h>
#include <winnow/HostParallel.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <vector>

using winnow::Id, winnow::Word;

namespace
{

/// A hash table that threads read freely, and add to one at a time.
class ItemNumbers
{
public:
  ItemNumbers(const char* items, Id* examples, int most)
    : Items(items)
    , Examples(examples)
    , Most(most)
    , Bits(winnow::BitWidth(most) + 1)
    , Slots(std::size_t{ 1 } << this->Bits)
  {
  }

  /// A `width` that is a constant makes this a few instructions.
  template <typename Width>
  void Number(winnow::Span span, Width width, int* numbers)
  {
    for (Id index = span.Begin; index < span.End; ++index)
    {
      const char* item = this->Items + index * width;
      Word slot = Hash(item, width) >> (winnow::WordBits - this->Bits);
      int entry = 0;
      while (true)
      {
        entry = this->Slots[slot].load(std::memory_order_acquire);
        entry = entry != 0 ? entry : this->Claim(slot, index);
        if (entry == 0)
        {
          return;
        }
        if (std::memcmp(item, this->Items + this->Examples[entry - 1] * width, width) == 0)
        {
          break;
        }
        slot = (slot + 1) & winnow::LowBits(this->Bits);
      }
      numbers[index] = entry - 1;
    }
  }

  /// -1 if there were too many.
  int Count() const { return this->IsOverfull ? -1 : this->Used; }

private:
  static Word Hash(const char* item, Id width)
  {
    constexpr Word odd = 0x9E3779B97F4A7C15;
    constexpr Id wordBytes = sizeof(Word);
    Word hash = 0;
    Id byte = 0;
    for (; byte + wordBytes <= width; byte += wordBytes)
    {
      Word word = 0;
      std::memcpy(&word, item + byte, wordBytes);
      hash = (hash ^ (hash >> 32) ^ word) * odd;
    }
    for (; byte < width; ++byte)
    {
      hash = (hash << 8 | hash >> 56) ^ static_cast<unsigned char>(item[byte]);
    }
    return (hash ^ (hash >> 32)) * odd;
  }

  /// The slot's entry, which another thread may have made meanwhile. 0 if there is no room.
  int Claim(Word slot, Id index)
  {
    const std::lock_guard lock(this->Mutex);
    if (this->Slots[slot] == 0 && this->Used == this->Most)
    {
      this->IsOverfull = true;
    }
    else if (this->Slots[slot] == 0)
    {
      this->Examples[this->Used] = index;
      this->Slots[slot] = ++this->Used;
    }
    return this->Slots[slot];
  }

  const char* const Items;
  Id* const Examples;
  const int Most;
  const int Bits;
  /// One more than an item's number, or 0.
  std::vector<std::atomic<int>> Slots;
  std::mutex Mutex;
  int Used = 0;
  bool IsOverfull = false;
};

}

/// Gives equal items equal numbers, in no fixed order, and for each number the index of one item.
/// Returns how many there are, or -1 if more than `most` or on any failure.
extern "C" WINNOWFILTERS_EXPORT int WinnowNumberItems(
  const char* items, Id count, Id width, int* numbers, Id* examples, int most)
try
{
  ItemNumbers table(items, examples, most);
  const auto number = [&](winnow::Span span)
  {
    if (width == sizeof(Word))
    {
      table.Number(span, std::integral_constant<Id, sizeof(Word)>(), numbers);
    }
    else
    {
      table.Number(span, width, numbers);
    }
  };
  winnow::WithThreadLimit([&] { winnow::ForEachSpan(count, winnow::LightGrain, number); });
  return table.Count();
}
catch (const std::exception&)
{
  return -1;
}

/// Replaces each number by its entry in `replacements`. For use after WinnowNumberItems.
extern "C" WINNOWFILTERS_EXPORT void WinnowRenumberItems(
  int* numbers, Id count, const int* replacements)
{
  winnow::WithThreadLimit(
    [=]
    {
      winnow::ForEachIndex(count, [=](Id index) { numbers[index] = replacements[numbers[index]]; });
    });
}

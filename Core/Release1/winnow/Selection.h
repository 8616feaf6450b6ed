// What an algorithm kept, and the host passes that carry other arrays along. Gathering on the host
// moves fewer bytes than a round trip, so only the flags cross the link.
#pragma once

#include <winnow/ArrayView.h>
#include <winnow/Bits.h>
#include <winnow/HostBuffer.h>
#include <winnow/Residence.h>

#include <functional>
#include <memory>
#include <vector>

namespace winnow
{

/// A subset of the items 0..n - 1, at one bit each.
class WINNOW_CORE_EXPORT Selection
{
public:
  Selection() = default;
  Selection(HostBuffer<Word> flags, Id items, std::shared_ptr<Residence> home = nullptr);

  Id Items() const { return this->ItemCount; }
  Id Count() const { return this->BlockStarts.back(); }
  bool IsEverything() const { return this->Count() == this->Items(); }
  Word GetWord(Id word) const { return this->Flags[word]; }
  bool Has(Id item) const { return (this->Flags[item / WordBits] >> (item % WordBits) & 1) != 0; }
  /// Null unless the flags were left on the device.
  const std::shared_ptr<Residence>& GetHome() const { return this->Home; }

  /// Calls body(words, rank of their first kept item) for blocks of words, in parallel.
  void ForEachBlock(const std::function<void(Span, Id)>& body) const;

  /// Calls visit(item) for each kept item in these words, ascending.
  template <typename Visit>
  void ForEachIn(Span words, const Visit& visit) const
  {
    for (Id word = words.Begin; word < words.End; ++word)
    {
      for (Word bits = this->Flags[word]; bits != 0; bits &= bits - 1)
      {
        visit(word * WordBits + LowestBit(bits));
      }
    }
  }

  /// The kept items, ascending.
  HostBuffer<Id> Ids() const;
  /// For every item its rank, or -1.
  HostBuffer<Id> Ranks() const;

private:
  HostBuffer<Word> Flags;
  Id ItemCount = 0;
  std::vector<Id> BlockStarts{ 0 };
  std::shared_ptr<Residence> Home;
};

/// The kept tuples, interleaved, bit for bit.
WINNOW_CORE_EXPORT HostBuffer<char> Gather(const ArrayView& array, const Selection& selection);
/// The listed tuples, interleaved, bit for bit.
WINNOW_CORE_EXPORT HostBuffer<char> Gather(const ArrayView& array, const HostBuffer<Id>& ids);

/// Group g is Members[Offsets[g]] up to Members[Offsets[g + 1]], ascending.
struct Groups
{
  HostBuffer<Id> Offsets;
  HostBuffer<Id> Members;
};

/// The mean tuple of each group, interleaved, in the array's own type. Integers are exact, then
/// rounded to nearest, halves away from zero.
WINNOW_CORE_EXPORT HostBuffer<char> Average(const ArrayView& array, const Groups& groups);

}

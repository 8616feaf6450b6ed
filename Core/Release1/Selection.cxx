#include <winnow/HostParallel.h>
#include <winnow/Selection.h>

#include <algorithm>
#include <numeric>

namespace winnow
{
namespace
{
constexpr Id BlockWords = 1024;
}

Selection::Selection(HostBuffer<Word> flags, Id items, std::shared_ptr<Residence> home)
  : Flags(std::move(flags))
  , ItemCount(items)
  , BlockStarts(DivideUp(WordCount(items), BlockWords) + 1, 0)
  , Home(std::move(home))
{
  ForEachSpan(WordCount(items), BlockWords,
    [this](Span words)
    {
      Id count = 0;
      for (Id word = words.Begin; word < words.End; ++word)
      {
        count += PopCount(this->Flags[word]);
      }
      this->BlockStarts[words.Begin / BlockWords + 1] = count;
    });
  std::partial_sum(this->BlockStarts.begin(), this->BlockStarts.end(), this->BlockStarts.begin());
}

void Selection::ForEachBlock(const std::function<void(Span, Id)>& body) const
{
  ForEachSpan(WordCount(this->ItemCount), BlockWords,
    [&](Span words)
    {
      const Id block = words.Begin / BlockWords;
      if (this->BlockStarts[block] < this->BlockStarts[block + 1])
      {
        body(words, this->BlockStarts[block]);
      }
    });
}

HostBuffer<Id> Selection::Ids() const
{
  HostBuffer<Id> ids(this->Count());
  this->ForEachBlock(
    [&](Span words, Id rank) { this->ForEachIn(words, [&](Id item) { ids[rank++] = item; }); });
  return ids;
}

HostBuffer<Id> Selection::Ranks() const
{
  HostBuffer<Id> ranks(this->Items());
  ForEachSpan(ranks.size(), LightGrain,
    [&](Span span) { std::fill_n(ranks.data() + span.Begin, span.Size(), -1); });
  this->ForEachBlock(
    [&](Span words, Id rank) { this->ForEachIn(words, [&](Id item) { ranks[item] = rank++; }); });
  return ranks;
}

}

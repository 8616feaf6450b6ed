#include "SlotTable.h"

#include <algorithm>

namespace winnow
{

// In rounds, in each of which every rank adds up one share for all.
void SlotTable::AddOverRanks(const Ranks& ranks)
{
  const auto size = static_cast<Id>(this->Words.size());
  const Id share = DivideUp(std::min(size, Id{ 1 } << 19), ranks.Count());
  const auto at = [&](Id word) { return this->Words.begin() + std::min(word, size); };
  for (Id first = 0; ranks.Count() > 1 && first < size; first += share * ranks.Count())
  {
    std::vector<std::vector<Marks>> shares(ranks.Count());
    for (Id rank = 0; rank < ranks.Count(); ++rank)
    {
      shares[rank].assign(at(first + rank * share), at(first + (rank + 1) * share));
    }
    std::vector<Marks> sums(shares[ranks.Own()].size());
    const std::vector<Marks> arrived = ranks.Exchange(std::move(shares));
    for (std::size_t index = 0; index < arrived.size(); ++index)
    {
      sums[index % sums.size()].Add(arrived[index]);
    }
    sums = ranks.Gather(sums);
    std::copy(sums.begin(), sums.end(), at(first));
  }
}

}

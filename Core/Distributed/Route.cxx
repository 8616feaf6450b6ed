#include <winnow/Route.h>

#include <algorithm>

namespace winnow
{

Partition NumberOverRanks(const Ranks& ranks, Id ownCount)
{
  Partition numbers;
  for (const Id count : ranks.Gather(std::vector{ ownCount }))
  {
    numbers.Append(count);
  }
  return numbers;
}

Route::Route(Ranks ranks, const std::vector<std::vector<Id>>& outgoing)
  : Over(std::move(ranks))
{
  std::vector<std::vector<Id>> counts;
  for (const std::vector<Id>& ids : outgoing)
  {
    this->Ids.insert(this->Ids.end(), ids.begin(), ids.end());
    this->Sent.push_back(static_cast<Id>(ids.size()));
    counts.push_back({ this->Sent.back() });
  }
  this->Received = this->Over.Exchange(counts);
}

Array Route::Move(const Array& items, const std::vector<Id>& counts) const
{
  std::vector<std::vector<char>> outgoing;
  const char* next = items.Data<char>();
  for (const Id count : counts)
  {
    next += outgoing.emplace_back(next, next + count * items.TupleBytes()).size();
  }
  const auto bytes = std::make_shared<std::vector<char>>(this->Over.Exchange(std::move(outgoing)));
  return { items.Type, static_cast<Id>(bytes->size()) / items.TupleBytes(), items.Components,
    items.Components, bytes->data(), {}, Location::Host, bytes, {} };
}

Route::Texts Route::Move(const Texts& items, int width, const std::vector<Id>& counts) const
{
  std::vector<Id> lengths;
  std::vector<std::vector<char>> outgoing;
  auto item = items.begin();
  for (const Id count : counts)
  {
    std::vector<char>& text = outgoing.emplace_back();
    for (const auto end = item + count * width; item != end; ++item)
    {
      lengths.push_back(static_cast<Id>(item->size()));
      text.insert(text.end(), item->begin(), item->end());
    }
  }
  const Array sizes =
    this->Move(Array::Of(lengths.data(), static_cast<Id>(lengths.size()) / width, width), counts);
  const std::vector<char> text = this->Over.Exchange(std::move(outgoing));
  std::vector<std::string> arrived;
  auto next = text.begin();
  for (Id index = 0; index < sizes.Tuples * width; next += sizes.IdAt(index++))
  {
    arrived.emplace_back(next, next + sizes.IdAt(index));
  }
  return arrived;
}

}

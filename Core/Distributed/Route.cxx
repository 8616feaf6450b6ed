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

std::vector<std::string> Route::Reply(const std::vector<std::string>& answers, int width) const
{
  std::vector<Id> lengths;
  std::vector<std::vector<char>> outgoing;
  auto answer = answers.begin();
  for (const Id count : this->Received)
  {
    std::vector<char>& text = outgoing.emplace_back();
    for (const auto end = answer + count * width; answer != end; ++answer)
    {
      lengths.push_back(static_cast<Id>(answer->size()));
      text.insert(text.end(), answer->begin(), answer->end());
    }
  }
  const Array sizes =
    this->Reply(Array::Of(lengths.data(), static_cast<Id>(lengths.size()) / width, width));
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

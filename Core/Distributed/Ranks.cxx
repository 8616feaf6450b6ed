#include <winnow/Bits.h>
#include <winnow/Ranks.h>

#include <algorithm>
#include <exception>
#include <numeric>
#include <set>

namespace winnow
{
namespace
{

/// MPI counts in 32 bits, and may copy a message whole.
constexpr Id MostBytesInAMessage = Id{ 64 } << 20;

/// Calls visit(rank) for each other rank, in the same round in which that one visits this.
template <typename Visit>
void ForEachPartner(const Collective& ranks, const Visit& visit)
{
  for (int round = 1; round < 1 << BitWidth(ranks.Count() - 1); ++round)
  {
    if (const int partner = ranks.Own() ^ round; partner < ranks.Count())
    {
      visit(partner);
    }
  }
}

/// The lower rank sends first, so that the two never wait for each other.
void Swap(
  const Collective& ranks, int partner, const void* sent, Id sentSize, void* room, Id roomSize)
{
  for (const bool sends : { ranks.Own() < partner, ranks.Own() > partner })
  {
    const Id size = sends ? sentSize : roomSize;
    for (Id first = 0; first < size; first += MostBytesInAMessage)
    {
      const Id length = std::min(size - first, MostBytesInAMessage);
      if (sends)
      {
        ranks.Send(static_cast<const char*>(sent) + first, length, partner);
      }
      else
      {
        ranks.Receive(static_cast<char*>(room) + first, length, partner);
      }
    }
  }
}

}

void Ranks::Together(const std::function<void()>& work) const
{
  if (!this->Others)
  {
    work();
    return;
  }
  std::exception_ptr failure;
  std::string cause;
  try
  {
    work();
  }
  catch (const Aborted&)
  {
    failure = std::current_exception();
  }
  catch (const std::exception& error)
  {
    failure = std::current_exception();
    cause = error.what();
  }
  const auto first = static_cast<int>(this->Least(failure ? this->Own() : this->Count()));
  if (first == this->Count())
  {
    return;
  }
  std::vector<Id> sizes(this->Count(), 0);
  sizes[first] = first == this->Own() ? static_cast<Id>(cause.size()) : 0;
  this->Sum(sizes);
  std::string firstCause(sizes[first], ' ');
  this->Others->Gather(cause.data(), sizes, Collective::Everyone, firstCause.data());
  if (failure)
  {
    std::rethrow_exception(failure);
  }
  if (firstCause.empty())
  {
    throw Aborted();
  }
  throw Error("on rank " + std::to_string(first) + ": " + firstCause);
}

void Ranks::Sum(const Array& values) const
{
  const Id step = DivideUp(MostBytesInAMessage, std::max<Id>(values.TupleBytes(), 1));
  for (Id first = 0; this->Others && first < values.Tuples; first += step)
  {
    this->Others->Sum(values.Slice({ first, std::min(values.Tuples, first + step) }));
  }
}

Id Ranks::Total(Id value) const
{
  this->Sum(Array::Of(&value, 1));
  return value;
}

std::vector<std::string> Ranks::GatherText(const std::vector<std::string>& own) const
{
  std::vector<char> text;
  for (const std::string& entry : own)
  {
    text.insert(text.end(), entry.c_str(), entry.c_str() + entry.size() + 1);
  }
  text = this->Gather(text);
  std::vector<std::string> all;
  for (std::size_t next = 0; next < text.size();)
  {
    next += all.emplace_back(&text[next]).size() + 1;
  }
  return all;
}

std::vector<std::string> Ranks::Union(const std::vector<std::string>& own) const
{
  const auto distinct = [](const std::vector<std::string>& entries)
  {
    const std::set sorted(entries.begin(), entries.end());
    return std::vector(sorted.begin(), sorted.end());
  };
  return distinct(this->GatherText(distinct(own)));
}

void Ranks::GatherBytes(const void* own, Id bytes, int to, const MakeRoom& makeRoom) const
{
  if (!this->Others)
  {
    return;
  }
  std::vector<Id> starts(this->Count() + 1, 0);
  starts[this->Own() + 1] = bytes;
  this->Sum(starts);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const Id total = starts.back();
  char* all = nullptr;
  if (total > 0)
  {
    const bool receives = to == Collective::Everyone || to == this->Own();
    this->Together([&] { all = receives ? static_cast<char*>(makeRoom(total)) : nullptr; });
  }
  // Each round fills one stretch of the result.
  std::vector<Id> sizes(this->Count());
  for (Id first = 0; first < total; first += MostBytesInAMessage)
  {
    const auto within = [first](Id at)
    { return std::clamp(at, first, first + MostBytesInAMessage); };
    for (int rank = 0; rank < this->Count(); ++rank)
    {
      sizes[rank] = within(starts[rank + 1]) - within(starts[rank]);
    }
    const Id sent = std::clamp<Id>(first - starts[this->Own()], 0, bytes);
    this->Others->Gather(static_cast<const char*>(own) + sent, sizes, to, all ? all + first : all);
  }
}

void Ranks::ExchangeBytes(const std::vector<Message>& outgoing, const MakeRoom& makeRoom) const
{
  const Collective& ranks = *this->Others;
  const Message& own = outgoing[ranks.Own()];
  std::vector<Id> starts(ranks.Count() + 1, 0);
  starts[ranks.Own() + 1] = own.Size;
  ForEachPartner(ranks, [&](int rank)
    { Swap(ranks, rank, &outgoing[rank].Size, sizeof(Id), &starts[rank + 1], sizeof(Id)); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  char* arrived = nullptr;
  this->Together([&] { arrived = static_cast<char*>(makeRoom(starts.back())); });
  std::copy_n(static_cast<const char*>(own.Bytes), own.Size, arrived + starts[ranks.Own()]);
  ForEachPartner(ranks,
    [&](int rank)
    {
      Swap(ranks, rank, outgoing[rank].Bytes, outgoing[rank].Size, arrived + starts[rank],
        starts[rank + 1] - starts[rank]);
    });
}

}

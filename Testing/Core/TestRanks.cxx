// Collective operations, with threads for ranks.
#include "Harness.h"

#include <winnow/Ranks.h>

#include <pthread.h>

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <numeric>
#include <thread>

namespace winnow::test
{
namespace
{

constexpr int RankCount = 3;
constexpr Id LargestMessage = Id{ 64 } << 20;

/// What one rank is sending, until its receiver has taken it.
struct Outbox
{
  std::mutex Mutex;
  std::condition_variable Changed;
  const void* Bytes = nullptr;
  Id Size = 0;
  int To = -1;
};

struct Traffic
{
  Id Messages = 0;
  Id Bytes = 0;
  Id Collectives = 0;
};

struct Meeting
{
  explicit Meeting(int ranks)
    : Brought(ranks)
    , Outboxes(ranks)
    , Sent(ranks)
  {
  }

  pthread_barrier_t Barrier{};
  std::vector<const void*> Brought;
  std::vector<Outbox> Outboxes;
  std::vector<Traffic> Sent;
};

class ThreadCollective final : public Collective
{
public:
  ThreadCollective(Meeting& meeting, int rank)
    : Place(meeting)
    , Rank(rank)
  {
  }

  int Count() const override { return static_cast<int>(this->Place.Brought.size()); }
  int Own() const override { return this->Rank; }

  void Sum(const Array& values) const override
  {
    std::vector<Id> all(this->Count() * values.Tuples);
    this->Gather(
      values.First, std::vector<Id>(this->Count(), values.Bytes()), Everyone, all.data());
    std::fill_n(values.Data<Id>(), values.Tuples, 0);
    for (std::size_t index = 0; index < all.size(); ++index)
    {
      values.Data<Id>()[index % values.Tuples] += all[index];
    }
  }

  double Least(double value) const override
  {
    std::vector<double> all(this->Count());
    this->Gather(&value, std::vector<Id>(this->Count(), sizeof(value)), Everyone, all.data());
    return *std::min_element(all.begin(), all.end());
  }

  void Gather(const void* own, const std::vector<Id>& sizes, int to, void* all) const override
  {
    EXPECT_LE(std::accumulate(sizes.begin(), sizes.end(), Id{ 0 }), LargestMessage);
    ++this->Place.Sent[this->Rank].Collectives;
    this->Place.Brought[this->Rank] = own;
    pthread_barrier_wait(&this->Place.Barrier);
    auto* next = static_cast<char*>(all);
    for (int rank = 0; rank < this->Count() && (to == Everyone || to == this->Rank); ++rank)
    {
      next = std::copy_n(static_cast<const char*>(this->Place.Brought[rank]), sizes[rank], next);
    }
    pthread_barrier_wait(&this->Place.Barrier);
  }

  /// It waits for the receiver, as MPI may.
  void Send(const void* bytes, Id size, int to) const override
  {
    EXPECT_LE(size, LargestMessage);
    ++this->Place.Sent[this->Rank].Messages;
    this->Place.Sent[this->Rank].Bytes += size;
    Outbox& box = this->Place.Outboxes[this->Rank];
    std::unique_lock lock(box.Mutex);
    box.Bytes = bytes;
    box.Size = size;
    box.To = to;
    box.Changed.notify_all();
    box.Changed.wait(lock, [&] { return box.To < 0; });
  }

  void Receive(void* bytes, Id size, int from) const override
  {
    Outbox& box = this->Place.Outboxes[from];
    std::unique_lock lock(box.Mutex);
    box.Changed.wait(lock, [&] { return box.To == this->Rank; });
    EXPECT_EQ(box.Size, size);
    std::memcpy(bytes, box.Bytes, size);
    box.To = -1;
    box.Changed.notify_all();
  }

private:
  Meeting& Place;
  int Rank;
};

std::vector<Traffic> OnEachRank(
  const std::function<void(const Ranks&)>& work, int count = RankCount)
{
  Meeting meeting(count);
  pthread_barrier_init(&meeting.Barrier, nullptr, count);
  std::vector<std::thread> threads(count);
  for (int rank = 0; rank < count; ++rank)
  {
    threads[rank] =
      std::thread([&, rank] { work(Ranks(std::make_shared<ThreadCollective>(meeting, rank))); });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
  pthread_barrier_destroy(&meeting.Barrier);
  return meeting.Sent;
}

/// Each rank sends `perPair` ids to every rank but those whose distance from it is a multiple of 3.
void ExpectAnExchangeToSendOnlyItsOwn(int count, Id perPair)
{
  const auto sizeOf = [=](int from, int to)
  { return (from - to) % 3 == 0 && from != to ? 0 : perPair; };
  const std::vector<Traffic> sent = OnEachRank(
    [&](const Ranks& ranks)
    {
      std::vector<std::vector<Id>> outgoing;
      std::vector<Id> expected;
      for (int rank = 0; rank < count; ++rank)
      {
        outgoing.emplace_back(sizeOf(ranks.Own(), rank), ranks.Own() * count + rank);
        expected.insert(expected.end(), sizeOf(rank, ranks.Own()), rank * count + ranks.Own());
      }
      EXPECT_TRUE(ranks.Exchange(std::move(outgoing)) == expected);
    },
    count);
  for (int from = 0; from < count; ++from)
  {
    Traffic expected{ count - 1, Id{ 8 } * (count - 1), 1 };
    for (int to = 0; to < count; ++to)
    {
      const Id bytes = to == from ? 0 : 8 * sizeOf(from, to);
      expected.Messages += DivideUp(bytes, LargestMessage);
      expected.Bytes += bytes;
    }
    EXPECT_EQ(sent[from].Messages, expected.Messages);
    EXPECT_EQ(sent[from].Bytes, expected.Bytes);
    EXPECT_EQ(sent[from].Collectives, expected.Collectives);
  }
}

TEST(Ranks, AnExchangeSendsEachRankItsSizeAndItsItems)
{
  for (const int count : { 2, 3, 4, 7, 16, 64, 100 })
  {
    ExpectAnExchangeToSendOnlyItsOwn(count, 5);
  }
  ExpectAnExchangeToSendOnlyItsOwn(2, LargestMessage / 8 + 1);
}

TEST(Ranks, SoItDoesOnAThousandRanks)
{
  ExpectAnExchangeToSendOnlyItsOwn(1024, 5);
}

TEST(Ranks, MoreThanOneMessageHoldsGoesInRounds)
{
  struct Page
  {
    Id Number;
    char Rest[4000];
  };
  const Id firsts[] = { 0, 20000, 20000, 37000 };
  OnEachRank(
    [&](const Ranks& ranks)
    {
      const Id first = firsts[ranks.Own()];
      const auto own = Tabulate(
        firsts[ranks.Own() + 1] - first, [&](Id page) { return Page{ first + page, {} }; });
      const std::vector<Page> all = ranks.Gather(own, 1);
      EXPECT_TRUE(
        Same(Tabulate(static_cast<Id>(all.size()), [&](Id page) { return all[page].Number; }),
          Indices(ranks.Own() == 1 ? firsts[RankCount] : 0)));
    });
}

TEST(Ranks, AnAbortOrAnErrorOnOneEndsAll)
{
  OnEachRank(
    [](const Ranks& ranks)
    {
      const auto onLast = [&](const auto& failure)
      {
        return [&ranks, failure]
        { ranks.Together([&] { ranks.Own() == 2 ? throw failure : void(); }); };
      };
      EXPECT_EQ(MessageOf<Aborted>(onLast(Aborted())), "aborted");
      EXPECT_PRED2(Contains, MessageOf<Error>(onLast(Error("the cause"))), "the cause");
    });
}

}
}

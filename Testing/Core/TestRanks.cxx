// Collective operations, with threads for ranks.
#include "Harness.h"

#include <winnow/Ranks.h>

#include <pthread.h>

#include <cstring>
#include <numeric>
#include <thread>

namespace winnow::test
{
namespace
{

constexpr int RankCount = 3;
constexpr Id LargestMessage = Id{ 64 } << 20;

struct Meeting
{
  pthread_barrier_t Barrier;
  const void* Brought[RankCount];
};

class ThreadCollective final : public Collective
{
public:
  ThreadCollective(Meeting& meeting, int rank)
    : Place(meeting)
    , Rank(rank)
  {
  }

  int Count() const override { return RankCount; }
  int Own() const override { return this->Rank; }

  void Sum(const Array& values) const override
  {
    std::vector<Id> all(RankCount * values.Tuples);
    this->Gather(values.First, std::vector<Id>(RankCount, values.Bytes()), Everyone, all.data());
    std::fill_n(values.Data<Id>(), values.Tuples, 0);
    for (std::size_t index = 0; index < all.size(); ++index)
    {
      values.Data<Id>()[index % values.Tuples] += all[index];
    }
  }

  double Least(double value) const override
  {
    std::vector<double> all(RankCount);
    this->Gather(&value, std::vector<Id>(RankCount, sizeof(value)), Everyone, all.data());
    return *std::min_element(all.begin(), all.end());
  }

  void Gather(const void* own, const std::vector<Id>& sizes, int to, void* all) const override
  {
    EXPECT_LE(std::accumulate(sizes.begin(), sizes.end(), Id{ 0 }), LargestMessage);
    this->Place.Brought[this->Rank] = own;
    pthread_barrier_wait(&this->Place.Barrier);
    auto* next = static_cast<char*>(all);
    for (int rank = 0; rank < RankCount && (to == Everyone || to == this->Rank); ++rank)
    {
      next = std::copy_n(static_cast<const char*>(this->Place.Brought[rank]), sizes[rank], next);
    }
    pthread_barrier_wait(&this->Place.Barrier);
  }

private:
  Meeting& Place;
  int Rank;
};

void OnEachRank(const std::function<void(const Ranks&)>& work)
{
  Meeting meeting{};
  pthread_barrier_init(&meeting.Barrier, nullptr, RankCount);
  std::vector<std::thread> threads(RankCount);
  for (int rank = 0; rank < RankCount; ++rank)
  {
    threads[rank] =
      std::thread([&, rank] { work(Ranks(std::make_shared<ThreadCollective>(meeting, rank))); });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
  pthread_barrier_destroy(&meeting.Barrier);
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

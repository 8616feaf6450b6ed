// Items that travel to other ranks, and answers that come back the same way. Collective.
#pragma once

#include <winnow/Joined.h>
#include <winnow/Ranks.h>

namespace winnow
{

class WINNOW_CORE_EXPORT Route
{
public:
  /// outgoing[r] has the ids of the items for rank r, this one included.
  Route(Ranks ranks, const std::vector<std::vector<Id>>& outgoing);

  /// All those ids in rank order, which is the order of the items to send and of their answers.
  const std::vector<Id>& Items() const { return this->Ids; }

  /// Each takes a packed host array, of one type and width on all ranks. Items arrive in rank
  /// order.
  Array Send(const Array& items) const { return this->Move(items, this->Sent); }
  Array Reply(const Array& answers) const { return this->Move(answers, this->Received); }
  /// With `width` strings in an item, or in an answer.
  using Texts = std::vector<std::string>;
  Texts Send(const Texts& items, int width) const { return this->Move(items, width, this->Sent); }
  Texts Reply(const Texts& answers, int width) const
  {
    return this->Move(answers, width, this->Received);
  }

private:
  Array Move(const Array& items, const std::vector<Id>& counts) const;
  Texts Move(const Texts& items, int width, const std::vector<Id>& counts) const;

  Ranks Over;
  std::vector<Id> Ids;
  std::vector<Id> Sent;
  std::vector<Id> Received;
};

/// Numbers the items of all ranks in one run.
WINNOW_CORE_EXPORT Partition NumberOverRanks(const Ranks& ranks, Id ownCount);

/// A view of a vector's values.
template <typename T>
Array ArrayOf(const std::vector<T>& values)
{
  return Array::Of(values.data(), static_cast<Id>(values.size()));
}

}

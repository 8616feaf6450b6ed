// Collective operations on VTK's controller. Every rank must make the same calls in the same order;
// with one rank they cost nothing.
#pragma once

#include <winnow/Errors.h>
#include <winnow/Types.h>

#include <vtkMultiProcessController.h>

#include <functional>
#include <string>
#include <vector>

namespace vtkwinnow
{

class Ranks
{
public:
  /// The controller may be null.
  explicit Ranks(vtkMultiProcessController* controller);

  int Count() const { return this->Controller ? this->Controller->GetNumberOfProcesses() : 1; }
  int Own() const { return this->Controller ? this->Controller->GetLocalProcessId() : 0; }
  bool IsRoot() const { return this->Own() == 0; }

  /// Runs work that may throw on some ranks only. If it does, this throws on all of them, so none
  /// is left waiting.
  void Together(const std::function<void()>& work) const;

  template <typename T>
  void Sum(std::vector<T>& values) const
  {
    if (this->Controller && !values.empty())
    {
      const std::vector<T> own = values;
      this->Controller->AllReduce(
        own.data(), values.data(), static_cast<vtkIdType>(own.size()), vtkCommunicator::SUM_OP);
    }
  }
  /// Sums one member of each item.
  template <typename Items, typename Item, typename T>
  void SumMember(Items& items, T Item::* member) const
  {
    if (!this->Controller)
    {
      return;
    }
    std::vector<T> values;
    values.reserve(items.size());
    for (const Item& item : items)
    {
      values.push_back(item.*member);
    }
    this->Sum(values);
    auto value = values.begin();
    for (Item& item : items)
    {
      item.*member = *value++;
    }
  }
  winnow::Id Total(winnow::Id value) const;
  double Least(double value) const;

  /// The distinct strings of all ranks, sorted.
  std::vector<std::string> Union(const std::vector<std::string>& own) const;

  /// The items of all ranks, in rank order.
  template <typename T>
  std::vector<T> AllGather(const std::vector<T>& own) const
  {
    return this->Collect(own, Everyone);
  }
  /// Sends outgoing[r] to each rank r, and returns what arrives, in rank order.
  template <typename T>
  std::vector<T> Exchange(const std::vector<std::vector<T>>& outgoing) const
  {
    std::vector<T> arrived;
    for (int rank = 0; rank < this->Count(); ++rank)
    {
      std::vector<T> items = this->Collect(outgoing[rank], rank);
      if (rank == this->Own())
      {
        arrived = std::move(items);
      }
    }
    return arrived;
  }

private:
  static constexpr int Everyone = -1;

  template <typename T>
  std::vector<T> Collect(const std::vector<T>& own, int to) const
  {
    if (!this->Controller)
    {
      return own;
    }
    std::vector<T> all;
    this->CollectBytes(own.data(), own.size() * sizeof(T), to,
      [&all](std::size_t bytes) -> void*
      {
        all.resize(bytes / sizeof(T));
        return all.data();
      });
    return all;
  }
  void CollectBytes(const void* own, std::size_t bytes, int to,
    const std::function<void*(std::size_t)>& makeRoom) const;

  /// Null if there is one rank.
  vtkMultiProcessController* Controller;
};

}

// Collective operations. Every rank must make the same calls in the same order; with one rank they
// cost nothing.
#pragma once

#include <winnow/Array.h>

#include <functional>
#include <string>
#include <utility>

namespace winnow
{

/// All that Ranks asks of MPI, or of whatever stands for it.
class Collective
{
public:
  static constexpr int Everyone = -1;

  virtual ~Collective() = default;
  virtual int Count() const = 0;
  virtual int Own() const = 0;
  /// Replaces each Int64 or Float64 of a packed host array by its sum over the ranks.
  virtual void Sum(const Array& values) const = 0;
  virtual double Least(double value) const = 0;
  /// Puts the sizes[r] bytes of each rank r one after the other, on the rank `to` or on Everyone.
  virtual void Gather(const void* own, const std::vector<Id>& sizes, int to, void* all) const = 0;
  /// Between two ranks alone. Either may wait for the other.
  virtual void Send(const void* bytes, Id size, int to) const = 0;
  virtual void Receive(void* bytes, Id size, int from) const = 0;
};

class WINNOW_CORE_EXPORT Ranks
{
public:
  /// Null for this rank alone.
  explicit Ranks(std::shared_ptr<const Collective> others = nullptr)
    : Others(others && others->Count() > 1 ? std::move(others) : nullptr)
  {
  }

  int Count() const { return this->Others ? this->Others->Count() : 1; }
  int Own() const { return this->Others ? this->Others->Own() : 0; }
  bool IsRoot() const { return this->Own() == 0; }

  /// Runs work that may throw on some ranks only. If it does, this throws on all of them, so none
  /// is left waiting.
  void Together(const std::function<void()>& work) const;

  /// In place, as Collective's.
  void Sum(const Array& values) const;
  void Sum(std::vector<Id>& ids) const { this->Sum(Array::Of(ids.data(), Id(ids.size()))); }
  Id Total(Id value) const;
  double Least(double value) const { return this->Others ? this->Others->Least(value) : value; }

  /// The strings of all ranks, in rank order.
  std::vector<std::string> GatherText(const std::vector<std::string>& own) const;
  /// The distinct ones among those, sorted.
  std::vector<std::string> Union(const std::vector<std::string>& own) const;

  /// The items of all ranks in rank order, on the rank `to`.
  template <typename T>
  std::vector<T> Gather(const std::vector<T>& own, int to = Collective::Everyone) const
  {
    std::vector<T> all = this->Others ? std::vector<T>() : own;
    this->GatherBytes(own.data(), own.size() * sizeof(T), to, RoomIn(all));
    return all;
  }
  /// Sends outgoing[r] to each rank r, and returns what arrives, in rank order.
  template <typename T>
  std::vector<T> Exchange(std::vector<std::vector<T>> outgoing) const
  {
    if (!this->Others)
    {
      return std::move(outgoing.front());
    }
    std::vector<Message> messages;
    messages.reserve(outgoing.size());
    for (const std::vector<T>& items : outgoing)
    {
      messages.push_back({ items.data(), static_cast<Id>(items.size() * sizeof(T)) });
    }
    std::vector<T> arrived;
    this->ExchangeBytes(messages, RoomIn(arrived));
    return arrived;
  }

private:
  struct Message
  {
    const void* Bytes;
    Id Size;
  };
  using MakeRoom = std::function<void*(Id bytes)>;

  template <typename T>
  static MakeRoom RoomIn(std::vector<T>& items)
  {
    return [&items](Id bytes) -> void*
    {
      items.resize(bytes / sizeof(T));
      return items.data();
    };
  }
  void GatherBytes(const void* own, Id bytes, int to, const MakeRoom& makeRoom) const;
  void ExchangeBytes(const std::vector<Message>& outgoing, const MakeRoom& makeRoom) const;

  std::shared_ptr<const Collective> Others;
};

}

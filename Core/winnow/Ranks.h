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

  /// The strings of all ranks in rank order; the distinct ones, sorted.
  std::vector<std::string> GatherText(const std::vector<std::string>& own) const;
  std::vector<std::string> Union(const std::vector<std::string>& own) const;

  /// The items of all ranks in rank order, on the rank `to`.
  template <typename T>
  std::vector<T> Gather(const std::vector<T>& own, int to = Collective::Everyone) const
  {
    std::vector<T> all = this->Others ? std::vector<T>() : own;
    this->GatherBytes(own.data(), own.size() * sizeof(T), to,
      [&all](Id bytes) -> void*
      {
        all.resize(bytes / sizeof(T));
        return all.data();
      });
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
    std::vector<T> arrived;
    for (int rank = 0; rank < this->Count(); ++rank)
    {
      std::vector<T> items = this->Gather(std::exchange(outgoing[rank], {}), rank);
      if (rank == this->Own())
      {
        arrived = std::move(items);
      }
    }
    return arrived;
  }

private:
  void GatherBytes(
    const void* own, Id bytes, int to, const std::function<void*(Id)>& makeRoom) const;

  std::shared_ptr<const Collective> Others;
};

}

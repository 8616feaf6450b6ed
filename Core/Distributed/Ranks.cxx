#include <winnow/Ranks.h>

#include <climits>
#include <exception>
#include <numeric>
#include <set>

namespace winnow
{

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
  if (this->Others && values.Tuples > 0)
  {
    this->Others->Sum(values);
  }
}

Id Ranks::Total(Id value) const
{
  this->Sum(Array::Of(&value, 1));
  return value;
}

std::vector<std::string> Ranks::Union(const std::vector<std::string>& own) const
{
  std::vector<char> text;
  for (const std::string& entry : std::set(own.begin(), own.end()))
  {
    text.insert(text.end(), entry.c_str(), entry.c_str() + entry.size() + 1);
  }
  text = this->Gather(text);
  std::set<std::string> all;
  for (std::size_t next = 0; next < text.size();)
  {
    next += all.emplace(&text[next]).first->size() + 1;
  }
  return { all.begin(), all.end() };
}

void Ranks::GatherBytes(
  const void* own, Id bytes, int to, const std::function<void*(Id)>& makeRoom) const
{
  if (!this->Others)
  {
    return;
  }
  std::vector<Id> sizes(this->Count(), 0);
  sizes[this->Own()] = bytes;
  this->Sum(sizes);
  const Id total = std::accumulate(sizes.begin(), sizes.end(), Id{ 0 });
  if (total > INT_MAX)
  {
    throw InvalidInput("the ranks would have to send one of them " + std::to_string(total) +
      " bytes, over MPI's limit of 2 GiB");
  }
  void* all = nullptr;
  if (total > 0)
  {
    this->Together(
      [&] { all = makeRoom(to == Collective::Everyone || to == this->Own() ? total : 0); });
    this->Others->Gather(own, sizes, to, all);
  }
}

}

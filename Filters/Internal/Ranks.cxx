#include "Ranks.h"

#include <climits>
#include <exception>
#include <numeric>
#include <set>

namespace vtkwinnow
{

Ranks::Ranks(vtkMultiProcessController* controller)
  : Controller(controller && controller->GetNumberOfProcesses() > 1 ? controller : nullptr)
{
}

void Ranks::Together(const std::function<void()>& work) const
{
  if (!this->Controller)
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
  catch (const winnow::Aborted&)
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
  auto length = static_cast<vtkIdType>(cause.size());
  this->Controller->Broadcast(&length, 1, first);
  cause.resize(length);
  this->Controller->Broadcast(cause.data(), length, first);
  if (failure)
  {
    std::rethrow_exception(failure);
  }
  if (cause.empty())
  {
    throw winnow::Aborted();
  }
  throw winnow::Error("on rank " + std::to_string(first) + ": " + cause);
}

winnow::Id Ranks::Total(winnow::Id value) const
{
  std::vector<winnow::Id> values{ value };
  this->Sum(values);
  return values.front();
}

double Ranks::Least(double value) const
{
  double least = value;
  if (this->Controller)
  {
    this->Controller->AllReduce(&value, &least, 1, vtkCommunicator::MIN_OP);
  }
  return least;
}

std::vector<std::string> Ranks::Union(const std::vector<std::string>& own) const
{
  std::vector<char> text;
  for (const std::string& entry : std::set(own.begin(), own.end()))
  {
    text.insert(text.end(), entry.c_str(), entry.c_str() + entry.size() + 1);
  }
  text = this->AllGather(text);
  std::set<std::string> all;
  for (std::size_t next = 0; next < text.size();)
  {
    next += all.emplace(&text[next]).first->size() + 1;
  }
  return { all.begin(), all.end() };
}

void Ranks::CollectBytes(const void* own, std::size_t bytes, int to,
  const std::function<void*(std::size_t)>& makeRoom) const
{
  const auto length = static_cast<vtkIdType>(bytes);
  std::vector<vtkIdType> lengths(this->Count());
  this->Controller->AllGather(&length, lengths.data(), 1);
  std::vector<vtkIdType> offsets(this->Count());
  std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(), vtkIdType{ 0 });
  const vtkIdType total = offsets.back() + lengths.back();
  if (total > INT_MAX)
  {
    throw winnow::InvalidInput("the ranks would have to send one of them " + std::to_string(total) +
      " bytes, over MPI's limit of 2 GiB");
  }
  if (total == 0)
  {
    return;
  }
  void* all = nullptr;
  this->Together([&] { all = makeRoom(to == Everyone || to == this->Own() ? total : 0); });
  const auto* from = static_cast<const char*>(own);
  if (to == Everyone)
  {
    this->Controller->AllGatherV(
      from, static_cast<char*>(all), length, lengths.data(), offsets.data());
  }
  else
  {
    this->Controller->GatherV(
      from, static_cast<char*>(all), length, lengths.data(), offsets.data(), to);
  }
}

}

// Core's collective interface on VTK's controller.
#pragma once

#include <winnow/Ranks.h>

#include <vtkMultiProcessController.h>

#include <numeric>

namespace vtkwinnow
{

class ControllerCollective final : public winnow::Collective
{
public:
  explicit ControllerCollective(vtkMultiProcessController* controller)
    : Controller(controller)
  {
  }

  int Count() const override
  {
    return this->Controller ? this->Controller->GetNumberOfProcesses() : 1;
  }
  int Own() const override { return this->Controller->GetLocalProcessId(); }

  void Sum(const winnow::Array& values) const override
  {
    const auto sum = [this, count = values.Tuples * values.Components](auto* first)
    {
      const std::vector own(first, first + count);
      this->Controller->AllReduce(own.data(), first, count, vtkCommunicator::SUM_OP);
    };
    if (winnow::IsFloatingPoint(values.Type))
    {
      sum(values.Data<double>());
    }
    else
    {
      sum(values.Data<winnow::Id>());
    }
  }

  double Least(double value) const override
  {
    double least = value;
    this->Controller->AllReduce(&value, &least, 1, vtkCommunicator::MIN_OP);
    return least;
  }

  void Gather(
    const void* own, const std::vector<winnow::Id>& sizes, int to, void* all) const override
  {
    std::vector<vtkIdType> lengths(sizes.begin(), sizes.end());
    std::vector<vtkIdType> offsets(sizes.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(), vtkIdType{ 0 });
    const auto* from = static_cast<const char*>(own);
    auto* into = static_cast<char*>(all);
    const vtkIdType length = lengths[this->Own()];
    if (to == Everyone)
    {
      this->Controller->AllGatherV(from, into, length, lengths.data(), offsets.data());
    }
    else
    {
      this->Controller->GatherV(from, into, length, lengths.data(), offsets.data(), to);
    }
  }

  void Send(const void* bytes, winnow::Id size, int to) const override
  {
    this->Controller->Send(static_cast<const char*>(bytes), size, to, Tag);
  }
  void Receive(void* bytes, winnow::Id size, int from) const override
  {
    this->Controller->Receive(static_cast<char*>(bytes), size, from, Tag);
  }

private:
  /// Any that the application does not use; MPI promises those up to 32767.
  static constexpr int Tag = 31173;

  vtkMultiProcessController* Controller;
};

}

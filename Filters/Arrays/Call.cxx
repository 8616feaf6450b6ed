#include "Call.h"

#include <winnow/Cache.h>
#include <winnow/HostParallel.h>
#include <winnow/Transfer.h>

using winnow::Array, winnow::Id, winnow::Location, winnow::Tensor;

namespace vtkwinnow
{

void ArrayCall::Do(winnow::Workload workload, const std::function<void(winnow::Context&)>& work)
{
  winnow::DriverOptions options{ this->Backend };
  if (this->Where != Location::Host)
  {
    options.Where = this->Where == Location::Gpu ? winnow::Backend::CUDA : winnow::Backend::CPU;
  }
  if (this->Backend && this->Backend != options.Where)
  {
    throw winnow::InvalidInput("backend: arrays on the GPU are never copied to the host");
  }
  const auto attempt = [&](winnow::Context& context)
  {
    this->Results.clear();
    work(context);
    context.Synchronize();
  };
  winnow::WithThreadLimit([&] { winnow::Driver(options, workload).Do(attempt); });
}

Array ArrayCall::Read(const Tensor& tensor, int components)
{
  return this->Inputs.emplace_back(Flatten(tensor, components));
}

Array ArrayCall::ReadBeside(
  std::size_t place, const Tensor& first, const char* name, int components)
{
  const std::optional<Tensor>& tensor = this->Arrays.at(place);
  if (!tensor)
  {
    return {};
  }
  std::vector<Id> shape = first.Shape;
  std::vector<int> axes = first.AxesInMemoryOrder();
  if (components > 0)
  {
    shape.push_back(components);
    axes.push_back(static_cast<int>(axes.size()));
  }
  if (tensor->Shape != shape)
  {
    throw winnow::InvalidInput(std::string(name) + " has the shape " + DescribeShape(*tensor) +
      ", which does not go with " + DescribeShape(first));
  }
  return this->Read(tensor->Transposed(axes), std::max(components, 1));
}

void ArrayCall::Give(winnow::Context& context, Array array, std::vector<Id> shape)
{
  array = this->Where == Location::Host ? Download(context, array) : Upload(context, array);
  if (!array.IsPacked())
  {
    const auto all = winnow::GatherMap::Identity(array.Tuples);
    array = array.Where == Location::Host ? GatherOnHost(array, all) : Gather(context, array, all);
  }
  if (shape.empty())
  {
    shape = { array.Tuples, array.Components };
    shape.resize(array.Components > 1 ? 2 : 1);
  }
  std::vector<Id> strides(shape.size(), 1);
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis)
  {
    strides[axis - 1] = strides[axis] * std::max<Id>(shape[axis], 1);
  }
  this->Results.emplace_back(Tensor{ array.Type, Tensor::Coding::Plain, array.Where, array.First,
    std::move(shape), std::move(strides), array.Owner });
}

Array ForOneRun(Array array)
{
  if (array && array.Where == Location::Host)
  {
    array.Entry = std::make_shared<winnow::CacheEntry>(winnow::CacheEntry::OneRun);
  }
  return array;
}

std::string DescribeShape(const Tensor& tensor)
{
  std::string text;
  for (const Id size : tensor.Shape)
  {
    text += (text.empty() ? "" : ", ") + std::to_string(size);
  }
  return "(" + text + (tensor.Shape.size() == 1 ? ",)" : ")");
}

}

#include <winnow/Tensor.h>

#include <algorithm>
#include <numeric>
#include <optional>

namespace winnow
{
namespace
{

/// The stride from tuple to tuple, if there is just one and each tuple is packed.
std::optional<Id> TupleStrideOf(const Tensor& tensor, int components)
{
  Id stride = components;
  Id before = 1;
  for (std::size_t axis = tensor.Shape.size(); axis-- > 0; before *= tensor.Shape[axis])
  {
    if (tensor.Shape[axis] == 1)
    {
      continue;
    }
    if (before == components)
    {
      stride = tensor.Strides[axis];
    }
    if (tensor.Strides[axis] != (before < components ? before : before / components * stride))
    {
      return std::nullopt;
    }
  }
  return stride >= components ? std::optional(stride) : std::nullopt;
}

}

Id Tensor::Count() const
{
  return std::accumulate(this->Shape.begin(), this->Shape.end(), Id{ 1 }, std::multiplies<>());
}

std::vector<int> Tensor::AxesInMemoryOrder() const
{
  std::vector<int> axes(this->Shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(),
    [this](int a, int b) { return std::abs(this->Strides[a]) > std::abs(this->Strides[b]); });
  return axes;
}

Tensor Tensor::Transposed(const std::vector<int>& axes) const
{
  Tensor turned = *this;
  for (std::size_t place = 0; place < axes.size(); ++place)
  {
    turned.Shape[place] = this->Shape[axes[place]];
    turned.Strides[place] = this->Strides[axes[place]];
  }
  return turned;
}

Array Flatten(const Tensor& tensor, int components)
{
  const Id tuples = tensor.Count() / components;
  const bool readable = tensor.Stored <= Tensor::Coding::Boolean &&
    reinterpret_cast<std::uintptr_t>(tensor.First) % SizeOf(tensor.Type) == 0;
  if (const auto stride = readable && tuples > 0 ? TupleStrideOf(tensor, components) : std::nullopt)
  {
    return { tensor.Type, tuples, components, *stride, tensor.First, {}, tensor.Where, tensor.Owner,
      {} };
  }
  // The context's end waits for the copy. Its memory is freed on this context's stream, so a reader
  // must wait for its own work before it lets go.
  Context context(tensor.Where);
  Array packed = PackTensor(context, tensor);
  context.Synchronize();
  packed.Tuples = tuples;
  packed.Stride = packed.Components = components;
  return packed;
}

}

// The same tuples in each layout that an Array can describe.
#pragma once

#include "ArrayHarness.h"

namespace winnow::test
{

/// Packed; with gaps between the tuples; a column a component; and such columns with gaps.
template <typename T>
std::vector<Array> InEachLayout(const std::vector<T>& values, int components)
{
  const Id tuples = static_cast<Id>(values.size()) / components;
  const auto spread = [&](Id stride, Id componentStep)
  {
    std::vector<T> storage(tuples * stride + components * componentStep, T{ 77 });
    for (Id index = 0; index < tuples * components; ++index)
    {
      storage[index / components * stride + index % components * componentStep] = values[index];
    }
    Array array = ToHostArray(std::move(storage));
    array.Tuples = tuples;
    array.Components = components;
    array.Stride = stride;
    return array;
  };
  const auto inColumns = [&](Id stride)
  {
    const Id step = tuples * stride + 5;
    Array array = spread(stride, step);
    array.Columns = std::make_shared<std::vector<const void*>>(Tabulate(
      components, [&](Id column) -> const void* { return array.Data<T>() + column * step; }));
    return array;
  };
  return { ToHostArray(values, components), spread(components + 2, 1), inColumns(1), inColumns(2) };
}

}

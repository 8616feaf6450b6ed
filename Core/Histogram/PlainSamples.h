// The fast path of the histogram's passes.
#pragma once

#include <winnow/ArrayPortal.h>

WINNOW_NAMESPACE_BEGIN

/// The common case, with no branch on type or ghosts, which the CPU can vectorise.
template <typename T>
struct PlainSamples
{
  ReadPortal<T> Values;
  WINNOW_HD double Get(Id tuple) const { return static_cast<double>(this->Values.Get(tuple)); }
};

template <typename Call>
auto WithFastestPortal(const SamplePortal& samples, Id count, const Call& call)
{
  const ArrayPortal& values = samples.Values;
  const auto plain = [&](auto zero)
  {
    using T = decltype(zero);
    return call(PlainSamples<T>{ { static_cast<const T*>(values.First), count } });
  };
  if (samples.Magnitude || samples.Ghosts.Exists() || values.Stride != 1)
  {
    return call(samples);
  }
  // The GPU waits for the link whatever the type, so it is spared most of the kernels.
  if constexpr (CompiledBackend == Backend::CPU)
  {
    return Dispatch(values.Type, plain);
  }
  else
  {
    return values.Type == ValueType::Float32 ? plain(float{}) : call(samples);
  }
}

WINNOW_NAMESPACE_END

// For tests that are compiled once for each backend.
#pragma once

#include <winnow/Buffer.h>

#include "Harness.h"

#include <thrust/pair.h>

#define PRIMITIVE_TEST(suite, name)                                                                \
  TEST_ON(CompiledBackend == Backend::CUDA ? RunsOn::Cuda : RunsOn::Cpu, suite, name)

WINNOW_NAMESPACE_BEGIN
// The backend's namespace keeps the two compilations of these templates apart.
namespace primitive_test
{

using namespace test;

using Pair = thrust::pair<int, int>;

struct Greater
{
  WINNOW_HD bool operator()(int a, int b) const { return a > b; }
};

inline std::vector<Pair> RandomPairs(Id count)
{
  Random random(count);
  return Tabulate(count, [&](Id) { return Pair{ random.Below(1000), random.Below(1000) }; });
}

template <typename T>
testing::AssertionResult Holds(
  Context& context, const Buffer<T>& buffer, const std::vector<T>& expected)
{
  return Same(buffer.ToHost(context), expected);
}

}
WINNOW_NAMESPACE_END

// Registers a test once for each backend, and holds the inputs and checks that tests share.
// Bodies are free functions, since nvcc allows no device lambda in GoogleTest's private TestBody.
#pragma once

#include <winnow/Context.h>
#include <winnow/Runtime.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace winnow::test
{

constexpr Id MiB = Id{ 1 } << 20;

enum class RunsOn
{
  Cpu,
  Cuda,
  Both,
  /// Backends with memory of their own: CUDA, and the CPU under WINNOW_STAGE_ON_CPU=1.
  SeparateMemory
};

bool IsSetToOne(const char* variable);

/// Adds CPU_<suite>.<name> and CUDA_<suite>.<name>.
bool Register(RunsOn where, const char* suite, const char* name, const char* file, int line,
  void (*body)(Context&));

#define TEST_ON(where, suite, name)                                                                \
  void suite##name(Context& context);                                                              \
  const bool suite##name##Registered =                                                             \
    Register(where, #suite, #name, __FILE__, __LINE__, suite##name);                               \
  void suite##name([[maybe_unused]] Context& context)

/// Enough items for every parallel CPU path, and for many GPU blocks.
constexpr Id Large = 300007;

/// 0, 1, the edges of warps, words, blocks and CPU tasks, and Large.
const std::vector<Id>& Sizes();

/// Seeded, and the same on every standard library.
class Random
{
public:
  explicit Random(Word seed)
    : State(seed)
  {
  }

  /// SplitMix64.
  Word Bits()
  {
    Word bits = this->State += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  int Below(Id limit) { return static_cast<int>(this->Bits() % static_cast<Word>(limit)); }
  double Fraction() { return static_cast<double>(this->Bits() >> 11) * 0x1p-53; }

private:
  Word State;
};

/// make(0), make(1), ...
template <typename Make>
auto Tabulate(Id count, Make make)
{
  std::vector<decltype(make(Id{}))> values(count);
  for (Id index = 0; index < count; ++index)
  {
    values[index] = make(index);
  }
  return values;
}

/// Numbers from 0 to limit - 1.
std::vector<int> RandomInts(Id count, int limit, Word seed = 1);
/// Runs of equal values, at most `longest` long. A value comes back in later runs.
std::vector<int> RandomRuns(Id count, int longest);
std::vector<int> Indices(Id count);

/// `mismatch` is where two lists first differ, which is their end if they do not.
testing::AssertionResult DescribeMismatch(Id mismatch, Id actualSize, Id expectedSize);

/// Compares two host lists.
template <typename Actual, typename Expected>
testing::AssertionResult Same(const Actual& actual, const Expected& expected)
{
  const auto at = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
  return DescribeMismatch(
    at.first - actual.begin(), static_cast<Id>(actual.size()), static_cast<Id>(expected.size()));
}

bool Contains(const std::string& text, const std::string& part);

/// The message of the exception, of this type, that `call` throws.
template <typename Exception>
std::string MessageOf(const std::function<void()>& call)
{
  try
  {
    call();
  }
  catch (const Exception& error)
  {
    return error.what();
  }
  return "nothing was thrown";
}

/// After one call, further ones take nothing from the system and leave nothing in use.
void ExpectRepeatsAllocateNothing(Context& context, const std::function<void()>& call);

/// Refuses each allocation of `checkedRun` in turn. It must throw OutOfMemory or pass its checks,
/// and leak nothing.
void ExpectSurvivesEachRefusal(Context& context, const std::function<void()>& checkedRun);

/// `checkedRun` must pass its checks within a quarter of the device memory that it takes uncapped.
void ExpectStreams(const std::function<void()>& checkedRun);

/// Runs `checks` in a fresh process, where Winnow has read no variable and started nothing.
void ExpectInOwnProcess(const std::function<void()>& checks);

}

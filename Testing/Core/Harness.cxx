#include "Harness.h"

#include <atomic>
#include <cstdlib>
#include <iostream>

namespace winnow::test
{
namespace
{

class BackendTest : public testing::Test
{
public:
  BackendTest(Backend backend, void (*body)(Context&))
    : Where(backend)
    , Body(body)
  {
  }

private:
  void TestBody() override
  {
    if (this->Where == Backend::CUDA && !WhyNoCuda().empty())
    {
      ASSERT_FALSE(IsSetToOne("WINNOW_REQUIRE_GPU")) << WhyNoCuda();
      GTEST_SKIP() << WhyNoCuda();
    }
    Context context(this->Where);
    this->Body(context);
    context.Synchronize();
  }

  void TearDown() override
  {
    SetAllocationGate(nullptr);
    SetDeviceCacheBudget(-1);
    SetDeviceMemoryLimit(0);
    SetThreadCount(0);
  }

  Backend Where;
  void (*Body)(Context&);
};

void ExpectSameMemoryInUse(const Counters& before)
{
  EXPECT_EQ(GetCounters().DeviceBytesInUse, before.DeviceBytesInUse);
  EXPECT_EQ(GetCounters().HostBytesInUse, before.HostBytesInUse);
}

[[noreturn]] void RunAndExit(const std::function<void()>& checks)
{
  checks();
  // GoogleTest prints nothing in a child, and shows what the child wrote to stderr.
  const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part)
  {
    std::cerr << result.GetTestPartResult(part);
  }
  std::exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

}

bool IsSetToOne(const char* variable)
{
  const char* text = std::getenv(variable);
  return text && std::string(text) == "1";
}

bool Register(RunsOn where, const char* suite, const char* name, const char* file, int line,
  void (*body)(Context&))
{
  const auto add = [&](Backend backend, const std::string& prefix)
  {
    testing::RegisterTest((prefix + suite).c_str(), name, nullptr, nullptr, file, line,
      [=] { return new BackendTest(backend, body); });
  };
  if (where == RunsOn::SeparateMemory ? IsSetToOne("WINNOW_STAGE_ON_CPU") : where != RunsOn::Cuda)
  {
    add(Backend::CPU, "CPU_");
  }
  if (where != RunsOn::Cpu)
  {
    add(Backend::CUDA, "CUDA_");
  }
  return true;
}

const std::vector<Id>& Sizes()
{
  static const std::vector<Id> sizes{ 0, 1, 2, 31, 32, 33, 63, 64, 65, 255, 256, 257, 1023, 1024,
    1025, 2047, 2048, 2049, 4095, 4096, 4097, 16383, 16384, 16385, 65536, 65537, Large };
  return sizes;
}

std::vector<int> RandomInts(Id count, int limit, Word seed)
{
  Random random(seed * 1000003 + count);
  return Tabulate(count, [&](Id) { return random.Below(limit); });
}

std::vector<int> RandomRuns(Id count, int longest)
{
  Random random(count + longest);
  std::vector<int> values;
  for (int value = 0; static_cast<Id>(values.size()) < count; value += 1 + random.Below(6))
  {
    values.insert(values.end(), 1 + random.Below(longest), value % 7);
  }
  values.resize(count);
  return values;
}

std::vector<int> Indices(Id count)
{
  return Tabulate(count, [](Id index) { return static_cast<int>(index); });
}

testing::AssertionResult DescribeMismatch(Id mismatch, Id actualSize, Id expectedSize)
{
  if (actualSize == expectedSize && mismatch == actualSize)
  {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "there are " << actualSize << " values for " << expectedSize
                                     << " expected, and the first difference is at " << mismatch;
}

bool Contains(const std::string& text, const std::string& part)
{
  return text.find(part) != std::string::npos;
}

void ExpectRepeatsAllocateNothing(Context& context, const std::function<void()>& call)
{
  call();
  context.Synchronize();
  const Counters before = GetCounters();
  for (int repeat = 0; repeat < 4; ++repeat)
  {
    call();
    context.Synchronize();
  }
  EXPECT_EQ(GetCounters().HostPoolMisses, before.HostPoolMisses);
  EXPECT_EQ(GetCounters().DevicePoolBytes, before.DevicePoolBytes);
  ExpectSameMemoryInUse(before);
}

void ExpectSurvivesEachRefusal(Context& context, const std::function<void()>& checkedRun)
{
  const Counters before = GetCounters();
  int refusals = 0;
  // The last round refuses nothing, and so shows that the context still works.
  for (bool refused = true; refused && !testing::Test::HasFailure(); refusals += refused ? 1 : 0)
  {
    SCOPED_TRACE("refusing allocation " + std::to_string(refusals));
    std::atomic<int> allowed{ refusals };
    SetAllocationGate(
      [&allowed](MemorySpace /*space*/, std::size_t /*bytes*/)
      {
        if (allowed-- == 0)
        {
          throw OutOfMemory("refused by the test");
        }
      });
    try
    {
      checkedRun();
    }
    catch (const OutOfMemory& error)
    {
      EXPECT_LT(allowed.load(), 0) << error.what();
    }
    SetAllocationGate(nullptr);
    refused = allowed < 0;
    context.Synchronize();
    ExpectSameMemoryInUse(before);
  }
  EXPECT_GT(refusals, 0);
}

void ExpectStreams(const std::function<void()>& checkedRun)
{
  ResetPeakDeviceBytes();
  checkedRun();
  const Id limit = GetCounters().PeakDeviceBytes / 4;
  ASSERT_GT(limit, 0);
  SetDeviceMemoryLimit(limit);
  ResetPeakDeviceBytes();
  checkedRun();
  EXPECT_LE(GetCounters().PeakDeviceBytes, limit);
  SetDeviceMemoryLimit(0);
}

void ExpectInOwnProcess(const std::function<void()>& checks)
{
  // This style starts the program again; a plain fork would inherit CUDA and TBB half alive.
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(RunAndExit(checks), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

}

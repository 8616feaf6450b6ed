// The filters when allocations fail, on several threads, over many updates, and at exit.
#include <vtkWinnowConnectivity.h>
#include <vtkWinnowGroupStatistics.h>
#include <vtkWinnowHistogram.h>
#include <vtkWinnowMergePoints.h>
#include <vtkWinnowSurface.h>
#include <vtkWinnowThreshold.h>
#include <vtkWinnowThresholdPoints.h>

#include <winnow/Context.h>
#include <winnow/Errors.h>
#include <winnow/Runtime.h>

#include <vtkCellArray.h>
#include <vtkCommand.h>
#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkGarbageCollector.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTable.h>
#include <vtkTrivialProducer.h>
#include <vtkUnstructuredGrid.h>

#include <gtest/gtest.h>

#include <malloc.h>
#include <sys/wait.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <random>
#include <thread>

namespace
{

using Filter = vtkSmartPointer<vtkWinnowFilter>;

void AddValues(vtkDataSet* data)
{
  std::mt19937 random(7); // NOLINT(cert-msc51-cpp): the same data every time
  for (const char* name : { "value", "label" })
  {
    const vtkNew<vtkDoubleArray> array;
    array->SetName(name);
    array->SetNumberOfValues(data->GetNumberOfPoints());
    std::generate_n(array->GetPointer(0), data->GetNumberOfPoints(),
      [&] { return static_cast<double>(random() % 100); });
    data->GetPointData()->AddArray(array);
  }
  data->GetPointData()->SetActiveScalars("value");
}

vtkSmartPointer<vtkDataSet> Image(int side)
{
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(side, side, side);
  AddValues(image);
  return image;
}

/// Polygons with points of their own, along a line. A tolerance of 1 makes one long chain of it.
vtkSmartPointer<vtkDataSet> Soup(int side)
{
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> polygons;
  for (int cell = 0; cell < side * side * side / 3; ++cell)
  {
    polygons->InsertNextCell(3 + cell % 2);
    for (int corner = 0; corner < 3 + cell % 2; ++corner)
    {
      polygons->InsertCellPoint(points->InsertNextPoint(cell + corner, 0, 0));
    }
  }
  auto soup = vtkSmartPointer<vtkPolyData>::New();
  soup->SetPoints(points);
  soup->SetPolys(polygons);
  AddValues(soup);
  return soup;
}

/// One filter for each path that allocates.
std::vector<Filter> MakeFilters(vtkDataSet* image, vtkDataSet* soup, int backend)
{
  std::vector<Filter> filters;
  const auto add = [&](vtkWinnowFilter* filter, vtkDataSet* input)
  {
    filter->SetInputData(input);
    filter->SetBackend(backend);
    filters.emplace_back(filter);
  };
  for (vtkDataSet* input : { image, soup })
  {
    const vtkNew<vtkWinnowThreshold> threshold;
    threshold->ThresholdBetween(5, 95);
    threshold->PassOriginalIdsOn();
    add(threshold, input);
  }
  const vtkNew<vtkWinnowThresholdPoints> points;
  points->SetThresholdFunction(vtkWinnowThreshold::THRESHOLD_IN_LIST);
  points->AddValue(3);
  add(points, image);
  for (const double tolerance : { 0, 1 })
  {
    const vtkNew<vtkWinnowMergePoints> merge;
    merge->ToleranceIsAbsoluteOn();
    merge->SetAbsoluteTolerance(tolerance);
    merge->AveragePointDataOn();
    merge->ProduceMergeMapOn();
    add(merge, soup);
  }
  const vtkNew<vtkWinnowHistogram> histogram;
  histogram->CalculateAveragesOn();
  add(histogram, image);
  const vtkNew<vtkWinnowGroupStatistics> statistics;
  statistics->SetInputArrayToProcess(1, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "label");
  add(statistics, image);
  return filters;
}

/// The name and the values of each array that has any.
using Numbers = std::vector<std::pair<std::string, std::vector<double>>>;

Numbers Contents(vtkDataObject* data)
{
  std::vector<vtkDataArray*> arrays;
  for (const int type : { vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::ROW })
  {
    for (int index = 0;
      data->GetAttributes(type) && index < data->GetAttributes(type)->GetNumberOfArrays(); ++index)
    {
      arrays.push_back(data->GetAttributes(type)->GetArray(index));
    }
  }
  auto* poly = vtkPolyData::SafeDownCast(data);
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  if (vtkCellArray* cells = poly ? poly->GetLines() : (grid ? grid->GetCells() : nullptr))
  {
    arrays.push_back(cells->GetConnectivityArray());
  }
  if (auto* pointSet = vtkPointSet::SafeDownCast(data); pointSet && pointSet->GetPoints())
  {
    arrays.push_back(pointSet->GetPoints()->GetData());
  }
  Numbers numbers;
  for (vtkDataArray* array : arrays)
  {
    std::vector<double> values;
    values.reserve(array->GetNumberOfTuples());
    for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple)
    {
      values.push_back(array->GetComponent(tuple, 0));
    }
    if (!values.empty())
    {
      numbers.emplace_back(array->GetName() ? array->GetName() : "", std::move(values));
    }
  }
  return numbers;
}

/// For runs that add in different orders. The inputs are small integers, so their sums are exact.
/// Only a deviation sums fractions, the squared distances from a mean, and may differ by rounding.
bool Agree(const Numbers& ours, const Numbers& theirs)
{
  return std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
    [](const auto& own, const auto& other)
    {
      const double slack = own.first == "stddev" ? 1e-14 : 0;
      return own.first == other.first &&
        std::equal(own.second.begin(), own.second.end(), other.second.begin(), other.second.end(),
          [slack](double a, double b) { return std::abs(a - b) <= slack * std::abs(b); });
    });
}

Numbers Rerun(vtkWinnowFilter* filter)
{
  filter->Modified();
  filter->Update();
  return Contents(filter->GetOutputDataObject(0));
}

class Messages : public vtkCommand
{
public:
  static Messages* New() { return new Messages; }
  void Execute(vtkObject* /*caller*/, unsigned long event, void* text) override
  {
    (event == ErrorEvent ? this->Errors : this->Warnings)
      .emplace_back(static_cast<const char*>(text));
  }
  void Watch(vtkObject* filter)
  {
    filter->AddObserver(ErrorEvent, this);
    filter->AddObserver(WarningEvent, this);
  }
  std::vector<std::string> Errors;
  std::vector<std::string> Warnings;
};

/// Refuses the allocation with this number, for as long as it lives.
class Refusal
{
public:
  explicit Refusal(int number, bool deviceOnly = false)
  {
    winnow::SetAllocationGate(
      [this, number, deviceOnly](winnow::MemorySpace space, std::size_t /*bytes*/)
      {
        if ((!deviceOnly || space == winnow::MemorySpace::Device) && this->Seen++ == number)
        {
          this->Struck = true;
          throw winnow::OutOfMemory("refused by the test");
        }
      });
  }
  ~Refusal() { winnow::SetAllocationGate(nullptr); }
  Refusal(const Refusal&) = delete;
  Refusal& operator=(const Refusal&) = delete;

  std::atomic<int> Seen{ 0 };
  std::atomic<bool> Struck{ false };
};

std::size_t HeapBytes()
{
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd + winnow::GetCounters().HostBytesInUse;
}

class Faults : public testing::TestWithParam<int>
{
protected:
  void SetUp() override
  {
    if (GetParam() == vtkWinnowFilter::CUDA && !winnow::WhyNoCuda().empty())
    {
      const char* required = std::getenv("WINNOW_REQUIRE_GPU");
      ASSERT_STRNE(required, "1") << winnow::WhyNoCuda();
      GTEST_SKIP() << winnow::WhyNoCuda();
    }
  }
};

TEST_P(Faults, EachAllocationFailsInTurn)
{
  for (const Filter& filter : MakeFilters(Image(12), Soup(12), GetParam()))
  {
    SCOPED_TRACE(filter->GetClassName());
    const Numbers expected = Rerun(filter);
    const vtkNew<Messages> messages;
    messages->Watch(filter);
    int number = 0;
    for (bool struck = true; struck; ++number)
    {
      messages->Errors.clear();
      Numbers partial;
      {
        const Refusal refusal(number);
        partial = Rerun(filter);
        struck = refusal.Struck;
      }
      ASSERT_EQ(messages->Errors.size(), struck ? 1 : 0) << number;
      ASSERT_EQ(partial.empty(), struck) << number;
      ASSERT_EQ(winnow::GetCounters().DeviceBytesInUse, 0) << number;
      // With no Modified(): the filter must know that it has no result.
      filter->Update();
      ASSERT_EQ(Contents(filter->GetOutputDataObject(0)), expected) << number;
    }
    EXPECT_GT(number, 5);
  }
}

TEST_P(Faults, FailuresLeakNoHostMemory)
{
  for (const Filter& filter : MakeFilters(Image(12), Soup(12), GetParam()))
  {
    const vtkNew<Messages> messages;
    messages->Watch(filter);
    const auto failEach = [&]
    {
      for (int number = 0; number == 0 || !messages->Errors.empty(); ++number)
      {
        messages->Errors.clear();
        const Refusal refusal(number);
        Rerun(filter);
      }
    };
    failEach();
    const std::size_t before = HeapBytes();
    failEach();
    failEach();
    EXPECT_LT(HeapBytes(), before + 32768) << filter->GetClassName();
  }
}

/// Refuses each device allocation in turn, of a filter for which Auto chooses `backend`.
void ExpectFallsBack(vtkWinnowFilter* filter, int backend)
{
  SCOPED_TRACE(filter->GetClassName());
  const Numbers expected = Rerun(filter);
  ASSERT_FALSE(expected.empty());
  for (int number = 0;; ++number)
  {
    SCOPED_TRACE(number);
    const vtkNew<Messages> messages;
    messages->Watch(filter);
    const Refusal refusal(number, true);
    ASSERT_PRED2(Agree, Rerun(filter), expected);
    ASSERT_TRUE(messages->Errors.empty());
    if (!refusal.Struck)
    {
      EXPECT_GT(number, 0);
      EXPECT_TRUE(messages->Warnings.empty());
      EXPECT_EQ(filter->GetExecutedBackend(), backend);
      return;
    }
    ASSERT_EQ(messages->Warnings.size(), 1);
    ASSERT_NE(messages->Warnings[0].find("refused by the test"), std::string::npos);
    ASSERT_EQ(filter->GetExecutedBackend(), vtkWinnowFilter::CPU);
    if (backend == vtkWinnowFilter::CPU)
    {
      // The backend's name stays the same, so this is what shows that the run left the device.
      ASSERT_EQ(refusal.Seen, number + 1);
    }
  }
}

TEST_P(Faults, AutoMovesToTheCpuWithOneWarning)
{
  if (GetParam() == vtkWinnowFilter::CUDA)
  {
    const vtkNew<vtkWinnowMergePoints> merge;
    merge->SetBackendToAuto();
    merge->SetInputData(Soup(128));
    ExpectFallsBack(merge, vtkWinnowFilter::CUDA);
    return;
  }
  if (winnow::Context(winnow::Backend::CPU).SharesHostMemory())
  {
    GTEST_SKIP() << "the CPU has device memory to give up only under WINNOW_STAGE_ON_CPU=1";
  }
  // These are too small for Auto to choose a GPU.
  for (const Filter& filter : MakeFilters(Image(12), Soup(12), vtkWinnowFilter::AUTO))
  {
    ExpectFallsBack(filter, vtkWinnowFilter::CPU);
  }
}

TEST_P(Faults, FiltersOnSeveralThreadsShareAnInput)
{
  const auto image = Image(48);
  const auto soup = Soup(48);
  std::vector<Numbers> expected;
  for (const Filter& filter : MakeFilters(image, soup, vtkWinnowFilter::CPU))
  {
    expected.push_back(Rerun(filter));
  }
  // VTK's pipeline writes to its input's information, so each thread has a shallow copy.
  const auto shallow = [](vtkDataSet* data)
  {
    auto copy = vtk::TakeSmartPointer(data->NewInstance());
    copy->ShallowCopy(data);
    return copy;
  };
  std::atomic<int> wrong{ 0 };
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread)
  {
    threads.emplace_back(
      [&, filters = MakeFilters(shallow(image), shallow(soup), GetParam())]
      {
        for (std::size_t turn = 0; turn < 3 * filters.size(); ++turn)
        {
          const std::size_t index = turn % filters.size();
          filters[index]->KeepOnDeviceOn();
          wrong += Agree(Rerun(filters[index]), expected[index]) ? 0 : 1;
        }
      });
  }
  for (std::thread& thread : threads)
  {
    thread.join();
  }
  EXPECT_EQ(wrong, 0);
}

TEST_P(Faults, ACallersCancelledGroupChangesNoResult)
{
  const auto image = Image(44);
  std::vector<Filter> filters = MakeFilters(image, Soup(30), GetParam());
  for (const Filter& filter :
    { Filter::Take(vtkWinnowSurface::New()), Filter::Take(vtkWinnowConnectivity::New()) })
  {
    filter->SetInputConnection(filters.front()->GetOutputPort());
    filter->SetBackend(GetParam());
    filters.push_back(filter);
  }
  for (const Filter& filter : filters)
  {
    // This run is first, so that the pool holds no right answer.
    winnow::ReleaseMemory();
    Numbers cancelled;
    tbb::task_group group;
    group.run_and_wait(
      [&]
      {
        group.cancel();
        cancelled = Rerun(filter);
      });
    EXPECT_FALSE(cancelled.empty()) << filter->GetClassName();
    EXPECT_TRUE(cancelled == Rerun(filter)) << filter->GetClassName();
  }
}

TEST_P(Faults, AChildThatIsForkedInMidRunWorks)
{
  const auto runAll = [](int side, int backend)
  {
    std::vector<Numbers> results;
    for (const Filter& filter : MakeFilters(Image(side), Soup(side), backend))
    {
      filter->KeepOnDeviceOn();
      results.push_back(Rerun(filter));
    }
    return results;
  };
  const auto expected = runAll(8, GetParam());
  std::atomic<bool> done{ false };
  std::thread other(
    [&]
    {
      for (int round = 0; !done; ++round)
      {
        runAll(round % 8 == 7 ? 24 : 3, GetParam());
      }
    });
  constexpr int stuckInVtk = 2;
  int worked = 0;
  for (int round = 0; round < 80 && worked < 40 && !HasFailure(); ++round)
  {
    const pid_t child = fork();
    if (child == 0)
    {
      // A child can inherit the lock of VTK's garbage collector, which is out of Winnow's reach.
      std::signal(SIGALRM, [](int) { _exit(stuckInVtk); });
      alarm(2);
      vtkGarbageCollector::Collect(vtkNew<vtkTrivialProducer>());
      std::signal(SIGALRM, SIG_DFL);
      alarm(60);
      _exit(runAll(8, vtkWinnowFilter::AUTO) == expected ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != stuckInVtk)
    {
      EXPECT_EQ(status, 0) << round;
      ++worked;
    }
  }
  EXPECT_EQ(worked, 40);
  done = true;
  other.join();
}

TEST_P(Faults, AThousandUpdatesLeaveMemoryFlat)
{
  const vtkNew<vtkWinnowMergePoints> merge;
  const vtkNew<vtkWinnowThreshold> threshold;
  const vtkNew<vtkWinnowHistogram> histogram;
  const auto soup = Soup(24);
  merge->SetInputData(soup);
  threshold->SetInputConnection(merge->GetOutputPort());
  histogram->SetInputConnection(threshold->GetOutputPort());
  for (vtkWinnowFilter* filter :
    std::initializer_list<vtkWinnowFilter*>{ merge, threshold, histogram })
  {
    filter->SetBackend(GetParam());
    filter->KeepOnDeviceOn();
  }
  const auto update = [&](int times)
  {
    for (int time = 0; time < times; ++time)
    {
      if (time % 2 == 0)
      {
        soup->Modified();
      }
      threshold->SetLowerThreshold(1 + time % 20);
      histogram->Update();
    }
  };
  update(100);
  const winnow::Counters before = winnow::GetCounters();
  const std::size_t heap = HeapBytes();
  update(1000);
  EXPECT_EQ(histogram->GetOutput()->GetNumberOfRows(), 10);
  EXPECT_EQ(winnow::GetCounters().DeviceBytesInUse, before.DeviceBytesInUse);
  EXPECT_EQ(winnow::GetCounters().DevicePoolBytes, before.DevicePoolBytes);
  EXPECT_LT(HeapBytes(), heap + 65536);
}

TEST_P(Faults, OutputsOutliveTheirFilterAndCanGrow)
{
  std::vector<Filter> filters = MakeFilters(Image(64), Soup(4), GetParam());
  const Numbers expected = Rerun(filters.front());
  const vtkSmartPointer<vtkUnstructuredGrid> output =
    vtkUnstructuredGrid::SafeDownCast(filters.front()->GetOutputDataObject(0));
  filters.clear();
  winnow::ReleaseMemory();
  ASSERT_EQ(Contents(output), expected);

  const vtkIdType cells = output->GetNumberOfCells();
  const vtkIdType point = output->GetPoints()->InsertNextPoint(1, 2, 3);
  EXPECT_EQ(output->InsertNextCell(VTK_VERTEX, 1, &point), cells);
  EXPECT_EQ(output->GetCellSize(cells - 1), 8);
  output->Squeeze();
}

void ExitWithOutputsAlive(int backend)
{
  // Made before Winnow starts, so destroyed after whatever it starts has shut down.
  static std::vector<Filter> filters;
  filters = MakeFilters(Image(64), Soup(32), backend);
  for (const Filter& filter : filters)
  {
    filter->KeepOnDeviceOn();
    filter->Update();
  }
  std::exit(filters.front()->GetExecutedBackend()); // NOLINT(concurrency-mt-unsafe)
}

TEST_P(Faults, TheProcessExitsWithOutputsAlive)
{
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  EXPECT_EXIT(ExitWithOutputsAlive(GetParam()), testing::ExitedWithCode(GetParam()), "");
}

INSTANTIATE_TEST_SUITE_P(On, Faults, testing::Values(vtkWinnowFilter::CPU, vtkWinnowFilter::CUDA),
  [](const auto& backend) { return backend.param == vtkWinnowFilter::CPU ? "CPU" : "CUDA"; });

}

// What _dlpack.py calls, through ctypes and with the GIL. A failure comes back as a bytes object.
#include "WinnowFiltersModule.h"

#include "../Arrays/Call.h"
#include "../Arrays/DLPack.h"
#include "../Arrays/PythonCalls.h"
#include "../Bridge/Arrays.h"
#include "../Bridge/DeviceValues.h"
#include "../Pipeline/DefaultBackend.h"

#include <winnow/SharedGpu.h>

#include <climits>
#include <string_view>

using vtkwinnow::ArrayCall, vtkwinnow::Python;
using winnow::Id, winnow::Location, winnow::Tensor;

namespace
{

using ArrayFunction = void (*)(ArrayCall&);

constexpr std::pair<std::string_view, ArrayFunction> ArrayFunctions[] = {
  { "group_statistics", vtkwinnow::StatisticsOfArray },
  { "histogram", vtkwinnow::HistogramOfArray },
  { "label", vtkwinnow::LabelImage },
  { "regionprops_table", vtkwinnow::DescribeRegions },
  { "marching_cubes", vtkwinnow::MarchingCubes },
  { "merge_vertices", vtkwinnow::MergeVertices },
};

/// A result in its capsule. It begins as NumPy's __array_struct__ does, since NumPy before 2.1
/// makes whatever it takes through DLPack read-only.
struct HeldResult
{
  int Two;
  int Axes;
  char Kind;
  int ValueBytes;
  int Flags;
  const Id* Shape;
  const Id* Strides;
  const void* First;
  void* Description;
  Tensor Values;
};

void* NewResult(Id number)
{
  return Python::Get().NewInteger(number);
}

void* NewResult(const Tensor& tensor)
{
  constexpr int contiguousAlignedNativeWritable = 0x701;
  const char kind = IsFloatingPoint(tensor.Type) ? 'f' : "iu"[static_cast<int>(tensor.Type) % 2];
  auto* held = new HeldResult{ 2, static_cast<int>(tensor.Shape.size()), kind,
    static_cast<int>(SizeOf(tensor.Type)), contiguousAlignedNativeWritable, nullptr, nullptr,
    tensor.First, nullptr, tensor };
  held->Shape = held->Values.Shape.data();
  return Python::Get().NewCapsule(held, nullptr,
    [](void* own) { delete static_cast<HeldResult*>(Python::Get().ContentOf(own, nullptr)); });
}

template <typename Work>
void* OrFailure(const Work& work)
{
  try
  {
    return work();
  }
  catch (const std::exception& error)
  {
    return Python::Get().NewBytes(error.what());
  }
}

/// Runs the work without the GIL, once the arrays' producers have finished theirs.
template <typename Work>
void OnArrival(Location where, const Work& work)
{
  const std::unique_ptr<void, void (*)(void*)> freed(
    Python::Get().FreeGil(), Python::Get().TakeGil);
  if (where == Location::Gpu)
  {
    winnow::WaitForStream(winnow::GetArrivalStream());
  }
  work();
}

}

/// The stream to hand to __dlpack__ for an array on this device, or 0 for none.
extern "C" WINNOWFILTERS_EXPORT void* WinnowStreamFor(int device, int ordinal)
{
  return OrFailure(
    [&]
    {
      const bool onGpu = vtkwinnow::LocationOfDevice(device, ordinal) == Location::Gpu;
      return NewResult(onGpu ? reinterpret_cast<std::intptr_t>(winnow::GetArrivalStream()) : 0);
    });
}

/// Takes a tuple of DLPack capsules or None, and gives a tuple of integers and held results. A
/// backend below 0 is the default.
extern "C" WINNOWFILTERS_EXPORT void* WinnowCall(const char* name, int device, int ordinal,
  int backend, void* capsules, const double* numbers, int count, const char* words)
{
  const Python& python = Python::Get();
  return OrFailure(
    [&]
    {
      ArrayCall call;
      call.Where = vtkwinnow::LocationOfDevice(device, ordinal);
      if (backend < 0 && call.Where == Location::Host)
      {
        backend = vtkwinnow::BackendFromEnvironment();
      }
      call.Backend =
        backend > 0 ? std::optional(static_cast<winnow::Backend>(backend)) : std::nullopt;
      call.Numbers.assign(numbers, numbers + count);
      for (std::string_view rest = words; !rest.empty();)
      {
        const std::string& word = call.Words.emplace_back(rest.substr(0, rest.find(' ')));
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
      }
      for (std::ptrdiff_t index = 0; index < python.SizeOf(capsules); ++index)
      {
        void* capsule = python.GetItem(capsules, index);
        call.Arrays.push_back(capsule == python.None
            ? std::nullopt
            : std::optional(vtkwinnow::TakeTensor(capsule, call.Where)));
      }
      for (const auto& entry : ArrayFunctions)
      {
        if (entry.first == name)
        {
          OnArrival(call.Where, [&] { entry.second(call); });
        }
      }
      void* results = python.NewTuple(static_cast<std::ptrdiff_t>(call.Results.size()));
      std::ptrdiff_t index = 0;
      for (const ArrayCall::Result& result : call.Results)
      {
        python.SetItem(
          results, index++, std::visit([](const auto& own) { return NewResult(own); }, result));
      }
      return results;
    });
}

/// A DLPack capsule on a held result.
extern "C" WINNOWFILTERS_EXPORT void* WinnowExport(void* result, int versioned)
{
  const auto* held = static_cast<HeldResult*>(Python::Get().ContentOf(result, nullptr));
  return OrFailure([&] { return vtkwinnow::GiveTensor(held->Values, versioned != 0); });
}

/// Gives a vtkWinnowDeviceArray the values in a DLPack capsule.
extern "C" WINNOWFILTERS_EXPORT void* WinnowWrap(
  vtkDataArray* array, int device, int ordinal, void* capsule)
{
  return OrFailure(
    [&]
    {
      const Tensor tensor =
        vtkwinnow::TakeTensor(capsule, vtkwinnow::LocationOfDevice(device, ordinal));
      const Id components = tensor.Shape.size() == 2 ? tensor.Shape[1] : 1;
      if (tensor.Shape.empty() || tensor.Shape.size() > 2 || components < 1 || components > INT_MAX)
      {
        throw winnow::InvalidInput("the shape must be (tuples,) or (tuples, components), not " +
          vtkwinnow::DescribeShape(tensor));
      }
      winnow::Array values;
      OnArrival(tensor.Where, [&] { values = Flatten(tensor, static_cast<int>(components)); });
      vtkwinnow::DeviceValues::Of(array)->SetValues(values, vtkwinnow::DataTypeOf(values.Type));
      return NewResult(values.Tuples);
    });
}

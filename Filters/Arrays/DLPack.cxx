#include "DLPack.h"

#include "PythonCalls.h"

#include <winnow/SharedGpu.h>

using winnow::Id, winnow::InvalidInput, winnow::Location, winnow::Tensor, winnow::ValueType;

namespace vtkwinnow
{
namespace
{

// These numbers and layouts are the protocol's, in its version 1.
enum DeviceKind : std::uint8_t
{
  OnCpu = 1,
  OnCuda = 2,
  OnPinnedHost = 3,
  /// Set aside for trials. Here it is the MockGpu.
  OnExtension = 12,
  OnManaged = 13
};

enum NumberKind : std::uint8_t
{
  AsSigned = 0,
  AsUnsigned = 1,
  AsFloat = 2,
  AsBrainFloat = 4,
  AsComplex = 5,
  AsBoolean = 6
};

struct PackedTensor
{
  void* Data;
  std::int32_t Device;
  std::int32_t Ordinal;
  std::int32_t Axes;
  std::uint8_t Kind;
  std::uint8_t Bits;
  std::uint16_t Lanes;
  Id* Shape;
  Id* Strides;
  std::uint64_t ByteOffset;
};

struct OldPackage
{
  static constexpr const char* Name = "dltensor";
  static constexpr const char* UsedName = "used_dltensor";

  PackedTensor Values{};
  void* Manager = nullptr;
  void (*Delete)(OldPackage*) = nullptr;
};

struct VersionedPackage
{
  static constexpr const char* Name = "dltensor_versioned";
  static constexpr const char* UsedName = "used_dltensor_versioned";

  std::uint32_t Major = 1;
  std::uint32_t Minor = 0;
  void* Manager = nullptr;
  void (*Delete)(VersionedPackage*) = nullptr;
  std::uint64_t Flags = 0;
  PackedTensor Values{};
};

NumberKind NumberKindOf(ValueType type)
{
  return winnow::Dispatch(type,
    [](auto zero)
    {
      using T = decltype(zero);
      return std::is_floating_point_v<T> ? AsFloat : (std::is_signed_v<T> ? AsSigned : AsUnsigned);
    });
}

std::pair<ValueType, Tensor::Coding> TypeOfPacked(const PackedTensor& values)
{
  const auto is = [&](NumberKind kind, Id bits)
  { return values.Kind == kind && values.Bits == bits && values.Lanes == 1; };
  for (int number = 0; number <= static_cast<int>(ValueType::Float64); ++number)
  {
    if (const auto type = static_cast<ValueType>(number); is(NumberKindOf(type), 8 * SizeOf(type)))
    {
      return { type, Tensor::Coding::Plain };
    }
  }
  if (is(AsBoolean, 8))
  {
    return { ValueType::UInt8, Tensor::Coding::Boolean };
  }
  if (is(AsFloat, 16) || is(AsBrainFloat, 16))
  {
    return { ValueType::Float32,
      values.Kind == AsFloat ? Tensor::Coding::Half : Tensor::Coding::BrainFloat };
  }
  throw InvalidInput(values.Kind == AsComplex ? "complex numbers are not supported"
                                              : "values of " + std::to_string(values.Bits) +
        " bits with DLPack's type code " + std::to_string(values.Kind) + " are not supported");
}

Tensor Unpack(const PackedTensor& values, Location where)
{
  if ((values.Device == OnCuda || values.Device == OnManaged) != (where == Location::Gpu))
  {
    throw InvalidInput("an array is not on the device that its __dlpack_device__ names");
  }
  const auto [type, coding] = TypeOfPacked(values);
  Tensor tensor{ type, coding, where,
    values.Data ? static_cast<const char*>(values.Data) + values.ByteOffset : nullptr,
    { values.Shape, values.Shape + values.Axes }, std::vector<Id>(values.Axes), {} };
  Id packed = 1;
  for (int axis = values.Axes; axis-- > 0; packed *= values.Shape[axis])
  {
    tensor.Strides[axis] = values.Strides ? values.Strides[axis] : packed;
  }
  if (!tensor.First && packed > 0)
  {
    throw InvalidInput("an array has a shape but no memory");
  }
  return tensor;
}

template <typename Package>
std::shared_ptr<Package> Consume(void* capsule)
{
  const Python& python = Python::Get();
  if (!python.IsCapsule(capsule, Package::Name))
  {
    return nullptr;
  }
  auto* package = static_cast<Package*>(python.ContentOf(capsule, Package::Name));
  python.Rename(capsule, Package::UsedName);
  return { package, [](Package* own)
    {
      if (own->Delete)
      {
        own->Delete(own);
      }
    } };
}

/// It may run on any thread, and after Python has ended.
template <typename Package>
void DeletePackage(Package* package)
{
  const std::unique_ptr<Package> own(package);
  const std::unique_ptr<Tensor> tensor(static_cast<Tensor*>(package->Manager));
  try
  {
    // The consumer may still have kernels queued that use the memory, on streams that it never
    // told of. cudaFree waits for them too.
    if (tensor->Where == Location::Gpu)
    {
      winnow::WaitForGpu();
    }
  }
  catch (const winnow::Error&) // NOLINT(bugprone-empty-catch): CUDA has ended, and all kernels too
  {
  }
}

template <typename Package>
void DeleteIfUnused(void* capsule)
{
  if (const Python& python = Python::Get(); python.IsCapsule(capsule, Package::Name))
  {
    DeletePackage(static_cast<Package*>(python.ContentOf(capsule, Package::Name)));
  }
}

template <typename Package>
void* NewPackage(const Tensor& values)
{
  const bool onGpu = values.Where == Location::Gpu;
  const int ordinal = onGpu ? winnow::GetGpuOrdinal() : 0;
  auto tensor = std::make_unique<Tensor>(values);
  auto package = std::make_unique<Package>();
  package->Values = { const_cast<void*>(tensor->First), onGpu ? OnCuda : OnCpu, ordinal,
    static_cast<std::int32_t>(tensor->Shape.size()), NumberKindOf(tensor->Type),
    static_cast<std::uint8_t>(8 * SizeOf(tensor->Type)), 1, tensor->Shape.data(),
    tensor->Strides.data(), 0 };
  package->Manager = tensor.release();
  package->Delete = DeletePackage<Package>;
  return Python::Get().NewCapsule(package.release(), Package::Name, DeleteIfUnused<Package>);
}

}

Location LocationOfDevice(int type, int ordinal)
{
  if (type == OnCpu || type == OnPinnedHost)
  {
    return Location::Host;
  }
  if (type == OnExtension && !winnow::Context(winnow::Backend::CPU).SharesHostMemory())
  {
    return Location::MockGpu;
  }
  if (type != OnCuda && type != OnManaged)
  {
    throw InvalidInput("the array is on a device of DLPack's type " + std::to_string(type) +
      ", and Winnow reads only those on the host or on an NVIDIA GPU");
  }
  if (const int own = winnow::GetGpuOrdinal(); ordinal != own)
  {
    throw InvalidInput("the array is on GPU " + std::to_string(ordinal) + ", and Winnow uses GPU " +
      std::to_string(own) + " (see CUDA_VISIBLE_DEVICES)");
  }
  return Location::Gpu;
}

Tensor TakeTensor(void* capsule, Location where)
{
  const auto unpack = [where](const auto& package)
  {
    Tensor tensor = Unpack(package->Values, where);
    tensor.Owner = package;
    return tensor;
  };
  if (const auto package = Consume<OldPackage>(capsule))
  {
    return unpack(package);
  }
  const auto package = Consume<VersionedPackage>(capsule);
  if (!package || package->Major != 1)
  {
    throw InvalidInput("__dlpack__ gave no unused capsule of DLPack 0 or 1");
  }
  return unpack(package);
}

void* GiveTensor(const Tensor& tensor, bool versioned)
{
  return versioned ? NewPackage<VersionedPackage>(tensor) : NewPackage<OldPackage>(tensor);
}

}

// Prints, as JSON, the first GPU's name and the rates of pinned copies to it and from it.
//
//   WinnowLinkRate [MiB]

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

namespace
{
using Memory = std::unique_ptr<void, cudaError_t (*)(void*)>;

void Check(cudaError_t status)
{
  if (status != cudaSuccess)
  {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

Memory Allocate(
  std::size_t bytes, cudaError_t (*allocate)(void**, std::size_t), cudaError_t (*release)(void*))
{
  void* pointer = nullptr;
  Check(allocate(&pointer, bytes));
  return { pointer, release };
}

double MedianBytesPerSecond(void* target, const void* source, std::size_t bytes)
{
  std::array<double, 7> rates{};
  for (double& rate : rates)
  {
    const auto start = std::chrono::steady_clock::now();
    Check(cudaMemcpy(target, source, bytes, cudaMemcpyDefault));
    Check(cudaDeviceSynchronize());
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    rate = static_cast<double>(bytes) / time.count();
  }
  std::sort(rates.begin(), rates.end());
  return rates[rates.size() / 2];
}

void Report(std::size_t bytes)
{
  cudaDeviceProp device{};
  int driver = 0;
  Check(cudaGetDeviceProperties(&device, 0));
  Check(cudaDriverGetVersion(&driver));

  const Memory onHost = Allocate(bytes, cudaMallocHost, cudaFreeHost);
  const Memory onDevice = Allocate(bytes, cudaMalloc, cudaFree);
  std::memset(onHost.get(), 1, bytes);
  const double up = MedianBytesPerSecond(onDevice.get(), onHost.get(), bytes);
  const double down = MedianBytesPerSecond(onHost.get(), onDevice.get(), bytes);

  std::cout << R"({"device": ")" << device.name << R"(", "device_bytes": )" << device.totalGlobalMem
            << R"(, "cuda_driver": )" << driver << R"(, "cuda_runtime": )" << CUDART_VERSION
            << R"(, "up_bytes_per_s": )" << up << R"(, "down_bytes_per_s": )" << down << "}\n";
}
}

int main(int argc, char* argv[])
{
  try
  {
    Report((argc > 1 ? std::stoull(argv[1]) : 1024) << 20);
    return 0;
  }
  catch (const std::exception& error)
  {
    std::cerr << "WinnowLinkRate: " << error.what() << '\n';
    return 1;
  }
}

// Schedule: call a functor once for each item of a 1D or 3D range, in any order.
#pragma once

#include <winnow/primitives/Launch.h>

#ifdef __CUDACC__
#include <cub/device/device_for.cuh>
#else
#include <tbb/blocked_range.h>
#include <tbb/blocked_range3d.h>
#include <tbb/parallel_for.h>
#endif

WINNOW_NAMESPACE_BEGIN

struct Id3
{
  Id X;
  Id Y;
  Id Z;
};

namespace detail
{
#ifdef __CUDACC__

template <typename Functor>
__global__ void Schedule3DKernel(Id3 size, Functor functor)
{
  for (Id z = Id{ blockIdx.z } * blockDim.z + threadIdx.z; z < size.Z;
    z += Id{ gridDim.z } * blockDim.z)
  {
    for (Id y = Id{ blockIdx.y } * blockDim.y + threadIdx.y; y < size.Y;
      y += Id{ gridDim.y } * blockDim.y)
    {
      for (Id x = Id{ blockIdx.x } * blockDim.x + threadIdx.x; x < size.X;
        x += Id{ gridDim.x } * blockDim.x)
      {
        functor(x, y, z);
      }
    }
  }
}

/// Threads along one axis: what a thin axis cannot use is left for the next.
inline unsigned BlockExtent(Id items, unsigned available)
{
  unsigned threads = 1;
  while (threads < available && threads < items)
  {
    threads *= 2;
  }
  return threads;
}

#else

/// Calls body(span) for parts of 0..count, with no task at all for a short range.
template <typename Body>
void CpuFor(Id count, Id grain, const Body& body)
{
  if (count <= grain)
  {
    body(Span{ 0, count });
    return;
  }
  tbb::parallel_for(tbb::blocked_range<Id>(0, count, static_cast<std::size_t>(grain)),
    [&body](const tbb::blocked_range<Id>& part) { body(Span{ part.begin(), part.end() }); });
}

#endif
}

/// Queues functor(index) for 0 <= index < count.
template <typename Functor>
void Schedule(Context& context, Id count, Functor functor)
{
  detail::RequireBackend(context);
  if (count <= 0)
  {
    return;
  }
#ifdef __CUDACC__
  CheckCuda(cub::DeviceFor::Bulk(count, functor, context.GetStream()), "Schedule");
#else
  detail::CpuFor(count, detail::CpuGrain,
    [&functor](Span part)
    {
      // A local copy cannot alias what it writes, so its captures stay in registers.
      const Functor local = functor;
      for (Id index = part.Begin; index < part.End; ++index)
      {
        local(index);
      }
    });
#endif
}

/// Queues functor(x, y, z) over a box; x varies fastest.
template <typename Functor>
void Schedule(Context& context, Id3 size, Functor functor)
{
  detail::RequireBackend(context);
  if (size.X <= 0 || size.Y <= 0 || size.Z <= 0)
  {
    return;
  }
#ifdef __CUDACC__
  constexpr unsigned maxBlockZ = 64;
  constexpr Id maxGrid = 65535;
  constexpr Id itemsPerThread = 4;
  dim3 block;
  block.x = detail::BlockExtent(size.X, detail::BlockThreads);
  block.y = detail::BlockExtent(size.Y, detail::BlockThreads / block.x);
  block.z =
    detail::BlockExtent(size.Z, std::min(maxBlockZ, detail::BlockThreads / (block.x * block.y)));
  // Along the longest axis a thread takes several items, which spreads the cost of a block.
  Id blocks[] = { DivideUp(size.X, block.x), DivideUp(size.Y, block.y), DivideUp(size.Z, block.z) };
  Id& longest = *std::max_element(blocks, blocks + 3);
  longest = DivideUp(longest, itemsPerThread);
  const auto along = [&](int axis) { return static_cast<unsigned>(std::min(blocks[axis], maxGrid)); };
  detail::Schedule3DKernel<<<dim3(along(0), along(1), along(2)), block, 0, context.GetStream()>>>(
    size, functor);
  CheckCuda(cudaGetLastError(), "Schedule");
#else
  const auto rows = static_cast<std::size_t>(DivideUp(detail::CpuGrain, size.X));
  const auto layers = static_cast<std::size_t>(DivideUp(detail::CpuGrain, size.X * size.Y));
  tbb::parallel_for(
    tbb::blocked_range3d<Id>(0, size.Z, layers, 0, size.Y, rows, 0, size.X, detail::CpuGrain),
    [&functor](const tbb::blocked_range3d<Id>& part)
    {
      for (Id z = part.pages().begin(); z < part.pages().end(); ++z)
      {
        for (Id y = part.rows().begin(); y < part.rows().end(); ++y)
        {
          for (Id x = part.cols().begin(); x < part.cols().end(); ++x)
          {
            functor(x, y, z);
          }
        }
      }
    });
#endif
}

WINNOW_NAMESPACE_END

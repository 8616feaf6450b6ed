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

/// A thread takes the item at its place in `half`, and the one `step` further on.
template <typename Functor>
__global__ void Schedule3DKernel(Id3 origin, Id3 half, Id3 step, Id3 size, Functor functor)
{
  const Id x = origin.X + (blockIdx.x * blockDim.x + threadIdx.x);
  const Id y = origin.Y + (blockIdx.y * blockDim.y + threadIdx.y);
  const Id z = origin.Z + (blockIdx.z * blockDim.z + threadIdx.z);
  if (x < half.X && y < half.Y && z < half.Z)
  {
    functor(x, y, z);
    if (x + step.X < size.X && y + step.Y < size.Y && z + step.Z < size.Z)
    {
      functor(x + step.X, y + step.Y, z + step.Z);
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

template <typename Functor>
void Schedule3D(Context& context, Id3 size, Functor functor)
{
  // Two items a thread spread the cost of a block.
  Id3 half = size;
  Id3 step{ 0, 0, 0 };
  const auto longest =
    size.Z >= std::max(size.X, size.Y) ? &Id3::Z : (size.Y >= size.X ? &Id3::Y : &Id3::X);
  step.*longest = half.*longest = DivideUp(size.*longest, 2);

  constexpr unsigned maxBlockZ = 64;
  dim3 block;
  block.x = BlockExtent(half.X, BlockThreads);
  block.y = BlockExtent(half.Y, BlockThreads / block.x);
  block.z = BlockExtent(half.Z, std::min(maxBlockZ, BlockThreads / (block.x * block.y)));
  constexpr Id maxGrid = 65535;
  const auto blocks = [&](Id items, Id threads)
  { return static_cast<unsigned>(std::min(DivideUp(items, threads), maxGrid)); };
  for (Id z = 0; z < half.Z; z += maxGrid * block.z)
  {
    for (Id y = 0; y < half.Y; y += maxGrid * block.y)
    {
      for (Id x = 0; x < half.X; x += maxGrid * block.x)
      {
        const dim3 grid(
          blocks(half.X - x, block.x), blocks(half.Y - y, block.y), blocks(half.Z - z, block.z));
        Schedule3DKernel<<<grid, block, 0, context.GetStream()>>>(
          Id3{ x, y, z }, half, step, size, functor);
        CheckCuda(cudaGetLastError(), "Schedule");
      }
    }
  }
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
  detail::Schedule3D(context, size, functor);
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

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

/// A block covers one tile. A thread takes the item at its place, and the one `step` further on.
template <typename Functor>
__global__ void Schedule3DKernel(Id3 origin, dim3 tile, dim3 step, Id3 size, Functor functor)
{
  const Id x = origin.X + (blockIdx.x * tile.x + threadIdx.x);
  const Id y = origin.Y + (blockIdx.y * tile.y + threadIdx.y);
  const Id z = origin.Z + (blockIdx.z * tile.z + threadIdx.z);
  if (x < size.X && y < size.Y && z < size.Z)
  {
    functor(x, y, z);
    if (x + step.x < size.X && y + step.y < size.Y && z + step.z < size.Z)
    {
      functor(x + step.x, y + step.y, z + step.z);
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
  constexpr unsigned maxBlockZ = 64;
  dim3 block;
  block.x = BlockExtent(size.X, BlockThreads);
  block.y = BlockExtent(size.Y, BlockThreads / block.x);
  block.z = BlockExtent(size.Z, std::min(maxBlockZ, BlockThreads / (block.x * block.y)));
  // Two items a thread spread the cost of a block, along the first axis that has room.
  const auto axis = size.X > block.x ? &dim3::x : (size.Y > block.y ? &dim3::y : &dim3::z);
  dim3 step(0, 0, 0);
  dim3 tile = block;
  step.*axis = block.*axis;
  tile.*axis *= 2;

  constexpr Id maxGrid = 65535;
  const auto tiles = [&](Id items, Id length)
  { return static_cast<unsigned>(std::min(DivideUp(items, length), maxGrid)); };
  for (Id z = 0; z < size.Z; z += maxGrid * tile.z)
  {
    for (Id y = 0; y < size.Y; y += maxGrid * tile.y)
    {
      for (Id x = 0; x < size.X; x += maxGrid * tile.x)
      {
        const dim3 grid(
          tiles(size.X - x, tile.x), tiles(size.Y - y, tile.y), tiles(size.Z - z, tile.z));
        Schedule3DKernel<<<grid, block, 0, context.GetStream()>>>(
          Id3{ x, y, z }, tile, step, size, functor);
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
  const DeviceScope scope = detail::EnterBackend(context);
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
  const DeviceScope scope = detail::EnterBackend(context);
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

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

/// Dividing for the coordinates is quicker than a grid of three dimensions.
template <typename Index, typename Functor>
struct VisitBox
{
  Index SizeX;
  Index SizeY;
  Functor Visit;

  WINNOW_HD void operator()(Index index) const
  {
    const Index row = index / this->SizeX;
    const Index z = row / this->SizeY;
    this->Visit(static_cast<Id>(index - row * this->SizeX), static_cast<Id>(row - z * this->SizeY),
      static_cast<Id>(z));
  }
};

template <typename Index, typename Functor>
void Schedule3D(Context& context, Id3 size, Functor functor)
{
  const VisitBox<Index, Functor> visit{ static_cast<Index>(size.X), static_cast<Index>(size.Y),
    functor };
  CheckCuda(
    cub::DeviceFor::Bulk(static_cast<Index>(size.X * size.Y * size.Z), visit, context.GetStream()),
    "Schedule");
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
  size.X* size.Y* size.Z <= INT32_MAX ? detail::Schedule3D<std::uint32_t>(context, size, functor)
                                      : detail::Schedule3D<Word>(context, size, functor);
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

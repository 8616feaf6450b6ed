// Schedule: call a functor once for each item of a 1D or 3D range, in any order.
#pragma once

#include <winnow/primitives/Launch.h>

#ifdef __CUDACC__
#include <cub/device/device_for.cuh>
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
  ForEachLongSpan(count, detail::CpuGrain,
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
  if (size.X * size.Y * size.Z <= INT32_MAX)
  {
    detail::Schedule3D<std::uint32_t>(context, size, functor);
  }
  else
  {
    detail::Schedule3D<Word>(context, size, functor);
  }
#else
  ForEachLongSpan(size.X * size.Y * size.Z, detail::CpuGrain,
    [&](Span part)
    {
      const Functor local = functor;
      for (Id row = part.Begin / size.X; row * size.X < part.End; ++row)
      {
        const Id y = row % size.Y;
        const Id z = row / size.Y;
        const Id end = std::min(size.X, part.End - row * size.X);
        for (Id x = std::max<Id>(part.Begin - row * size.X, 0); x < end; ++x)
        {
          local(x, y, z);
        }
      }
    });
#endif
}

WINNOW_NAMESPACE_END

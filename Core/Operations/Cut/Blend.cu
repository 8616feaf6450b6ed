// Gathering through a map with weights, and the normals at the new points.
#include "Backends.h"
#include "Columns/HostGather.h"
#include "CutCells.h"
#include "Fields.h"

#include <cfloat>

WINNOW_NAMESPACE_BEGIN
namespace
{

WINNOW_HD double Mixed(double from, double to, double weight)
{
  const double gap = to - from;
  if (std::isfinite(gap) && weight < 1)
  {
    return from + weight * gap;
  }
  // An end with no weight has no say, even if it is infinite.
  return weight == 0 ? from : (weight == 1 ? to : (1 - weight) * from + weight * to);
}

WINNOW_HD Position Mixed(const Position& from, const Position& to, double weight)
{
  return { Mixed(from.X, to.X, weight), Mixed(from.Y, to.Y, weight), Mixed(from.Z, to.Z, weight) };
}

/// The points of a map that are not kept ones, numbered from the first edge on.
struct BlendPortal
{
  BlendPortal(const Context& context, const BlendMap& map)
    : Ends(context, map.Ends)
    , Weights(ReaderOf<double>(context, map.Weights))
    , Means(context, map.Means)
    , SourceCount(map.Kept.SourceCount)
  {
  }

  /// valueAt(input id) gives a double or a Position.
  template <typename ValueAt>
  WINNOW_HD auto Get(Id index, const ValueAt& valueAt) const
  {
    const Id edges = this->Weights.size();
    const auto onEdge = [&](Id edge)
    {
      return Mixed(valueAt(this->Ends.Get(2 * edge)), valueAt(this->Ends.Get(2 * edge + 1)),
        this->Weights.Get(edge));
    };
    if (index < edges)
    {
      return onEdge(index);
    }
    // A running mean keeps a value that all the members have.
    const Span entries = this->Means.Entries(index - edges);
    decltype(valueAt(0)) mean{};
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      const Id member = this->Means.Ids.Get(entry);
      mean = Mixed(mean,
        member < this->SourceCount ? valueAt(member) : onEdge(member - this->SourceCount),
        1.0 / static_cast<double>(entry - entries.Begin + 1));
    }
    return mean;
  }

  /// One of the input points that it is made from.
  WINNOW_HD Id SourceOf(Id index) const
  {
    const Id edges = this->Weights.size();
    const Id member = index < edges ? this->SourceCount + index
                                    : this->Means.Ids.Get(this->Means.Entries(index - edges).Begin);
    return member < this->SourceCount ? member : this->Ends.Get(2 * (member - this->SourceCount));
  }

  IdPortal Ends;
  ReadPortal<double> Weights;
  IdListPortal Means;
  Id SourceCount;
};

/// Integers are blended as their gaps from one of them, which a double holds if they are close.
struct IntegerReader
{
  /// Ordered as the values are.
  WINNOW_HD Word Get(Id tuple) const
  {
    return this->Values.Key(tuple, this->Component) ^ this->Sign;
  }
  WINNOW_HD double operator()(Id tuple) const
  {
    const Word value = this->Get(tuple);
    return value < this->Base ? -static_cast<double>(this->Base - value)
                              : static_cast<double>(value - this->Base);
  }
  /// Halves go up.
  WINNOW_HD Word Rounded(double gap) const
  {
    const double steps = std::floor(gap + 0.5);
    const Word room = steps < 0 ? this->Base : ~this->Base;
    const double size = std::fabs(steps);
    const Word step = size < static_cast<double>(room) ? static_cast<Word>(size) : room;
    return (steps < 0 ? this->Base - step : this->Base + step) ^ this->Sign;
  }

  const ArrayPortal& Values;
  int Component;
  Word Sign;
  Word Base;
};

struct PointWriter
{
  WINNOW_HD void Set(Id point, const Position& at) const
  {
    const double along[] = { at.X, at.Y, at.Z };
    for (Id axis = 0; axis < 3; ++axis)
    {
      if (this->AreDoubles)
      {
        static_cast<double*>(this->Values)[3 * point + axis] = along[axis];
      }
      else
      {
        static_cast<float*>(this->Values)[3 * point + axis] = static_cast<float>(along[axis]);
      }
    }
  }

  void* Values;
  bool AreDoubles;
};

/// For a packed array whose type stays. `Value` is a double, or a Position for three components.
template <typename T, typename Value>
struct RealBlender
{
  WINNOW_HD double At(Id id, double /*kind*/) const { return this->Input[id]; }
  WINNOW_HD Position At(Id id, Position /*kind*/) const
  {
    return { this->Input[3 * id], this->Input[3 * id + 1], this->Input[3 * id + 2] };
  }
  WINNOW_HD void Set(Id index, double value) const { this->Output[index] = static_cast<T>(value); }
  WINNOW_HD void Set(Id index, const Position& value) const
  {
    this->Set(3 * index, value.X);
    this->Set(3 * index + 1, value.Y);
    this->Set(3 * index + 2, value.Z);
  }
  WINNOW_FLAT void operator()(Id index) const
  {
    this->Set(
      this->Kept + index, this->Blends.Get(index, [this](Id id) { return this->At(id, Value{}); }));
  }

  BlendPortal Blends;
  const T* Input;
  T* Output;
  Id Kept;
};

/// Writes all but the kept tuples, if the array is of the usual kinds.
bool BlendUsual(Context& context, const Array& array, const BlendMap& map, const Array& blended)
{
  if (!array || !array.IsPacked() || array.Type != blended.Type || !IsFloatingPoint(array.Type) ||
    array.Components != blended.Components || (array.Components != 1 && array.Components != 3))
  {
    return false;
  }
  const auto blend = [&](auto zero, auto value)
  {
    using T = decltype(zero);
    Schedule(context, map.Count() - map.Kept.Count,
      RealBlender<T, decltype(value)>{ { context, map },
        RequireOn(context, array).template Data<T>(), blended.template Data<T>(), map.Kept.Count });
  };
  const auto blendAs = [&](auto zero)
  { array.Components == 1 ? blend(zero, 0.0) : blend(zero, Position{}); };
  if (array.Type == ValueType::Float32)
  {
    blendAs(0.0F);
  }
  else
  {
    blendAs(0.0);
  }
  return true;
}

}

Array Compiled::BlendOnce(
  Context& context, const Array& array, const BlendMap& map, ValueType type, bool magnitude)
{
  RequireShape(array, map.Kept.SourceCount, array.Components, "the array to blend");
  const int components = magnitude ? 1 : array.Components;
  Array blended = Array::Allocate(context, type, map.Count(), components);
  void* output = blended.Data<void>();
  const ArrayPortal input(context, array);
  const BlendPortal blends(context, map);
  const Id kept = map.Kept.Count;
  const bool gathers = context.SharesHostMemory() && type == array.Type && !magnitude;
  if (gathers)
  {
    GatherInto(blended, 0, array, map.Kept);
  }
  const Id first = gathers || kept == 0 ? kept : 0;
  const Array keptIds = first < kept ? SourceIds(context, map.Kept) : Array{};
  const IdPortal sources(context, keptIds);
  const Word sign = type == ValueType::UInt64 ? 0 : Word{ 1 } << (WordBits - 1);
  const Id end = !magnitude && BlendUsual(context, array, map, blended) ? kept : map.Count();
  Schedule(context, end - first,
    [=] WINNOW_HD(Id index)
    {
      const Id point = first + index;
      for (int component = 0; component < components; ++component)
      {
        const Id entry = point * components + component;
        if (IsFloatingPoint(type) || IsFloatingPoint(input.Type))
        {
          const auto valueAt = [&](Id id)
          { return magnitude ? input.Magnitude(id) : NumberAt(input, id, component); };
          const double value =
            point < kept ? valueAt(sources.Get(point)) : blends.Get(point - kept, valueAt);
          const double rounded = IsFloatingPoint(type) ? value : std::floor(value + 0.5);
          Dispatch(type,
            [&](auto zero)
            {
              static_cast<decltype(zero)*>(output)[entry] = static_cast<decltype(zero)>(rounded);
            });
          continue;
        }
        IntegerReader gaps{ input, component, sign, 0 };
        gaps.Base = gaps.Get(point < kept ? sources.Get(point) : blends.SourceOf(point - kept));
        const Word value = gaps.Rounded(point < kept ? 0 : blends.Get(point - kept, gaps));
        Dispatch(type, [&](auto zero)
          { static_cast<decltype(zero)*>(output)[entry] = static_cast<decltype(zero)>(value); });
      }
    });
  return blended;
}

Array Compiled::BlendPoints(
  Context& context, const CutMesh& mesh, const BlendMap& map, ValueType type)
{
  Array blended = Array::Allocate(context, type, map.Count(), 3);
  const PointWriter output{ blended.Data<void>(), type == ValueType::Float64 };
  const PointPortal input(context, mesh);
  const BlendPortal blends(context, map);
  const Id kept = map.Kept.Count;
  if (kept > 0)
  {
    ForEachMapped(
      context, map.Kept, [=] WINNOW_HD(Id from, Id to) { output.Set(to, input.Get(from)); });
  }
  if (!mesh.Lattice && BlendUsual(context, mesh.Points, map, blended))
  {
    return blended;
  }
  Schedule(context, map.Count() - kept, [=] WINNOW_HD(Id index)
    { output.Set(kept + index, blends.Get(index, [&](Id id) { return input.Get(id); })); });
  return blended;
}

Array Compiled::NormalsOf(Context& context, const Cut& cut)
{
  // Unit normals are summed as integers, so that their order does not matter. X and Y share one,
  // which has room for a million triangles at a point.
  constexpr Id upperHalf = Id{ 1 } << 32;
  constexpr double unit = 2047;
  const double thin = 256 * (cut.Points.Type == ValueType::Float32 ? FLT_EPSILON : DBL_EPSILON);
  const Id count = cut.Points.Tuples;
  const Array summed = CombineFlags(context, 2 * count * WordBits, Logic::None, {}, {});
  const auto sums = WriterOf<Id>(context, summed);
  const ArrayPortal points(context, cut.Points);
  const IdListPortal corners(context, cut.NewCells.Corners);
  Schedule(context, cut.NewCells.Count(),
    [=] WINNOW_HD(Id cell)
    {
      const Span entries = corners.Entries(cell);
      if (entries.Size() != 3)
      {
        return;
      }
      const Id ids[] = { corners.Ids.Get(entries.Begin), corners.Ids.Get(entries.Begin + 1),
        corners.Ids.Get(entries.Begin + 2) };
      const Position first = points.AsPosition(ids[0]);
      const Position one = points.AsPosition(ids[1]) - first;
      const Position other = points.AsPosition(ids[2]) - first;
      const Position across = Cross(one, other);
      // A triangle as thin as its points' rounding may face any way, so it has little say.
      const auto reach = [](const Position& at)
      { return std::fabs(at.X) + std::fabs(at.Y) + std::fabs(at.Z); };
      const double least = thin * reach(first) * (reach(one) + reach(other));
      const Position normal = unit / Maximum{}(Length(across), least) * across;
      if (std::isfinite(normal.X + normal.Y + normal.Z))
      {
        const auto whole = [](double value)
        { return static_cast<Id>(value + std::copysign(0.5, value)); };
        for (const Id id : ids)
        {
          AtomicAdd(sums.begin() + 2 * id, whole(normal.Y) * upperHalf + whole(normal.X));
          AtomicAdd(sums.begin() + 2 * id + 1, whole(normal.Z));
        }
      }
    });
  Array normals = Array::Allocate(context, ValueType::Float32, count, 3);
  const PointWriter output{ normals.Data<void>(), false };
  Schedule(context, count,
    [=] WINNOW_HD(Id point)
    {
      const Id both = sums.Get(2 * point);
      const Id x = static_cast<std::int32_t>(both);
      const Id y = (both - x) / upperHalf;
      const Position sum{ static_cast<double>(x), static_cast<double>(y),
        static_cast<double>(sums.Get(2 * point + 1)) };
      const double length = Length(sum);
      output.Set(point, length > 0 ? 1 / length * sum : sum);
    });
  return normals;
}

WINNOW_NAMESPACE_END

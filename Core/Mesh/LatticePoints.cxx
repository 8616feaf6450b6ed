#include "Columns/HostGather.h"
#include "Columns/Recipe.h"
#include "Mesh/Vectors.h"

#include <winnow/LatticePoints.h>
#include <winnow/StreamWriter.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace winnow
{
namespace
{

/// Writes points of rising ids. It remembers the row of the last, which spares the next a division.
class PointCursor
{
public:
  explicit PointCursor(const LatticePoints& points)
    : Axes(points.Axes)
    , Xs(points.Axes[0].Data<double>())
    , Turn(points.Turn ? points.Turn->data() : nullptr)
  {
  }

  template <typename T>
  void Write(Id id, T* point)
  {
    if (id >= this->Row.End)
    {
      const Id length = this->Axes[0].Tuples;
      const Id row = id / length;
      this->Row = { row * length, (row + 1) * length };
      this->Y = this->Axes[1].Data<double>()[row % this->Axes[1].Tuples];
      this->Z = this->Axes[2].Data<double>()[row / this->Axes[1].Tuples];
    }
    const double along[] = { this->Xs[id - this->Row.Begin], this->Y, this->Z };
    for (Id axis = 0; axis < 3; ++axis)
    {
      const auto turned = [&](const double* turn)
      { return turn[0] * along[0] + turn[1] * along[1] + turn[2] * along[2] + turn[3]; };
      point[axis] = static_cast<T>(this->Turn ? turned(this->Turn + 4 * axis) : along[axis]);
    }
  }

private:
  const std::array<Array, 3>& Axes;
  const double* Xs;
  const double* Turn;
  Span Row;
  double Y = 0;
  double Z = 0;
};

template <typename T>
class PointRecipe final : public Recipe
{
public:
  explicit PointRecipe(LatticePoints points)
    : Points(std::move(points))
  {
  }

  void Write(Span points, void* packed) const override
  {
    PointCursor cursor(this->Points);
    for (Id point = points.Begin; point < points.End; ++point)
    {
      cursor.Write(point, static_cast<T*>(packed) + 3 * (point - points.Begin));
    }
  }

  bool GatherInto(const Array& whole, Id first, const GatherMap& map) const override
  {
    ForEachBlockOfWords(map,
      [&, flags = map.Flags.Data<Word>()](Span words, Id before)
      {
        PointCursor cursor(this->Points);
        StreamWriter writer(whole.Data<T>() + 3 * (first + before), whole.Bytes());
        for (Id word = words.Begin; word < words.End; ++word)
        {
          T* const room = reinterpret_cast<T*>(writer.Room());
          Id count = 0;
          ForEachInWord(flags, word, [&](Id point) { cursor.Write(point, room + 3 * count++); });
          writer.Advance(count * 3 * Id{ sizeof(T) });
        }
      });
    return true;
  }

private:
  LatticePoints Points;
};

bool FloatHoldsStep(const Position& from, const Position& to)
{
  const auto error = [](double a, double b)
  { return std::abs(double{ static_cast<float>(b) } - static_cast<float>(a) - (b - a)); };
  const double allowed =
    (std::abs(to.X - from.X) + std::abs(to.Y - from.Y) + std::abs(to.Z - from.Z)) / 100;
  return !std::isfinite(allowed) ||
    error(from.X, to.X) + error(from.Y, to.Y) + error(from.Z, to.Z) <= allowed;
}

}

Position LatticePoints::At(Id point) const
{
  std::array<double, 3> at{};
  PointCursor(*this).Write(point, at.data());
  return { at[0], at[1], at[2] };
}

ValueType LatticePoints::NarrowestType(double share) const
{
  const Id last = this->Axes[0].Tuples * this->Axes[1].Tuples * this->Axes[2].Tuples - 1;
  std::atomic<bool> holds{ true };
  Id stride = 1;
  // The edges from the first and the last point reach every corner, where floats are coarsest.
  for (const Array& axis : this->Axes)
  {
    ForEachIndex(last > 0 ? axis.Tuples - 1 : 0,
      [&](Id step)
      {
        for (const Id point : { step * stride, last - (step + 1) * stride })
        {
          const Position from = this->At(point);
          if (holds && !FloatHoldsStep(from, from + share * (this->At(point + stride) - from)))
          {
            holds = false;
          }
        }
      });
    stride *= axis.Tuples;
  }
  return holds ? ValueType::Float32 : ValueType::Float64;
}

Array LatticePoints::As(ValueType type) const
{
  const Id count = this->Axes[0].Tuples * this->Axes[1].Tuples * this->Axes[2].Tuples;
  return type == ValueType::Float32
    ? ArrayOf(std::make_shared<PointRecipe<float>>(*this), type, count, 3)
    : ArrayOf(std::make_shared<PointRecipe<double>>(*this), ValueType::Float64, count, 3);
}

}

#include "Columns/HostGather.h"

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
void WritePoints(const LatticePoints& points, const GatherMap& map, const Array& output)
{
  const Word* flags = map.Flags.Data<Word>();
  ForEachSpan(map.Count > 0 ? WordCount(map.SourceCount) : 0, LightGrain / WordBits,
    [&](Span words)
    {
      PointCursor cursor(points);
      const Id first = flags ? map.Starts.Data<Id>()[words.Begin] : words.Begin * WordBits;
      StreamWriter writer(output.Data<T>() + 3 * first, output.Bytes());
      for (Id word = words.Begin; word < words.End; ++word)
      {
        T* const room = reinterpret_cast<T*>(writer.Room());
        Id count = 0;
        for (Word bits = flags ? flags[word] : LowBits(map.Count - word * WordBits); bits != 0;
          bits &= bits - 1)
        {
          cursor.Write(word * WordBits + LowestBit(bits), room + 3 * count++);
        }
        writer.Advance(count * 3 * Id{ sizeof(T) });
      }
    });
}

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

ValueType LatticePoints::NarrowestType() const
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
          if (holds && !FloatHoldsStep(this->At(point), this->At(point + stride)))
          {
            holds = false;
          }
        }
      });
    stride *= axis.Tuples;
  }
  return holds ? ValueType::Float32 : ValueType::Float64;
}

Array LatticePoints::Gather(const GatherMap& map, ValueType type) const
{
  Array points = Array::Allocate(type, map.Count, 3);
  const auto write = type == ValueType::Float32 ? WritePoints<float> : WritePoints<double>;
  write(*this, map, points);
  return points;
}

}

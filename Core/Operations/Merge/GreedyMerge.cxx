#include "GreedyMerge.h"

#include <winnow/HostParallel.h>

namespace winnow
{
namespace
{

constexpr Id None = -1;

/// The survivors so far, chained in each bucket from the newest to the oldest.
class Survivors
{
public:
  Survivors(const Array& points, const Array& classes, double tolerance)
    : Points(points.Data<Position>())
    , Classes(classes)
    , InReach(tolerance)
    , Bins(tolerance, 3, BitWidth(points.Tuples))
    , Newest(Id{ 1 } << BitWidth(points.Tuples))
    , Older(points.Tuples)
  {
    ForEachSpan(this->Newest.size(), LightGrain,
      [this](Span span) { std::fill_n(&this->Newest[span.Begin], span.Size(), None); });
  }

  void Add(Id index)
  {
    const Word bucket = this->Bins.BucketOf(this->Points[index], this->ClassOf(index));
    Id& newest = this->Newest[static_cast<Id>(bucket)];
    this->Older[index] = newest;
    newest = index;
  }

  /// The lowest survivor from `first` on that reaches the point; else the point itself.
  Id Claimant(Id index, Id first) const
  {
    const Position& point = this->Points[index];
    Id lowest = index;
    this->Bins.ForEachBucketNear(point, this->ClassOf(index),
      [&](Word bucket)
      {
        for (Id other = this->Newest[static_cast<Id>(bucket)]; other >= first;
          other = this->Older[other])
        {
          const bool claims = other < lowest && this->InReach(point, this->Points[other]) &&
            this->ClassOf(other) == this->ClassOf(index);
          lowest = claims ? other : lowest;
        }
      });
    return lowest;
  }

private:
  Word ClassOf(Id index) const { return this->Classes ? this->Classes.IdAt(index) : 0; }

  const Position* Points;
  const Array& Classes;
  Reach InReach;
  HashedBins Bins;
  HostBuffer<Id> Newest;
  HostBuffer<Id> Older;
};

}

Array GreedyMerge(Context& context, const Array& points, const Array& classes, double tolerance)
{
  Survivors survivors(points, classes, tolerance);
  Array verdicts = Array::Allocate(ValueType::Int64, points.Tuples);
  Id* claimants = verdicts.Data<Id>();
  constexpr Id batchSize = Id{ 1 } << 14;
  for (Id first = 0; first < points.Tuples; first += batchSize)
  {
    context.Progress(0.5 + 0.2 * static_cast<double>(first) / static_cast<double>(points.Tuples));
    // Survivors of earlier batches come first in any case, so all threads can look for those.
    const Id count = std::min(batchSize, points.Tuples - first);
    ForEachSpan(count, batchSize / 32,
      [&](Span span)
      {
        for (Id index = first + span.Begin; index < first + span.End; ++index)
        {
          claimants[index] = survivors.Claimant(index, 0);
        }
      });
    for (Id index = first; index < first + count; ++index)
    {
      if (claimants[index] == index)
      {
        claimants[index] = survivors.Claimant(index, first);
      }
      if (claimants[index] == index)
      {
        survivors.Add(index);
      }
    }
  }
  return verdicts;
}

}

// What "in reach" means, and the bins that find such points. Host and device share it, so that
// they decide alike.
#pragma once

#include "Runtime/Hash.h"

#include <winnow/Bits.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace winnow
{

class Reach
{
public:
  explicit Reach(double tolerance)
    : Scale(std::ldexp(1.0, -std::clamp(std::ilogb(tolerance), -1000, 1000)))
    , SquaredLimit(tolerance * this->Scale * (tolerance * this->Scale))
  {
  }

  /// The usual sum of squares, scaled by a power of two so that it cannot overflow or vanish.
  WINNOW_HD bool operator()(const Position& a, const Position& b) const
  {
    return this->Square(a.X, b.X) + this->Square(a.Y, b.Y) + this->Square(a.Z, b.Z) <=
      this->SquaredLimit;
  }

private:
  WINNOW_HD double Square(double a, double b) const
  {
    // Equal infinities are no distance apart.
    const double gap = a == b ? 0 : (a - b) * this->Scale;
    return gap * gap;
  }

  double Scale;
  double SquaredLimit;
};

/// Endless cubic bins, hashed into buckets. They need no bounds, so an outlier costs nothing, and
/// bins that share a bucket only add candidates to test. Each class of points has bins of its own.
class HashedBins
{
public:
  /// A bin is `width` tolerances across. There are 2^bits buckets.
  HashedBins(double tolerance, double width, int bits)
    : Margin(std::min(tolerance * (1 + 0x1p-40), DBL_MAX))
    , BinsPerUnit(std::clamp(1 / width / tolerance, DBL_MIN, 0x1p+200))
    , Bits(bits)
  {
  }

  WINNOW_HD int GetBits() const { return this->Bits; }

  WINNOW_HD Word BucketOf(const Position& point, Word pointClass) const
  {
    return this->Bucket(this->Bin(point.X), this->Bin(point.Y), this->Bin(point.Z), pointClass);
  }

  /// Calls visit(bucket) for each bin that may hold a point in reach.
  template <typename Visit>
  WINNOW_HD void ForEachBucketNear(const Position& point, Word pointClass, Visit&& visit) const
  {
    const Span xs = this->BinsNear(point.X);
    const Span ys = this->BinsNear(point.Y);
    const Span zs = this->BinsNear(point.Z);
    for (Id x = xs.Begin; x < xs.End; ++x)
    {
      for (Id y = ys.Begin; y < ys.End; ++y)
      {
        for (Id z = zs.Begin; z < zs.End; ++z)
        {
          visit(this->Bucket(x, y, z, pointClass));
        }
      }
    }
  }

private:
  /// Only blocks of 32^3 bins are hashed. Within one, neighbours have buckets that are close
  /// together, and so in the cache.
  WINNOW_HD Word Bucket(Word x, Word y, Word z, Word pointClass) const
  {
    const Word block = Mix(Mix(Mix(Mix(0, pointClass), x / 32), y / 32), z / 32);
    const Word within = x % 32 + 33 * (y % 32) + 33 * 33 * (z % 32);
    return (TopBits(block, this->Bits) + within) & LowBits(this->Bits);
  }

  /// Never decreases with the coordinate, which is all that the search relies on.
  WINNOW_HD Id Bin(double coordinate) const
  {
    // The offset keeps round coordinates, 0 above all, away from the bins' faces.
    const double bin = std::floor(coordinate * this->BinsPerUnit + 0.4871);
    constexpr double allWhole = 0x1p+52;
    if (std::fabs(bin) < allWhole)
    {
      return static_cast<Id>(bin);
    }
    // From there on, each double is a bin.
    const Id far =
      static_cast<Id>(allWhole) + (BitCast<Id>(std::fabs(bin)) - BitCast<Id>(double{ allWhole }));
    return bin < 0 ? -far : far;
  }

  WINNOW_HD Span BinsNear(double coordinate) const
  {
    const double below = coordinate - this->Margin;
    const double above = coordinate + this->Margin;
    const bool finite = std::isfinite(coordinate);
    return { this->Bin(finite && below < -DBL_MAX ? -DBL_MAX : below),
      this->Bin(finite && above > DBL_MAX ? DBL_MAX : above) + 1 };
  }

  double Margin;
  double BinsPerUnit;
  int Bits;
};

}

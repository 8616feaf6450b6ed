#include "Mesh/Match.h"
#include "Steps.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

/// All that must be equal for two points to merge.
struct PointIdentity
{
  ArrayPortal Points;
  ArrayPortal Extra;

  WINNOW_HD Position At(Id id) const
  {
    return this->Points.Exists() ? this->Points.AsPosition(id) : Position{};
  }

  WINNOW_HD bool IsNaN(Id id, int component) const
  {
    return IsFloatingPoint(this->Extra.Type) && std::isnan(this->Extra.AsDouble(id, component));
  }

  WINNOW_HD Word Hash(Id id, Word seed) const
  {
    const Position point = this->At(id);
    Word hash = Mix(Mix(Mix(seed, KeyOf(point.X)), KeyOf(point.Y)), KeyOf(point.Z));
    bool alone = point.HasNaN();
    for (int component = 0; component < this->Extra.Components; ++component)
    {
      hash = Mix(hash, this->Extra.Key(id, component));
      alone = alone || this->IsNaN(id, component);
    }
    // Points with a NaN equal nothing, so they are spread out rather than left to collide.
    return alone ? Mix(hash, id) : hash;
  }

  WINNOW_HD bool AreEqual(Id a, Id b) const
  {
    const Position first = this->At(a);
    const Position second = this->At(b);
    bool equal = first.X == second.X && first.Y == second.Y && first.Z == second.Z;
    for (int component = 0; equal && component < this->Extra.Components; ++component)
    {
      equal = this->Extra.Key(a, component) == this->Extra.Key(b, component) &&
        !this->IsNaN(a, component);
    }
    return equal;
  }
};

#ifndef __CUDACC__
/// The same for positions alone, in a third of the CPU's time.
template <typename Real>
struct PlainIdentity
{
  PlainPoints<Real> Points;

  Word Hash(Id id, Word seed) const
  {
    const auto bits = [](Real coordinate)
    {
      // Adding 0 makes the two zeros one.
      using Bits = std::conditional_t<sizeof(Real) == sizeof(Word), Word, std::uint32_t>;
      const Word all = BitCast<Bits>(coordinate + Real{ 0 });
      return all ^ all >> 32;
    };
    const Real* xyz = this->Points.CoordinatesOf(id);
    const bool alone = std::isunordered(xyz[0], xyz[1]) || std::isnan(xyz[2]);
    return MixThree(seed, bits(xyz[0]), bits(xyz[1]), bits(xyz[2])) + (alone ? id : 0);
  }

  bool AreEqual(Id a, Id b) const
  {
    const Position first = this->Points.At(a);
    const Position second = this->Points.At(b);
    return (int{ first.X == second.X } & int{ first.Y == second.Y } & int{ first.Z == second.Z }) !=
      0;
  }
};
#endif

}

template <typename Index>
Buffer<Index> MatchEqual(Context& context, ArrayPortal points, ArrayPortal mustMatch, Id count)
{
#ifndef __CUDACC__
  if (!mustMatch.Exists() && PlainPoints<float>::Fits(points))
  {
    return MatchBy<Index>(context, PlainIdentity<float>{ { points.First } }, count);
  }
  if (!mustMatch.Exists() && PlainPoints<double>::Fits(points))
  {
    return MatchBy<Index>(context, PlainIdentity<double>{ { points.First } }, count);
  }
#endif
  return MatchBy<Index>(context, PointIdentity{ points, mustMatch }, count);
}

template Buffer<std::uint32_t> MatchEqual(Context&, ArrayPortal, ArrayPortal, Id);
template Buffer<Word> MatchEqual(Context&, ArrayPortal, ArrayPortal, Id);

WINNOW_NAMESPACE_END

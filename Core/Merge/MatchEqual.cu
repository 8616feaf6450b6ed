#include "MatchBy.h"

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

}

template <typename Index>
Buffer<Index> MatchEqual(Context& context, ArrayPortal points, ArrayPortal mustMatch, Id count)
{
  return MatchBy<Index>(context, PointIdentity{ points, mustMatch }, count);
}

template Buffer<std::uint32_t> MatchEqual(Context&, ArrayPortal, ArrayPortal, Id);
template Buffer<Word> MatchEqual(Context&, ArrayPortal, ArrayPortal, Id);

WINNOW_NAMESPACE_END

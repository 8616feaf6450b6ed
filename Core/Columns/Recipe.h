// Arrays that are stored nowhere: the parts of several blocks end to end, or a lattice's points.
// They are made where they are asked for, a piece at a time, on the way there.
#pragma once

#include <winnow/GatherMap.h>

namespace winnow
{

class Recipe
{
public:
  virtual ~Recipe() = default;

  /// Writes these tuples, interleaved. It is called from several threads.
  virtual void Write(Span tuples, void* packed) const = 0;
  /// Fills the tuples of `whole` from `first` on, through a host map with flags.
  /// False if it has no quicker way than making all of them first.
  virtual bool GatherInto(const Array& /*whole*/, Id /*first*/, const GatherMap& /*map*/) const
  {
    return false;
  }
};

inline Array ArrayOf(
  std::shared_ptr<const Recipe> recipe, ValueType type, Id tuples, int components)
{
  return { type, tuples, components, components, nullptr, {}, Location::Unmade, {}, {},
    std::move(recipe) };
}

}

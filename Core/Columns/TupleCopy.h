// Copying tuples by their width in bytes, whatever their type.
#pragma once

#include "Recipe.h"

#include <cstring>
#include <type_traits>

namespace winnow
{

/// Copies one part of a tuple into its place in an interleaved array. Width is 0 if the size is
/// known only at run time.
template <int Width>
struct PartCopy
{
  const char* From;
  Id FromStep;
  char* To;
  Id ToStep;
  Id Bytes;

  void operator()(Id from, Id to) const
  {
    std::memcpy(this->To + to * this->ToStep, this->From + from * this->FromStep,
      Width > 0 ? Width : this->Bytes);
  }
};

/// Calls loop(copy) for each part: the whole tuple if its components are together, else each one.
template <typename Loop>
void ForEachPart(const Array& array, void* interleaved, const Loop& loop)
{
  const Id valueBytes = SizeOf(array.Type);
  const int parts = array.Columns ? array.Components : 1;
  const Id bytes = array.TupleBytes() / parts;
  for (int part = 0; part < parts; ++part)
  {
    const auto run = [&](auto width)
    {
      loop(PartCopy<decltype(width)::value>{ array.Component(part).Data<char>(),
        array.Stride * valueBytes, static_cast<char*>(interleaved) + part * bytes,
        array.TupleBytes(), bytes });
    };
    const auto runIfAny = [&](auto... widths)
    { return ((bytes == widths && (run(widths), true)) || ...); };
    using std::integral_constant;
    if (!runIfAny(integral_constant<int, 1>{}, integral_constant<int, 2>{},
          integral_constant<int, 4>{}, integral_constant<int, 8>{}, integral_constant<int, 12>{},
          integral_constant<int, 16>{}, integral_constant<int, 24>{}))
    {
      run(integral_constant<int, 0>{});
    }
  }
}

/// Copies all of a host array, interleaved.
inline void PackTuples(const Array& array, void* packed)
{
  if (array.Made)
  {
    array.Made->Write({ array.FirstMade, array.FirstMade + array.Tuples }, packed);
    return;
  }
  if (array.IsPacked())
  {
    std::memcpy(packed, array.First, array.Bytes());
    return;
  }
  ForEachPart(array, packed,
    [count = array.Tuples](auto copy)
    {
      for (Id tuple = 0; tuple < count; ++tuple)
      {
        copy(tuple, tuple);
      }
    });
}

}

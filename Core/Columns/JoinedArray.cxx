#include "Runtime/Link.h"
#include "Together.h"
#include "TupleCopy.h"

#include <winnow/Cast.h>
#include <winnow/Joined.h>
#include <winnow/Transfer.h>

#include <limits>

namespace winnow
{

ValueType Promote(ValueType first, ValueType second)
{
  const auto holds = [](ValueType wide, ValueType narrow)
  {
    const auto traits = [](auto zero)
    {
      using Limits = std::numeric_limits<decltype(zero)>;
      return std::array<int, 3>{ Limits::digits, Limits::is_signed, !Limits::is_integer };
    };
    const auto has = Dispatch(wide, traits);
    const auto needs = Dispatch(narrow, traits);
    return std::equal(has.begin(), has.end(), needs.begin(), std::greater_equal<>());
  };
  auto type = std::max(first, second);
  while (type != ValueType::Float64 && !(holds(type, first) && holds(type, second)))
  {
    type = static_cast<ValueType>(static_cast<int>(type) + 1);
  }
  return type;
}

Array Blank(ValueType type, Id tuples, int components)
{
  Array blank = Array::Allocate(type, 1, components);
  Dispatch(type,
    [&](auto zero)
    {
      using T = decltype(zero);
      std::fill_n(blank.Data<T>(), components, std::numeric_limits<T>::quiet_NaN());
    });
  blank.Tuples = tuples;
  blank.Stride = 0;
  return blank;
}

JoinedArray::JoinedArray(const Array& only)
  : JoinedArray({ only }, only.Type, only.Components)
{
}

JoinedArray::JoinedArray(std::vector<Array> parts, ValueType type, int components)
  : Parts(std::move(parts))
  , Type(type)
  , Components(components)
{
  for (Array& part : this->Parts)
  {
    if (part.Components != components || (part.Tuples > 0 && Promote(part.Type, type) != type))
    {
      throw InvalidInput("a part of a joined array has other components, or a wider type");
    }
    part = part.Type == type ? part : Cast(part, type);
    this->Tuples.Append(part.Tuples);
  }
}

Array Upload(Context& context, const JoinedArray& array)
{
  if (array.Parts.size() == 1)
  {
    return Upload(context, array.Parts.front());
  }
  Array copy = Array::Allocate(context, array.Type, array.Count(), array.Components);
  Send(context, copy.Data<void>(), copy.Tuples, copy.TupleBytes(),
    [&](void* slot, Span piece)
    {
      array.Tuples.ForEachPart(piece,
        [&](Id part, Span own, Id before)
        {
          PackTuples(
            array.Parts[part].Slice(own), static_cast<char*>(slot) + before * copy.TupleBytes());
        });
    });
  return copy;
}

Array GatherJoined(const JoinedArray& array, const GatherMap& map)
{
  Context host(Location::Host);
  // A map in any order would need a search for each tuple's part.
  if (array.Parts.size() == 1 || map.Ids)
  {
    return Gather(host, Upload(host, array), map);
  }
  if (RequireOn(host, map.Flags); array.Count() != map.SourceCount)
  {
    throw InvalidInput("the joined array to gather is not as long as its map's input");
  }
  Array output = Array::Allocate(array.Type, map.Count, array.Components);
  ForEachSpan(static_cast<Id>(array.Parts.size()), 1,
    [&](Span part)
    {
      if (const Span tuples = array.Tuples.ItemsOf(part.Begin); tuples.Size() > 0)
      {
        GatherInto(
          output, MappedBefore(map, tuples.Begin), array.Parts[part.Begin], SliceOf(map, tuples));
      }
    });
  return output;
}

}

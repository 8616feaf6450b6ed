#include "HostGather.h"
#include "TupleCopy.h"

#include <winnow/Joined.h>

#include <limits>

namespace winnow
{

namespace
{

class JoinedParts final : public Recipe
{
public:
  void Write(Span tuples, void* packed) const override
  {
    this->Tuples.ForEachPart(tuples,
      [&](Id part, Span own, Id before)
      {
        const Array& array = this->Parts[part];
        PackTuples(array.Slice(own), static_cast<char*>(packed) + before * array.TupleBytes());
      });
  }

  bool GatherInto(const Array& whole, Id first, const GatherMap& map) const override
  {
    ForEachSpan(static_cast<Id>(this->Parts.size()), 1,
      [&](Span part)
      {
        const Span items = this->Tuples.ItemsOf(part.Begin);
        if (const Span own{ items.Begin, std::min(items.End, map.SourceCount) }; own.Size() > 0)
        {
          winnow::GatherInto(whole, first + MappedBefore(map, own.Begin), this->Parts[part.Begin],
            SliceOf(map, own));
        }
      });
    return true;
  }

  std::vector<Array> Parts;
  Partition Tuples;
};

}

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

Array Join(std::vector<Array> parts, ValueType type, int components)
{
  const auto joined = std::make_shared<JoinedParts>();
  for (Array& part : parts)
  {
    if (part.Components != components || (part.Tuples > 0 && Promote(part.Type, type) != type))
    {
      throw InvalidInput("a part of a joined array has other components, or a wider type");
    }
    part = part.Type == type ? part : Cast(part, type);
    joined->Tuples.Append(part.Tuples);
  }
  if (parts.size() == 1 || components == 0)
  {
    return components > 0 ? parts.front() : Array{};
  }
  joined->Parts = std::move(parts);
  return ArrayOf(joined, type, joined->Tuples.Total(), components);
}

}

#include "Runtime/Environment.h"

#include <winnow/SampleSet.h>

#include <algorithm>
#include <string>

namespace winnow
{
namespace
{

const void* Skip(const void* first, Id values, ValueType type)
{
  return static_cast<const char*>(first) + values * SizeOf(type);
}

}

Array Array::Allocate(ValueType type, Id tuples, int components)
{
  const Memory memory(AllocateHost(tuples * components * SizeOf(type)), FreeHost);
  return { type, tuples, components, components, memory.get(), {}, Location::Host, memory, {} };
}

Array Array::Allocate(Context& context, ValueType type, Id tuples, int components)
{
  const Memory memory = context.Allocate(tuples * components * SizeOf(type));
  return { type, tuples, components, components, memory.get(), {}, context.GetLocation(), memory,
    {} };
}

Array Array::Slice(Span tuples) const
{
  if (!*this)
  {
    return {};
  }
  Array slice = *this;
  slice.Tuples = tuples.Size();
  slice.First = Skip(this->First, this->Made ? 0 : tuples.Begin * this->Stride, this->Type);
  slice.FirstMade += tuples.Begin;
  slice.Entry = nullptr;
  if (this->Columns && tuples.Begin > 0)
  {
    auto columns = std::make_shared<std::vector<const void*>>(*this->Columns);
    for (const void*& column : *columns)
    {
      column = Skip(column, tuples.Begin * this->Stride, this->Type);
    }
    slice.Columns = std::move(columns);
  }
  return slice;
}

Array Array::Component(int component) const
{
  const void* first = this->Columns ? (*this->Columns)[component]
                                    : Skip(this->First, this->First ? component : 0, this->Type);
  return { this->Type, this->Tuples, 1, this->Stride, first, {}, this->Where, this->Owner, {} };
}

ValueType IdTypeFor(Id limit)
{
  return NeedsWideIds(limit) ? ValueType::Int64 : ValueType::Int32;
}

Array AllocateIds(Context& context, Id count, Id limit)
{
  return Array::Allocate(
    context, context.SharesHostMemory() ? ValueType::Int64 : IdTypeFor(limit), count);
}

void RequireShape(const Array& array, Id tuples, int components, const char* what)
{
  if (array.Tuples != tuples)
  {
    throw InvalidInput(std::string(what) + " has " + std::to_string(array.Tuples) + " items, not " +
      std::to_string(tuples));
  }
  if (array.Components != components || components < 1)
  {
    throw InvalidInput(std::string(what) + " has " + std::to_string(array.Components) +
      " components, not " + std::to_string(std::max(components, 1)));
  }
}

const Array& RequireOn(const Context& context, const Array& array)
{
  if (array && array.Where != context.GetLocation())
  {
    throw InvalidInput("an array is not where the context works: upload or download it first");
  }
  return array; // NOLINT(bugprone-return-const-ref-from-parameter): for use within one expression
}

Id SampleSet::CheckedTupleBytes() const
{
  if (this->Values || !this->Labels)
  {
    RequireShape(
      this->Values, this->Count(), this->Magnitude ? this->Values.Components : 1, "the array");
  }
  Id bytes = this->Values.TupleBytes();
  const auto add = [&](const Array& array, const char* what, int components = 1)
  {
    if (array)
    {
      RequireShape(array, this->Count(), components, what);
      bytes += array.TupleBytes();
    }
  };
  add(this->Ghosts, "the ghost array");
  add(this->Labels, "the label array");
  add(this->Weights, "the weight array");
  add(this->Sizes.Stored, "the array of sizes");
  for (const Array& array : this->Summed)
  {
    add(array, "a summed array", array.Components);
  }
  return bytes;
}

}

// From plain vectors to Core's host arrays and back. The readers decode the layouts themselves, and
// fail on an array that was not downloaded.
#pragma once

#include <winnow/Transfer.h>

#include "Harness.h"

namespace winnow::test
{

using Ids = std::vector<Id>;
using Lists = std::vector<Ids>;

/// The two ways from host arrays to host arrays.
enum class Route
{
  /// The operation on the host's arrays, and Download.
  InPlace,
  /// Upload, the operation, Download.
  Plain
};
constexpr Route Routes[] = { Route::InPlace, Route::Plain };
const char* NameOf(Route route);

/// An array that owns its values.
template <typename T>
Array ToHostArray(std::vector<T> values, int components = 1)
{
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  Array array = Array::Of(owner->data(), static_cast<Id>(owner->size()) / components, components);
  array.Owner = owner;
  return array;
}

/// With offsets, even if the lists have one size.
IdLists ToIdLists(const Lists& lists, Id limit);
std::vector<Word> WordsFor(Id count, const Ids& flagged);

/// Interleaved, whatever the array's layout.
template <typename T>
std::vector<T> ValuesIn(const Array& array)
{
  if (array && (array.Where != Location::Host || array.Type != ValueTypeOf<T>()))
  {
    ADD_FAILURE() << "the array is not on the host, or has another type";
    return {};
  }
  return Tabulate(array.Tuples * array.Components, [&](Id index)
    { return array.Get<T>(index / array.Components, static_cast<int>(index % array.Components)); });
}

Lists ListsIn(const IdLists& lists);
/// The input id of each result tuple.
Ids SourcesIn(const GatherMap& map);

/// The tuples with these ids.
template <typename T>
std::vector<T> Picked(const std::vector<T>& values, const Ids& ids, Id components = 1)
{
  return Tabulate(static_cast<Id>(ids.size()) * components,
    [&](Id index) { return values[ids[index / components] * components + index % components]; });
}

}

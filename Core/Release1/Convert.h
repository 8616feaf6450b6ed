// Between release 1.0's types and today's.
#pragma once

#include <winnow/Cells.h>
#include <winnow/SampleSet.h>
#include <winnow/Samples.h>
#include <winnow/Selection.h>

namespace winnow::release1
{

/// Its values must outlive the result.
Array ToArray(const ArrayView& view);
/// The same, with its device copy made from its origin if that can be done.
Array ToArray(Context& context, const ArrayView& view);
Array ToArray(Context& context, const std::optional<ArrayView>& view);
IdLists ToLists(const ListedCells& cells, Id pointCount);
SampleSet ToSamples(Context& context, const Samples& samples);

/// The values of a packed host array, from AllocateHost: its own if nothing else has them.
void* TakeValues(Array array);

template <typename T>
HostBuffer<T> ToBuffer(Array array)
{
  const Id count = array.Bytes() / Id{ sizeof(T) };
  return array ? HostBuffer<T>(static_cast<T*>(TakeValues(std::move(array))), count)
               : HostBuffer<T>();
}

/// Null unless the array has a cache entry.
std::shared_ptr<Residence> HomeOf(const Array& array);
Selection ToSelection(GatherMap map);
CellList ToCellList(IdLists lists);

}

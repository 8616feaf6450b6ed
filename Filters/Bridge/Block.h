// One block of a filter's input while it is worked on: all that the readers and writers need.
#pragma once

#include "Arrays.h"

#include <winnow/Cache.h>

#include <map>

class vtkDataObject;
class vtkDataSet;

namespace vtkwinnow
{

class DataSetCache;

struct WINNOWFILTERS_EXPORT Block
{
  /// For reading alone, with no cache beyond itself.
  static Block OnItsOwn(winnow::Context& context, vtkDataObject* data);

  /// Has the block read another data set, with its cache or, given none, one for this run.
  void ReplaceInput(vtkDataSet* input, std::shared_ptr<DataSetCache> cache = nullptr);

  /// Whether results should stay on the device for the next filter.
  bool CachesOutput() const { return this->OutputCache != nullptr; }

  /// For host code. An array that has to be copied is copied once.
  const winnow::Array& View(vtkDataArray* array, winnow::Id tuples);
  /// For an operation, with its cache entry: one component or, below 0, all.
  winnow::Array Read(vtkDataArray* array, winnow::Id tuples, int component = -1);
  /// The same for one that takes device arrays: those that are where the context works stay there.
  winnow::Array ReadInPlace(vtkDataArray* array, winnow::Id tuples, int component = -1);
  /// The ghost flags of the points, cells or rows as bytes, whatever type they were saved in.
  winnow::Array ReadGhosts(int association);
  /// New ghost flags, which also hide the points or cells that are not flagged in `shown`. If that
  /// is on the device, so is the result, for as long as `lasts`.
  winnow::Array GhostsThatHide(
    int association, const winnow::Array& shown, winnow::CacheEntry::Lifetime lasts);

  /// Tells the next filter that an array of the output, or its mesh if that is null, was taken from
  /// this one of the input. Without a map, they have the same values.
  void Trace(vtkDataArray* output, vtkDataArray* input, const winnow::GatherMap& map = {}) const;
  /// Or that it is new, and has its device copy in this entry, if any.
  void Keep(vtkDataArray* output, const std::shared_ptr<winnow::CacheEntry>& entry) const;

  winnow::Context& Context;
  vtkDataObject* Data;
  /// Null for a table.
  vtkDataSet* Input;
  /// Null unless the filter maps blocks. It starts empty but for the input's field data.
  vtkDataSet* Output;
  std::shared_ptr<DataSetCache> Cache;
  std::shared_ptr<DataSetCache> OutputCache;
  std::map<vtkDataArray*, winnow::Array> Views;
  /// Among the leaves of the input, if the filter maps blocks.
  std::size_t Index = 0;
};

}

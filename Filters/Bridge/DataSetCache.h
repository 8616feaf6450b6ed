// The cache entries of one data set, under the rule in winnow/Cache.h. They all go once it, any of
// its parts, or the composite that it is in is modified or deleted. Thread-safe.
#pragma once

#include "WinnowFiltersModule.h"

#include <winnow/Cache.h>
#include <winnow/GatherMap.h>

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>
#include <vtkTimeStamp.h>

#include <map>

class vtkDataObject;

namespace vtkwinnow
{

/// What an entry holds of its array: a component (0 and up), or one of these.
enum Part : int
{
  WholeArray = -1,
  /// Ghost flags that were saved in another type.
  AsBytes = -2,
  /// These are the mesh's, and go with no array.
  MeshCorners = -3,
  MeshTypes = -4,
  MeshPoints = -5,
  MeshFacesOfCells = -6,
  MeshPointsOfFaces = -7,
  MeshNeighbours = -8,
  /// Where curved and linear cells are not neighbours.
  MeshNeighboursByOrder = -9
};

class DataSetCache : public std::enable_shared_from_this<DataSetCache>
{
public:
  /// The one that is still valid, or a new one. `root` is the composite, or the block itself.
  WINNOWFILTERS_EXPORT static std::shared_ptr<DataSetCache> Of(
    vtkDataObject* block, vtkDataObject* root);

  /// One that no data set has yet: for a single run, or for an output.
  explicit DataSetCache(winnow::CacheEntry::Lifetime lasts)
    : Lasts(lasts)
  {
  }
  /// Makes it an output block's. That and its root must be complete.
  void Assign(vtkDataObject* block, vtkDataObject* root);

  std::shared_ptr<winnow::CacheEntry> EntryOf(vtkDataArray* array, int part);

  /// How an output came to be, as in Block: an array, or the mesh if that is null, is new,
  void SetEntry(vtkDataArray* array, std::shared_ptr<winnow::CacheEntry> entry);
  /// or was taken from one that `source` has;
  void SetSource(
    vtkDataArray* array, DataSetCache& source, vtkDataArray* from, const winnow::GatherMap& map);
  /// or the mesh and all that `copy` has in common with `original` are the same.
  void SetShallowCopy(vtkDataObject* copy, vtkDataObject* original, DataSetCache& source);

private:
  struct Source
  {
    std::weak_ptr<DataSetCache> Cache;
    vtkDataArray* From = nullptr;
    /// Its flags have an entry but no host values. Without them, the values are the same.
    winnow::GatherMap Map;
  };
  class Watcher;

  static std::shared_ptr<DataSetCache> Current(vtkDataObject* block, vtkDataObject* root);
  void Register(vtkDataObject* block, vtkDataObject* root);
  bool IsValid() const;
  std::shared_ptr<winnow::CacheEntry> FindEntry(vtkDataArray* array, int part);
  static winnow::Array ReadSource(const Source& source, int part);

  winnow::CacheEntry::Lifetime Lasts;
  /// Null until it is assigned, and once it is dropped.
  vtkDataObject* Data = nullptr;
  std::vector<vtkMTimeType> Version;
  vtkTimeStamp Made;
  std::shared_ptr<DataSetCache> Root;
  std::map<std::pair<vtkDataArray*, int>, std::shared_ptr<winnow::CacheEntry>> Entries;
  std::map<vtkDataArray*, Source> Sources;
  /// Until it is assigned, so that no array of the output takes the address of a discarded one.
  std::vector<vtkSmartPointer<vtkDataArray>> Named;
};

}

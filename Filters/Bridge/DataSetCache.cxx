#include "DataSetCache.h"

#include "Arrays.h"
#include "CellArrays.h"
#include "DataSets.h"

#include <winnow/Fork.h>

#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkFieldData.h>

#include <mutex>
#include <set>
#include <unordered_map>

using winnow::Array, winnow::CacheEntry, winnow::Id;

namespace vtkwinnow
{
namespace
{

struct Registry
{
  /// Never destroyed: data sets may be deleted while the process exits.
  static Registry& Get()
  {
    return winnow::Once([] { return Registry(); });
  }

  /// Guards every cache too.
  winnow::ForkSafeMutex Mutex;
  std::unordered_map<vtkObject*, std::shared_ptr<DataSetCache>> Caches;
};

std::set<vtkDataArray*> ArraysOf(vtkDataObject* data)
{
  std::set<vtkDataArray*> arrays{ nullptr, StoredPoints(data) };
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data))
  {
    arrays.insert(GetCellTypes(grid));
  }
  for (const int type : { vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::ROW })
  {
    vtkFieldData* fields = data->GetAttributesAsFieldData(type);
    for (int index = 0; fields && index < fields->GetNumberOfArrays(); ++index)
    {
      arrays.insert(fields->GetArray(index));
    }
  }
  return arrays;
}

}

class DataSetCache::Watcher : public vtkCommand
{
public:
  static Watcher* New() { return new Watcher; }

  static void Drop(DataSetCache& cache)
  {
    cache.Data = nullptr;
    cache.Entries.clear();
    cache.Sources.clear();
  }

  void Execute(vtkObject* data, unsigned long /*event*/, void* /*callData*/) override
  {
    const std::lock_guard lock(Registry::Get().Mutex);
    Drop(*Registry::Get().Caches.extract(data).mapped());
    data->RemoveObserver(this);
  }
};

bool DataSetCache::IsValid() const
{
  return this->Data && VersionOf(this->Data) == this->Version &&
    (!this->Root || this->Root->IsValid());
}

void DataSetCache::Register(vtkDataObject* block, vtkDataObject* root)
{
  this->Root = root != block ? Current(root, root) : nullptr;
  this->Data = block;
  this->Version = VersionOf(block);
  this->Made.Modified();
  std::shared_ptr<DataSetCache>& registered = Registry::Get().Caches[block];
  if (registered)
  {
    Watcher::Drop(*registered);
  }
  else
  {
    const vtkNew<Watcher> watcher;
    block->AddObserver(vtkCommand::ModifiedEvent, watcher);
    block->AddObserver(vtkCommand::DeleteEvent, watcher);
  }
  registered = this->shared_from_this();
}

std::shared_ptr<DataSetCache> DataSetCache::Current(vtkDataObject* block, vtkDataObject* root)
{
  const auto found = Registry::Get().Caches.find(block);
  auto cache = found != Registry::Get().Caches.end() ? found->second : nullptr;
  if (!cache || !cache->IsValid() || root->GetMTime() > cache->Made)
  {
    cache = std::make_shared<DataSetCache>(CacheEntry::BetweenRuns);
    cache->Register(block, root);
  }
  cache->Root = root != block ? Current(root, root) : cache->Root;
  return cache;
}

std::shared_ptr<DataSetCache> DataSetCache::Of(vtkDataObject* block, vtkDataObject* root)
{
  const std::lock_guard lock(Registry::Get().Mutex);
  return Current(block, root);
}

void DataSetCache::Assign(vtkDataObject* block, vtkDataObject* root)
{
  this->Named.clear();
  const std::lock_guard lock(Registry::Get().Mutex);
  this->Register(block, root);
}

std::shared_ptr<CacheEntry> DataSetCache::FindEntry(vtkDataArray* array, int part)
{
  const auto found = this->Sources.find(array);
  const Source source = found != this->Sources.end() ? found->second : Source{};
  if (const auto cache = source.Cache.lock(); cache && !source.Map.Flags && cache->IsValid())
  {
    return cache->FindEntry(source.From, part);
  }
  std::shared_ptr<CacheEntry>& entry = this->Entries[{ array, part }];
  if (!entry)
  {
    entry = std::make_shared<CacheEntry>(this->Lasts);
    if (source.Map.Flags && part >= WholeArray)
    {
      entry->Source = [source, part] { return ReadSource(source, part); };
      entry->Map = source.Map;
    }
  }
  return entry;
}

std::shared_ptr<CacheEntry> DataSetCache::EntryOf(vtkDataArray* array, int part)
{
  const std::lock_guard lock(Registry::Get().Mutex);
  return this->FindEntry(array, part);
}

Array DataSetCache::ReadSource(const Source& source, int part)
{
  std::unique_lock lock(Registry::Get().Mutex);
  const std::shared_ptr<DataSetCache> cache = source.Cache.lock();
  if (!cache || !cache->IsValid() || source.From->GetNumberOfTuples() < source.Map.SourceCount)
  {
    return {};
  }
  const std::shared_ptr<CacheEntry> entry = cache->FindEntry(source.From, part);
  const vtkSmartPointer<vtkDataArray> from = source.From;
  lock.unlock();
  Array view = ViewArray(from, source.Map.SourceCount);
  view = part == WholeArray ? view : view.Component(part);
  view.Owner = view.Owner ? view.Owner : std::make_shared<vtkSmartPointer<vtkDataArray>>(from);
  view.Entry = entry;
  return view;
}

void DataSetCache::SetEntry(vtkDataArray* array, std::shared_ptr<CacheEntry> entry)
{
  this->Sources.erase(array);
  this->Entries[{ array, array ? WholeArray : MeshCorners }] = std::move(entry);
  this->Named.emplace_back(array);
}

void DataSetCache::SetSource(
  vtkDataArray* array, DataSetCache& source, vtkDataArray* from, const winnow::GatherMap& map)
{
  if (!map.IsIdentity() && !map.Flags.Entry)
  {
    return;
  }
  // The host's flags may go.
  Array flags = Array::Of<winnow::Word>(nullptr, map.Flags.Tuples);
  flags.Entry = map.Flags.Entry;
  const std::lock_guard lock(Registry::Get().Mutex);
  this->Sources[array] = { source.weak_from_this(), from,
    { map.SourceCount, map.Count, map.IsIdentity() ? Array{} : flags, {}, {} } };
  if (array != from)
  {
    this->Named.emplace_back(array);
  }
}

void DataSetCache::SetShallowCopy(
  vtkDataObject* copy, vtkDataObject* original, DataSetCache& source)
{
  const std::set<vtkDataArray*> originals = ArraysOf(original);
  for (vtkDataArray* array : ArraysOf(copy))
  {
    if (originals.count(array) != 0)
    {
      this->SetSource(array, source, array, {});
    }
  }
}

}

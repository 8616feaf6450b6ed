#include "DataSetCache.h"

#include "Arrays.h"
#include "CellArrays.h"
#include "DataSets.h"

#include <winnow/Fork.h>
#include <winnow/Transfer.h>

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

/// A source array goes up in place of what was gathered from it if it is at most this many times
/// as large, since it then serves every later move of the slider.
constexpr Id WorthUploadingSource = 8;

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

DataSetCache::Home DataSetCache::Resolve(vtkDataArray* array)
{
  const auto found = this->Sources.find(array);
  const auto source = found != this->Sources.end() ? found->second.Cache.lock() : nullptr;
  if (!source || !source->IsValid())
  {
    return { this->shared_from_this(), array, {} };
  }
  return found->second.Map.Flags ? Home{ this->shared_from_this(), array, found->second }
                                 : source->Resolve(found->second.From);
}

std::shared_ptr<CacheEntry> DataSetCache::EntryOf(vtkDataArray* array, int part)
{
  const std::lock_guard lock(Registry::Get().Mutex);
  const Home home = this->Resolve(array);
  auto& entry = home.Cache->Entries[{ home.Array, part }];
  return entry = entry ? entry : std::make_shared<CacheEntry>(this->Lasts);
}

Array DataSetCache::WithEntry(winnow::Context& context, Array view, vtkDataArray* array, int part)
{
  view.Entry = this->EntryOf(array, part);
  this->GatherOnDevice(context, view, array, part, WorthUploadingSource * view.Bytes());
  return view;
}

/// Returns whether the view's copy is on the device, having uploaded no array above `mostBytes`.
bool DataSetCache::GatherOnDevice(
  winnow::Context& context, const Array& view, vtkDataArray* array, int part, Id mostBytes)
{
  if (winnow::FindCopy(context, view))
  {
    return true;
  }
  std::unique_lock lock(Registry::Get().Mutex);
  const Source source = this->Resolve(array).Origin;
  const std::shared_ptr<DataSetCache> cache = source.Cache.lock();
  const vtkSmartPointer<vtkDataArray> from = source.From;
  lock.unlock();

  const Id count = source.Map.SourceCount;
  const Id bytes = view.Bytes() + count * view.TupleBytes();
  const Array flags = winnow::FindCopy(context, source.Map.Flags);
  if (!flags || view.Tuples != source.Map.Count || from->GetNumberOfTuples() < count ||
    context.Affordable(bytes) < bytes)
  {
    return false;
  }
  Array whole =
    part == WholeArray ? ViewArray(from, count) : ViewArray(from, count).Component(part);
  whole.Entry = cache->EntryOf(from, part);
  if (!cache->GatherOnDevice(context, whole, from, part, mostBytes) && whole.Bytes() > mostBytes)
  {
    return false;
  }
  winnow::StoreCopy(context, view,
    winnow::Gather(
      context, winnow::Upload(context, whole), winnow::Compact(context, flags, count)));
  // Either array may have been written to since the one was gathered from the other.
  view.Entry->TrustedAt = 0;
  return static_cast<bool>(winnow::FindCopy(context, view));
}

void DataSetCache::SetCorners(std::shared_ptr<CacheEntry> entry)
{
  this->Sources.erase(nullptr);
  this->Entries[{ nullptr, MeshCorners }] = std::move(entry);
}

void DataSetCache::SetEntry(vtkDataArray* array, std::shared_ptr<CacheEntry> entry)
{
  this->Entries[{ array, WholeArray }] = std::move(entry);
  this->Named.emplace_back(array);
}

void DataSetCache::SetSame(vtkDataArray* array, DataSetCache& source, vtkDataArray* as)
{
  const std::lock_guard lock(Registry::Get().Mutex);
  this->Sources[array] = { source.weak_from_this(), as, {} };
  if (array != as)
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
      this->SetSame(array, source, array);
    }
  }
}

void DataSetCache::SetGathered(
  vtkDataArray* array, DataSetCache& source, vtkDataArray* from, const winnow::GatherMap& map)
{
  if (map.Flags.Entry)
  {
    Array flags = Array::Of<winnow::Word>(nullptr, map.Flags.Tuples);
    flags.Entry = map.Flags.Entry;
    this->Sources[array] = { source.weak_from_this(), from,
      { map.SourceCount, map.Count, flags, {}, {} } };
    this->Named.emplace_back(array);
  }
}

}

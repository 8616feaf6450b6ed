#include "DeviceCopies.h"

#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkTimeStamp.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace vtkwinnow
{

struct Record
{
  /// Null once the record is dropped.
  vtkObject* Object = nullptr;
  vtkDataObject* Holder = nullptr;
  vtkTimeStamp Made;
  /// Appending to an array does not modify it.
  vtkIdType Length = 0;
  bool IsOutput = false;
  std::map<int, std::shared_ptr<winnow::Residence>> Homes;
  std::weak_ptr<Record> Source;
  winnow::Id SourceTuples = 0;
  std::shared_ptr<winnow::Residence> Selected;

  void Drop() { *this = {}; }
};

namespace
{

using Records = std::vector<std::shared_ptr<Record>>;

struct Registry
{
  /// Never destroyed: arrays may be deleted while the process exits.
  static Registry& Get()
  {
    static auto* registry = new Registry;
    return *registry;
  }

  std::mutex Mutex;
  /// Each record stands under its object and under its holder.
  std::unordered_map<vtkObject*, Records> Watched;
};

class Watcher : public vtkCommand
{
public:
  static Watcher* New() { return new Watcher; }

  void Execute(vtkObject* object, unsigned long /*event*/, void* /*data*/) override
  {
    Registry& registry = Registry::Get();
    const std::lock_guard lock(registry.Mutex);
    for (const auto& record : registry.Watched[object])
    {
      record->Drop();
    }
    registry.Watched.erase(object);
    object->RemoveObserver(this);
  }
};

vtkIdType LengthOf(vtkObject* object)
{
  auto* array = vtkDataArray::SafeDownCast(object);
  return array ? array->GetNumberOfValues() : 0;
}

std::shared_ptr<Record> AddRecord(Registry& registry, vtkObject* object, vtkDataObject* holder)
{
  auto record = std::make_shared<Record>();
  record->Object = object;
  record->Holder = holder;
  record->Length = LengthOf(object);
  record->Made.Modified();
  for (vtkObject* watched : { object, static_cast<vtkObject*>(holder) })
  {
    const auto [entry, isNew] = registry.Watched.try_emplace(watched);
    if (isNew)
    {
      const vtkNew<Watcher> watcher;
      watched->AddObserver(vtkCommand::ModifiedEvent, watcher);
      watched->AddObserver(vtkCommand::DeleteEvent, watcher);
    }
    Records& records = entry->second;
    records.erase(std::remove_if(records.begin(), records.end(),
                    [](const auto& other) { return !other->Object; }),
      records.end());
    records.push_back(record);
  }
  return record;
}

/// Null if there is none, or it has been dropped.
std::shared_ptr<Record> SourceOf(const Record& record)
{
  auto source = record.Source.lock();
  return source && source->Object && source->Length == LengthOf(source->Object) ? source : nullptr;
}

}

std::shared_ptr<Record> FindRecord(const Sighting& sighting)
{
  Registry& registry = Registry::Get();
  const std::lock_guard lock(registry.Mutex);
  if (const auto found = registry.Watched.find(sighting.Object); found != registry.Watched.end())
  {
    for (const auto& record : found->second)
    {
      // Any other copy of a data set may have been written to in place, and only it told so.
      const bool own = record->Holder == sighting.Holder;
      if (record->Object != sighting.Object || !(own || (sighting.FromWinnow && record->IsOutput)))
      {
        continue;
      }
      if (record->Length == LengthOf(sighting.Object) && (!own || sighting.Changed < record->Made))
      {
        return record;
      }
      record->Drop();
    }
  }
  return AddRecord(registry, sighting.Object, sighting.Holder);
}

void RecordOutput(const Derivation& derivation, vtkDataObject* holder)
{
  Registry& registry = Registry::Get();
  const std::lock_guard lock(registry.Mutex);
  const auto record = AddRecord(registry, derivation.Object, holder);
  record->IsOutput = true;
  record->Source = derivation.Source;
  record->SourceTuples = derivation.SourceTuples;
  record->Selected = derivation.Selected;
  record->Homes[MeshCells] = derivation.Cells;
}

Whereabouts Locate(const std::shared_ptr<Record>& record, int part)
{
  const std::lock_guard lock(Registry::Get().Mutex);
  std::shared_ptr<Record> owner = record;
  while (!owner->Selected && SourceOf(*owner))
  {
    owner = SourceOf(*owner);
  }
  auto& home = owner->Homes[part];
  if (!home)
  {
    home = std::make_shared<winnow::Residence>(winnow::Residence::Term::Kept);
  }
  Whereabouts whereabouts{ home, {} };
  if (const auto source = SourceOf(*owner); source && !home->IsFilled())
  {
    whereabouts.From = { source->Object, source, owner->SourceTuples, owner->Selected, nullptr };
  }
  return whereabouts;
}

}

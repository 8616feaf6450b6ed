#include "Convert.h"

#include "../Runtime/DeviceMemory.h"

#include <winnow/Transfer.h>

#include <map>
#include <mutex>

namespace winnow
{

/// Kept apart, since a Residence has the size that release 1.0 gave it.
struct ResidenceEntries
{
  static ResidenceEntries& Get()
  {
    static auto* entries = new ResidenceEntries;
    return *entries;
  }

  static std::shared_ptr<CacheEntry> Of(
    const Residence* home, std::shared_ptr<CacheEntry> given = {})
  {
    if (!home)
    {
      return nullptr;
    }
    const bool kept = home->Lease == Residence::Term::Kept;
    const std::lock_guard lock(Get().Mutex);
    auto& entry = Get().Entries[home];
    entry = entry ? entry : std::move(given);
    return entry = entry
      ? entry
      : std::make_shared<CacheEntry>(kept ? CacheEntry::BetweenRuns : CacheEntry::OneRun);
  }

  std::mutex Mutex;
  std::map<const Residence*, std::shared_ptr<CacheEntry>> Entries;
};

Residence::~Residence()
{
  const std::lock_guard lock(ResidenceEntries::Get().Mutex);
  ResidenceEntries::Get().Entries.erase(this);
}

bool Residence::IsFilled() const
{
  const auto entry = ResidenceEntries::Of(this);
  return DeviceMemory::Get().Find(*entry, Location::Gpu).Values ||
    DeviceMemory::Get().Find(*entry, Location::MockGpu).Values;
}

namespace release1
{

Array ToArray(const ArrayView& view)
{
  Array array{ view.Type, view.Tuples, view.Components(), view.Stride,
    view.Columns.empty() ? nullptr : view.Columns[0], {}, Location::Host, view.Owner,
    ResidenceEntries::Of(view.Home.get()) };
  if (view.Tuples > 0 && !view.IsInterleaved())
  {
    array.Columns = std::make_shared<std::vector<const void*>>(view.Columns);
  }
  return array;
}

Array ToArray(Context& context, const ArrayView& view)
{
  Array array = ToArray(view);
  if (view.Origin && array.Entry && !FindCopy(context, array))
  {
    const Id count = view.Origin->Source.Tuples;
    Array flags = Array::Of<Word>(nullptr, WordCount(count));
    flags.Entry = ResidenceEntries::Of(view.Origin->Selected.get());
    const Id bytes = (count + array.Tuples) * array.TupleBytes();
    if (flags = FindCopy(context, flags); flags && context.Affordable(bytes) == bytes)
    {
      const Array source = Upload(context, ToArray(context, view.Origin->Source));
      StoreCopy(context, array, Gather(context, source, Compact(context, flags, count)));
    }
  }
  return array;
}

Array ToArray(Context& context, const std::optional<ArrayView>& view)
{
  return view ? ToArray(context, *view) : Array{};
}

IdLists ToLists(const ListedCells& cells, Id pointCount)
{
  const auto toArray = [](const IdsView& ids)
  {
    return ids.Wide ? Array::Of(static_cast<const Id*>(ids.Values), ids.Count)
                    : Array::Of(static_cast<const std::int32_t*>(ids.Values), ids.Count);
  };
  const bool hasOffsets = cells.Offsets.Values != nullptr;
  IdLists lists{ cells.Count, hasOffsets ? 0 : cells.CellSize, pointCount,
    toArray(cells.Connectivity), hasOffsets ? toArray(cells.Offsets) : Array{} };
  lists.Ids.Entry = ResidenceEntries::Of(cells.Home.get());
  return lists;
}

SampleSet ToSamples(Context& context, const Samples& samples)
{
  return { ToArray(context, samples.Values.Array), samples.Values.Magnitude,
    ToArray(context, samples.Ghosts), samples.SkippedBits, {}, {}, {} };
}

void* TakeValues(Array array)
{
  using Deleter = decltype(&FreeHost);
  if (!std::get_deleter<Deleter>(array.Owner) || array.Owner.use_count() > 1 ||
    array.Owner.get() != array.First)
  {
    Context host(Location::Host);
    array = Gather(host, array, GatherMap::Identity(array.Tuples));
  }
  *std::get_deleter<Deleter>(array.Owner) = [](void* /*values*/) {};
  return array.Data<void>();
}

std::shared_ptr<Residence> HomeOf(const Array& array)
{
  auto home = array.Entry ? std::make_shared<Residence>(Residence::Term::Kept) : nullptr;
  ResidenceEntries::Of(home.get(), array.Entry);
  return home;
}

Selection ToSelection(GatherMap map)
{
  const auto home = HomeOf(map.Flags);
  return { ToBuffer<Word>(std::move(map.Flags)), map.SourceCount, home };
}

CellList ToCellList(IdLists lists)
{
  Array offsets = lists.Offsets ? std::move(lists.Offsets) : Sequence(lists.Count + 1, lists.Size);
  return { ToBuffer<Id>(std::move(offsets)),
    lists.Ids ? ToBuffer<Id>(std::move(lists.Ids)) : HostBuffer<Id>(0) };
}

}
}

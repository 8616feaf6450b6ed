#include "Staging.h"

#include "../Host/TupleCopy.h"
#include "../Runtime/Transfer.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

using CopyPointer = std::shared_ptr<const DeviceCopy>;

CopyPointer FindCopy(const Context& context, const std::shared_ptr<Residence>& home)
{
  return home ? DeviceLedger::Get().Find(*home, context.GetBackend()) : nullptr;
}

DeviceCopy AllocateCopy(Context& context, const ArrayView& view, Id tuples)
{
  DeviceCopy copy;
  copy.Bytes = tuples * view.TupleBytes();
  copy.Values = context.Allocate(copy.Bytes);
  return copy;
}

DeviceCopy UploadTuples(Context& context, const ArrayView& view, Span tuples)
{
  DeviceCopy copy = AllocateCopy(context, view, tuples.Size());
  const bool packed = view.IsPacked();
  Upload(context, copy.Values.get(), tuples.Size(), view.TupleBytes(),
    [&](void* staging, Span piece)
    {
      const Id first = tuples.Begin + piece.Begin;
      if (packed)
      {
        std::memcpy(staging, static_cast<const char*>(view.Columns[0]) + first * view.TupleBytes(),
          piece.Size() * view.TupleBytes());
        return;
      }
      ForEachPart(view, staging,
        [&](auto part)
        {
          for (Id tuple = 0; tuple < piece.Size(); ++tuple)
          {
            part(first + tuple, tuple);
          }
        });
    });
  return copy;
}

/// Makes the array on the device as its filter made it on the host, if that can be done.
std::optional<DeviceCopy> GatherFromOrigin(Context& context, const ArrayView& view)
{
  const CopyPointer selected = view.Origin ? FindCopy(context, view.Origin->Selected) : nullptr;
  if (!selected)
  {
    return std::nullopt;
  }
  const ArrayView& source = view.Origin->Source;
  const Id bytes = (source.Tuples + view.Tuples) * view.TupleBytes();
  if (context.Affordable(bytes) < bytes)
  {
    return std::nullopt;
  }
  const Memory pin = Pin(context, selected);
  const Id words = WordCount(source.Tuples);
  const RankPortal kept{ { static_cast<const Word*>(selected->Values.get()), words },
    { static_cast<const Id*>(selected->Index.get()), words } };
  const StagedArray staged = StageArray(context, source, { 0, source.Tuples });
  DeviceCopy copy = AllocateCopy(context, view, view.Tuples);
  GatherKept(context, staged.Portal, kept, copy.Values.get());
  context.Synchronize();
  return copy;
}

}

void GatherKept(Context& context, ValuePortal from, RankPortal kept, void* to)
{
  ForEachFlagged(context, kept.Flags,
    [=] WINNOW_HD(Id tuple)
    {
      const Id first = kept.Rank(tuple) * from.Components;
      for (int component = 0; component < from.Components; ++component)
      {
        Dispatch(from.Type,
          [&](auto zero)
          {
            using T = decltype(zero);
            static_cast<T*>(to)[first + component] = from.Get<T>(tuple, component);
          });
      }
    });
}

StagedArray StageArray(Context& context, const ArrayView& view, Span tuples)
{
  if (context.SharesHostMemory())
  {
    return { ValuePortal::InPlace(view, tuples.Begin), nullptr };
  }
  CopyPointer copy = FindCopy(context, view.Home);
  if (copy && copy->Bytes != view.Tuples * view.TupleBytes())
  {
    copy = nullptr;
  }
  const Id skip = copy ? tuples.Begin : 0;
  if (!copy)
  {
    const bool whole = tuples.Size() == view.Tuples;
    std::optional<DeviceCopy> gathered = whole ? GatherFromOrigin(context, view) : std::nullopt;
    copy = std::make_shared<DeviceCopy>(
      gathered ? std::move(*gathered) : UploadTuples(context, view, tuples));
    if (whole && view.Home)
    {
      DeviceLedger::Get().Store(*view.Home, copy, context);
    }
  }
  return { { copy->Values.get(), nullptr, skip, view.Components(), view.Components(), view.Type },
    Pin(context, copy) };
}

StagedArray StageArray(Context& context, const std::optional<ArrayView>& view, Span tuples)
{
  return view ? StageArray(context, *view, tuples) : StagedArray{};
}

StagedSamples::StagedSamples(Context& context, const Samples& samples, Span tuples)
  : Values(StageArray(context, samples.Values.Array, tuples))
  , Ghosts(StageArray(context, samples.Ghosts, tuples))
  , Portal{ this->Values.Portal, samples.Values.Magnitude, this->Ghosts.Portal,
    samples.SkippedBits }
{
}

void RequireShape(const ArrayView& view, Id tuples, int components, const char* what)
{
  detail::RequireSize(view.Tuples, tuples, what);
  if (view.Components() != components || components < 1)
  {
    throw InvalidInput(std::string(what) + " has " + std::to_string(view.Components()) +
      " components, not " + std::to_string(std::max(components, 1)));
  }
}

void RequireShape(const Scalars& scalars, Id tuples)
{
  RequireShape(
    scalars.Array, tuples, scalars.Magnitude ? scalars.Array.Components() : 1, "the array");
}

void RequireShape(const Samples& samples)
{
  RequireShape(samples.Values, samples.Count());
  if (samples.Ghosts)
  {
    RequireShape(*samples.Ghosts, samples.Count(), 1, "the ghost array");
  }
}

void RequireDeviceBytes(Context& context, Id bytes, const char* job)
{
  if (const Id available = context.Affordable(bytes); available < bytes)
  {
    throw OutOfMemory(std::string("out of device memory: ") + job + " needs " +
      std::to_string(bytes) + " bytes, and " + std::to_string(available) + " are available");
  }
}

Id ChunkBudget(Context& context, Id wanted)
{
  // The slack is for the primitives' scratch, and for the flags that later passes allocate.
  const Id withSlack = wanted + wanted / 8;
  const Id available = context.Affordable(withSlack);
  return available == withSlack ? wanted : available / 2;
}

std::vector<Span> PlanChunks(Context& context, Span items, Id itemBytes)
{
  const Id wanted = items.Size() * itemBytes;
  const Id budget = ChunkBudget(context, wanted);
  const Id length =
    budget == wanted ? items.Size() : std::max<Id>(budget / itemBytes / WordBits, 1) * WordBits;
  std::vector<Span> chunks;
  for (Id first = items.Begin; first < items.End; first += length)
  {
    chunks.push_back({ first, std::min(items.End, first + length) });
  }
  return chunks;
}

Memory Pin(Context& context, std::shared_ptr<const DeviceCopy> copy)
{
  void* values = copy->Values.get();
  return { values, [&queue = context.GetQueue(), held = std::move(copy)](void* /*values*/) mutable
    {
      queue.Drain();
      held.reset();
    } };
}

std::shared_ptr<Residence> KeepOnDevice(Context& context, DeviceCopy copy)
{
  if (context.SharesHostMemory())
  {
    return nullptr;
  }
  context.Synchronize();
  auto home = std::make_shared<Residence>(Residence::Term::Kept);
  DeviceLedger::Get().Store(*home, std::make_shared<DeviceCopy>(std::move(copy)), context);
  return home;
}

Selection DownloadSelection(Context& context, const RankedFlags& flags, Id items, bool keep)
{
  const Id bytes = WordCount(items) * Id{ sizeof(Word) + sizeof(Id) };
  return { flags.GetFlags().ToHost(context), items,
    keep ? KeepOnDevice(
             context, { flags.GetFlags().GetMemory(), flags.GetStarts().GetMemory(), bytes })
         : nullptr };
}

WINNOW_NAMESPACE_END

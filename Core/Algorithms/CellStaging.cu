#include "CellStaging.h"

#include "../Host/IdLoops.h"
#include "../Runtime/Environment.h"
#include "../Runtime/Transfer.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

Id IdBytes(bool wide)
{
  return wide ? sizeof(Id) : sizeof(std::int32_t);
}

IdsView Skipping(const IdsView& ids, Id count)
{
  return { static_cast<const char*>(ids.Values) + count * IdBytes(ids.Wide), ids.Count - count,
    ids.Wide };
}

Memory UploadIds(Context& context, const IdsView& ids, Span span, Id limit, bool wide)
{
  Memory memory = context.Allocate(span.Size() * IdBytes(wide));
  Upload(context, memory.get(), span.Size(), IdBytes(wide), [&](void* staging, Span piece)
    { PackIds(ids, { span.Begin + piece.Begin, span.Begin + piece.End }, limit, wide, staging); });
  return memory;
}

CellPortal PortalOn(const DeviceCopy& copy)
{
  return { { copy.Values.get(), 0, copy.WideIds }, { copy.Index.get(), 0, copy.WideOffsets },
    copy.CellSize };
}

CellPortal StartingAt(CellPortal portal, Id cell)
{
  if (portal.CellSize > 0)
  {
    portal.Connectivity = Skipping(portal.Connectivity, cell * portal.CellSize);
  }
  else
  {
    portal.Offsets = Skipping(portal.Offsets, cell);
  }
  return portal;
}

}

CellSource::CellSource(Context& context, const ListedCells& cells, Id pointCount)
  : Cells(cells)
  , PointCount(pointCount)
{
  if (cells.Home && !context.SharesHostMemory())
  {
    this->Whole = DeviceLedger::Get().Find(*cells.Home, context.GetBackend());
  }
  if (this->Whole && this->Whole->PointCount <= pointCount && this->Whole->CellCount == cells.Count)
  {
    this->UniformSize = this->Whole->CellSize;
    return;
  }
  this->Whole = nullptr;
  const Stopwatch stopwatch(context.GetTransferTimes().Upload);
  this->UniformSize = CheckOffsets(cells);
  // An upload checks the ids as it narrows them.
  if (context.SharesHostMemory())
  {
    CheckPointIds(cells.Connectivity, { 0, this->OffsetOf(cells.Count) }, pointCount);
  }
}

Id CellSource::OffsetOf(Id cell) const
{
  return this->UniformSize > 0 || cell == 0 ? cell * this->UniformSize
                                            : this->Cells.Offsets.Get(cell);
}

std::vector<Span> CellSource::PlanChunks(Context& context) const
{
  const Id perId = IdBytes(NeedsWideIds(this->PointCount)) * (this->Whole ? 1 : 2);
  const Id perCell = this->UniformSize > 0 ? 1 : 1 + 2 * sizeof(Id);
  const auto bytesUpTo = [&](Id cell) { return this->OffsetOf(cell) * perId + cell * perCell; };
  const Id count = this->Cells.Count;
  const Id budget = ChunkBudget(context, bytesUpTo(count));

  std::vector<Span> chunks;
  for (Id first = 0; first < count; first = chunks.back().End)
  {
    const auto endAfter = [&](Id words) { return std::min(count, first + words * WordBits); };
    Id words = 1;
    for (Id step = Id{ 1 } << BitWidth(WordCount(count)); step > 0; step /= 2)
    {
      words += bytesUpTo(endAfter(words + step)) - bytesUpTo(first) <= budget ? step : 0;
    }
    chunks.push_back({ first, endAfter(words) });
  }
  return chunks;
}

StagedCells CellSource::Stage(Context& context, Span span)
{
  if (context.SharesHostMemory())
  {
    return { StartingAt(
               { this->Cells.Connectivity, this->Cells.Offsets, this->UniformSize }, span.Begin),
      nullptr };
  }
  if (!this->Whole && span.Size() == this->Cells.Count)
  {
    this->Whole = std::make_shared<DeviceCopy>(this->UploadCells(context, span));
    if (this->Cells.Home)
    {
      DeviceLedger::Get().Store(*this->Cells.Home, this->Whole, context);
    }
  }
  if (this->Whole)
  {
    return { StartingAt(PortalOn(*this->Whole), span.Begin), Pin(context, this->Whole) };
  }
  const auto chunk = std::make_shared<DeviceCopy>(this->UploadCells(context, span));
  CellPortal portal = PortalOn(*chunk);
  portal.FirstOffset = this->OffsetOf(span.Begin);
  return { portal, Pin(context, chunk) };
}

DeviceCopy CellSource::UploadCells(Context& context, Span span) const
{
  const Span entries{ this->OffsetOf(span.Begin), this->OffsetOf(span.End) };
  DeviceCopy copy;
  copy.CellSize = this->UniformSize;
  copy.PointCount = this->PointCount;
  copy.CellCount = span.Size();
  copy.WideIds = NeedsWideIds(this->PointCount);
  copy.Values =
    UploadIds(context, this->Cells.Connectivity, entries, this->PointCount, copy.WideIds);
  copy.Bytes = entries.Size() * IdBytes(copy.WideIds);
  if (this->UniformSize == 0 && span.Size() > 0)
  {
    copy.WideOffsets = NeedsWideIds(entries.End);
    copy.Index = UploadIds(context, this->Cells.Offsets, { span.Begin, span.End + 1 },
      entries.End + 1, copy.WideOffsets);
    copy.Bytes += (span.Size() + 1) * IdBytes(copy.WideOffsets);
  }
  return copy;
}

IdBuffer::IdBuffer(Context& context, Id count, Id limit, Id* destination)
  : Count(count)
  , Values(destination)
{
  if (!destination || !context.SharesHostMemory())
  {
    this->Wide = NeedsWideIds(limit);
    this->Storage = context.Allocate(count * IdBytes(this->Wide));
    this->Values = this->Storage.get();
  }
}

void IdBuffer::Download(Context& context, Span span, Id* destination) const
{
  const void* source = Skipping(this->Reader(), span.Begin).Values;
  if (source == destination)
  {
    return;
  }
  if (this->Wide)
  {
    context.Download(destination, source, span.Size() * sizeof(Id));
    return;
  }
  winnow::Download(context, source, span.Size(), sizeof(std::int32_t),
    [destination](const void* staging, Span piece)
    {
      WidenIds(static_cast<const std::int32_t*>(staging), piece.Size(), destination + piece.Begin);
    });
}

std::shared_ptr<Residence> IdBuffer::KeepAsCells(
  Context& context, Id pointCount, Id cellSize, const Buffer<Id>& offsets) const
{
  const Id bytes = this->Count * IdBytes(this->Wide) + offsets.size() * IdBytes(true);
  return KeepOnDevice(context,
    { this->Storage, offsets.GetMemory(), bytes, cellSize, this->Wide, true, pointCount,
      cellSize > 0 ? this->Count / cellSize : offsets.size() - 1 });
}

WINNOW_NAMESPACE_END

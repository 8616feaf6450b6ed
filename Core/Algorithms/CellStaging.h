// Cells on their way to and from the backend. Ids cross the link in 32 bits where they fit, and
// the offsets of cells of one size do not cross at all.
#pragma once

#include "Staging.h"

#include <winnow/Cells.h>

WINNOW_NAMESPACE_BEGIN

struct CellPortal
{
  IdsView Connectivity;
  /// Unused if CellSize is above 0.
  IdsView Offsets;
  Id CellSize = 0;
  /// The offset at which Connectivity begins.
  Id FirstOffset = 0;

  /// Where a cell's ids are in Connectivity.
  WINNOW_HD Span Entries(Id cell) const
  {
    if (this->CellSize > 0)
    {
      return { cell * this->CellSize, (cell + 1) * this->CellSize };
    }
    return { this->Offsets.Get(cell) - this->FirstOffset,
      this->Offsets.Get(cell + 1) - this->FirstOffset };
  }
};

struct StagedCells
{
  /// Its cell 0 is the first of the span that was staged.
  CellPortal Portal;
  Memory Hold;
};

/// Checks listed cells, and stages them whole or in chunks.
class CellSource
{
public:
  CellSource(Context& context, const ListedCells& cells, Id pointCount);

  /// 0 if the sizes differ.
  Id CellSize() const { return this->UniformSize; }
  Id OffsetOf(Id cell) const;

  /// Spans that fit on the device together with a renumbered copy, at multiples of 64.
  std::vector<Span> PlanChunks(Context& context) const;
  StagedCells Stage(Context& context, Span span);

private:
  DeviceCopy UploadCells(Context& context, Span span) const;

  const ListedCells& Cells;
  Id PointCount;
  Id UniformSize = 0;
  /// All the cells, once they are on the device.
  std::shared_ptr<const DeviceCopy> Whole;
};

struct IdWriter
{
  void* Values;
  bool Wide;

  WINNOW_HD void Set(Id index, Id id) const
  {
    if (this->Wide)
    {
      static_cast<Id*>(this->Values)[index] = id;
    }
    else
    {
      static_cast<std::int32_t*>(this->Values)[index] = static_cast<std::int32_t>(id);
    }
  }
};

/// Ids that are bound for the host.
class IdBuffer
{
public:
  /// Ids are below `limit`. Given their `destination`, the CPU backend writes straight to it.
  IdBuffer(Context& context, Id count, Id limit, Id* destination = nullptr);

  IdWriter Writer() const { return { this->Values, this->Wide }; }
  IdsView Reader() const { return { this->Values, this->Count, this->Wide }; }
  void Download(Context& context, Span span, Id* destination) const;

  /// Leaves these ids on the device as the connectivity of cells, which have `offsets` unless they
  /// are all of one size.
  std::shared_ptr<Residence> KeepAsCells(
    Context& context, Id pointCount, Id cellSize, const Buffer<Id>& offsets) const;

private:
  Id Count;
  bool Wide = true;
  Memory Storage;
  void* Values;
};

WINNOW_NAMESPACE_END

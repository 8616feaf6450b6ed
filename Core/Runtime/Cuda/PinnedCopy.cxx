#include "PinnedCopy.h"

#include "Device.h"

#include <winnow/HostParallel.h>
#include <winnow/Runtime.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace winnow
{
namespace
{

/// Smaller pieces spend their time in the driver; larger ones fall out of a core's cache.
constexpr Id SlotBytes = Id{ 1 } << 20;
constexpr Id SmallestPieceBytes = Id{ 256 } << 10;
/// More threads than this add nothing once the link is full.
constexpr Id MostLanes = 32;

/// One thread's stream and slots.
struct Lane
{
  Lane()
  {
    CheckCuda(cudaMallocHost(&this->Pinned, 2 * SlotBytes), "allocating pinned host memory");
    this->Stream = this->Gpu.NewStream();
    for (cudaEvent_t& event : this->Copied)
    {
      CheckCuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
    }
  }

  void* Slot(int slot) const { return static_cast<char*>(this->Pinned) + slot * SlotBytes; }
  void Start(int slot, void* to, const void* from, Id bytes, cudaMemcpyKind kind) const
  {
    CheckCuda(cudaMemcpyAsync(to, from, bytes, kind, this->Stream), "a transfer");
    CheckCuda(cudaEventRecord(this->Copied[slot], this->Stream), "a transfer");
  }
  void Wait(int slot) const { CheckCuda(cudaEventSynchronize(this->Copied[slot]), "a transfer"); }

  Device& Gpu = Device::Get();
  void* Pinned = nullptr;
  cudaStream_t Stream = nullptr;
  std::array<cudaEvent_t, 2> Copied{};
};

/// Deals a transfer out in pieces, first come first served.
class Pieces
{
public:
  Pieces(Id items, Id itemBytes)
    : Items(items)
    , Lanes(std::min<Id>(GetThreadCount(), MostLanes))
  {
    if (itemBytes > SlotBytes)
    {
      throw InvalidInput("a tuple of " + std::to_string(itemBytes) +
        " bytes is over the limit of " + std::to_string(SlotBytes) + " for the CUDA backend");
    }
    const Id bytes =
      std::clamp(items * itemBytes / (2 * this->Lanes), SmallestPieceBytes, SlotBytes);
    this->PieceItems = std::max<Id>(bytes / itemBytes, 1);
    this->Lanes = std::min(this->Lanes, DivideUp(items, this->PieceItems));
  }

  /// Empty once all are taken.
  Span Take()
  {
    const Id first = std::min(this->Items, this->Next.fetch_add(this->PieceItems));
    return { first, std::min(this->Items, first + this->PieceItems) };
  }

  template <typename Work>
  void RunLanes(const Work& work)
  {
    const auto run = [&](Span /*lane*/)
    {
      const DeviceScope scope;
      const auto lane = Shelf<Lane>::Borrow();
      try
      {
        work(*lane);
      }
      catch (...)
      {
        this->Next = this->Items;
        cudaStreamSynchronize(lane->Stream);
        throw;
      }
    };
    ForEachSpan(this->Lanes, 1, run);
  }

private:
  Id Items;
  Id Lanes;
  Id PieceItems = 0;
  std::atomic<Id> Next{ 0 };
};

}

void PinnedUpload(void* destination, Id items, Id itemBytes, const Pack& pack)
{
  Pieces pieces(items, itemBytes);
  pieces.RunLanes(
    [&](const Lane& lane)
    {
      int slot = 0;
      for (Span piece = pieces.Take(); piece.Size() > 0; piece = pieces.Take(), slot ^= 1)
      {
        lane.Wait(slot);
        pack(lane.Slot(slot), piece);
        lane.Start(slot, static_cast<char*>(destination) + piece.Begin * itemBytes, lane.Slot(slot),
          piece.Size() * itemBytes, cudaMemcpyHostToDevice);
      }
      lane.Wait(slot ^ 1);
    });
}

void PinnedDownload(const void* source, Id items, Id itemBytes, const Unpack& unpack)
{
  Pieces pieces(items, itemBytes);
  pieces.RunLanes(
    [&](const Lane& lane)
    {
      const auto request = [&](int slot)
      {
        const Span piece = pieces.Take();
        if (piece.Size() > 0)
        {
          lane.Start(slot, lane.Slot(slot),
            static_cast<const char*>(source) + piece.Begin * itemBytes, piece.Size() * itemBytes,
            cudaMemcpyDeviceToHost);
        }
        return piece;
      };
      int slot = 0;
      for (Span piece = request(slot); piece.Size() > 0; slot ^= 1)
      {
        const Span next = request(slot ^ 1);
        lane.Wait(slot);
        unpack(lane.Slot(slot), piece);
        piece = next;
      }
    });
}

}

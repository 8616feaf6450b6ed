#include "Pieces.h"

#include "../Bridge/DataSets.h"
#include "../Read/Lattices.h"
#include "../vtkWinnowFilter.h"
#include "Run.h"

#include <winnow/HostParallel.h>

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using winnow::Array, winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Global ids stay with the points, so a lattice that has them needs no flags.
bool GoesByExtent(vtkDataSet* data)
{
  return ExtentOf(data) && data->GetNumberOfPoints() > 0 && !data->GetPointData()->GetGlobalIds();
}

/// A point belongs to the piece that owns the first of its cells.
Array FlagByWholeExtent(vtkDataSet* data, const int* whole)
{
  winnow::Context host(winnow::Location::Host);
  Block block = Block::OnItsOwn(host, data);
  const int* extent = ExtentOf(data);
  const Array cellGhosts = block.ReadGhosts(vtkDataObject::CELL);
  const bool hasGhostCells = HasAnyBits(cellGhosts, winnow::DuplicateCell);
  if (std::equal(extent, extent + 6, whole) && !hasGhostCells)
  {
    return {};
  }
  const Array before = block.ReadGhosts(vtkDataObject::POINT);
  const std::array<Id, 3> size = LatticeOf(data).Dimensions;
  Array ghosts = Array::Allocate(winnow::ValueType::UInt8, size[0] * size[1] * size[2]);
  // Along one axis: a point's first cell, or -1 if that is in another piece.
  const auto cellOf = [&](Id index, std::size_t axis)
  { return index == 0 && extent[2 * axis] <= whole[2 * axis] ? 0 : index - 1; };
  const auto flagRow = [&](Id row)
  {
    const Id y = cellOf(row % size[1], 1);
    const Id z = cellOf(row / size[1], 2);
    const Id firstCell = std::max<Id>(size[0] - 1, 1) * (y + std::max<Id>(size[1] - 1, 1) * z);
    std::uint8_t* flags = ghosts.Data<std::uint8_t>() + row * size[0];
    for (Id index = 0; index < size[0]; ++index)
    {
      const Id x = cellOf(index, 0);
      const bool isCopy = x < 0 || y < 0 || z < 0 ||
        (hasGhostCells &&
          (cellGhosts.Get<std::uint8_t>(firstCell + x) & winnow::DuplicateCell) != 0);
      flags[index] = (before ? before.Get<std::uint8_t>(row * size[0] + index) : 0) |
        (isCopy ? winnow::DuplicatePoint : 0);
    }
  };
  winnow::ForEachSpan(size[1] * size[2], winnow::DivideUp(winnow::LightGrain, size[0]),
    [&](winnow::Span rows)
    {
      for (Id row = rows.Begin; row < rows.End; ++row)
      {
        flagRow(row);
      }
    });
  return ghosts;
}

}

std::vector<vtkAlgorithm*> Upstream(vtkInformation* inputInfo)
{
  std::vector<vtkAlgorithm*> chain;
  vtkExecutive* producer = vtkExecutive::PRODUCER()->GetExecutive(inputInfo);
  for (vtkAlgorithm* next = producer ? producer->GetAlgorithm() : nullptr; next;)
  {
    chain.push_back(next);
    const bool hasInput =
      next->GetNumberOfInputPorts() > 0 && next->GetNumberOfInputConnections(0) > 0;
    next = hasInput ? next->GetInputAlgorithm() : nullptr;
  }
  return chain;
}

void RequestGhostLayer(vtkInformation* inputInfo, vtkInformation* outputInfo)
{
  using Keys = vtkStreamingDemandDrivenPipeline;
  if (outputInfo->Get(Keys::UPDATE_NUMBER_OF_PIECES()) > 1)
  {
    inputInfo->Set(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS(),
      outputInfo->Get(Keys::UPDATE_NUMBER_OF_GHOST_LEVELS()) + 1);
  }
}

winnow::Ranks RanksToAsk(const Run& run, bool aboutFaces)
{
  const std::vector<vtkAlgorithm*> chain = Upstream(run.InputInfo);
  // A merge across ranks runs on all of them, even if no piece was asked for.
  const auto joinsRanks = [&run](vtkAlgorithm* filter) { return run.HasJoinedRanks(filter); };
  if (aboutFaces && std::any_of(chain.begin(), chain.end(), joinsRanks))
  {
    return run.Ranks;
  }
  if (!run.HasAPieceOnEachRank)
  {
    return winnow::Ranks();
  }
  auto* data = vtkDataSet::SafeDownCast(run.Input);
  // Data that was handed in on each rank has no whole extent, and need not be of one type.
  if (!data || chain.empty() || chain.back()->IsA("vtkTrivialProducer"))
  {
    return run.Ranks;
  }
  // A source that makes any extent also makes the ghost cells that cover a piece's sides.
  const bool makesGhosts = ExtentOf(data) &&
    chain.back()->GetOutputInformation(0)->Has(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
  return aboutFaces && !makesGhosts && !data->IsA("vtkPolyData") ? run.Ranks : winnow::Ranks();
}

Pieces::Pieces(const Run& run)
  : Pieces(run, RanksToAsk(run, false))
{
}

Pieces::Pieces(const Run& run, winnow::Ranks ranks, const std::vector<vtkDataSet*>& standIns)
  : Ranks(std::move(ranks))
{
  std::vector<Leaf> leaves;
  this->Ranks.Together([&] { leaves = LeavesOf(run.Input, Tables::Refused); });
  for (std::size_t index = 0; index < standIns.size(); ++index)
  {
    leaves[index].Data = standIns[index] ? standIns[index] : leaves[index].Data;
  }
  this->Ghosts.resize(leaves.size());
  this->FindShared(run.Input, leaves);
  this->FlagLattices();

  const int* whole = run.InputInfo->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  if (run.IsOnePiece && this->Ranks.Count() == 1 && whole && run.Input->IsA("vtkDataSet"))
  {
    auto* data = vtkDataSet::SafeDownCast(leaves.front().Data);
    this->Ghosts.front() = GoesByExtent(data) ? FlagByWholeExtent(data, whole) : Array{};
  }
}

void Pieces::FindShared(vtkDataObject* input, const std::vector<Leaf>& leaves)
{
  std::vector<Leaf> shared;
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < leaves.size(); ++index)
  {
    const auto isAlike = [&](std::size_t other)
    {
      return other < leaves.size() &&
        WholeOf(input, leaves[other]) == WholeOf(input, leaves[index]);
    };
    if (this->Ranks.Count() > 1 || isAlike(index - 1) || isAlike(index + 1))
    {
      shared.push_back(leaves[index]);
      indices.push_back(index);
    }
  }
  const std::vector<Piece> aligned = AlignPieces(this->Ranks, input, shared);
  this->Shared.resize(leaves.size());
  for (std::size_t index = 0; index < indices.size(); ++index)
  {
    this->Shared[indices[index]] = aligned[index];
  }
}

void Pieces::FlagLattices()
{
  std::vector<std::size_t> indices;
  std::vector<Piece> lattices;
  std::vector<Array> before;
  this->Ranks.Together(
    [&]
    {
      winnow::Context host(winnow::Location::Host);
      for (std::size_t index = 0; index < this->Shared.size(); ++index)
      {
        if (const Piece& piece = this->Shared[index]; piece.Data && GoesByExtent(piece.Data))
        {
          indices.push_back(index);
          lattices.push_back(piece);
          before.push_back(Block::OnItsOwn(host, piece.Data).ReadGhosts(vtkDataObject::POINT));
        }
      }
    });
  std::vector<Array> after = before;
  FlagSharedPoints(this->Ranks, lattices, after, false);
  for (std::size_t index = 0; index < indices.size(); ++index)
  {
    if (after[index].First != before[index].First)
    {
      this->Ghosts[indices[index]] = after[index];
    }
  }
}

void Pieces::Align(Block& block) const
{
  if (vtkDataSet* aligned = this->Shared[block.Index].Data)
  {
    block.Input = aligned;
  }
}

void Pieces::FlagDuplicates(Block& block, const winnow::GatherMap& points) const
{
  if (const Array& ghosts = this->Ghosts[block.Index])
  {
    winnow::Context host(winnow::Location::Host);
    block.Output->GetPointData()->AddArray(
      Adopt(Gather(host, ghosts, points), vtkDataSetAttributes::GhostArrayName()));
  }
}

}

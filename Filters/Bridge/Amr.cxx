#include "Amr.h"

#include "Block.h"
#include "DataSets.h"

#include <vtkAMRBox.h>
#include <vtkCellData.h>
#include <vtkCompositeDataIterator.h>
#include <vtkImageData.h>
#include <vtkOverlappingAMR.h>
#if WINNOW_VTK_AMR_APART
#include <vtkAMRInformation.h>
#include <vtkUniformGrid.h>
#else
#include <vtkOverlappingAMRMetaData.h>
#endif

#include <algorithm>

using winnow::AmrBlock, winnow::Array, winnow::Id, winnow::Index3;

namespace vtkwinnow
{
namespace
{

/// For each level, its step in those of the finest.
template <typename MetaData>
std::vector<Index3> ReadStrides(MetaData* meta, unsigned levels)
{
  std::vector<Index3> strides(levels, { 1, 1, 1 });
  for (unsigned level = levels - 1; level-- > 0;)
  {
    double coarse[3];
    double fine[3] = { 1, 1, 1 };
    std::fill_n(coarse, 3, meta->HasRefinementRatio() ? meta->GetRefinementRatio(level) : 0);
    // Unlike the ratio, the spacings may differ from axis to axis.
    if (meta->HasSpacing(level) && meta->HasSpacing(level + 1))
    {
      meta->GetSpacing(level, coarse);
      meta->GetSpacing(level + 1, fine);
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      const double ratio = fine[axis] != 0 ? std::round(coarse[axis] / fine[axis]) : 1;
      const double stride = ratio * static_cast<double>(strides[level + 1][axis]);
      if (!(stride >= 1 && stride <= UINT32_MAX))
      {
        return {};
      }
      strides[level][axis] = static_cast<Id>(stride);
    }
  }
  return strides;
}

AmrBlock BlockOf(const vtkAMRBox& box, Id level, const Index3& stride)
{
  AmrBlock block{ level, { 0, {}, stride }, { 1, 1, 1 } };
  for (int axis = 0; axis < 3; ++axis)
  {
    if (!box.EmptyDimension(axis))
    {
      block.Place.First[axis] = box.GetLoCorner()[axis] * stride[axis];
      block.Cells[axis] = Id{ box.GetHiCorner()[axis] } - box.GetLoCorner()[axis] + 1;
    }
  }
  return block;
}

/// A grid may have layers of ghost cells round its box.
void FitToGrid(AmrBlock& block, vtkDataSet* grid, const double* origin)
{
  auto* image = vtkImageData::SafeDownCast(grid);
  for (int axis = 0; axis < 3; ++axis)
  {
    const Id cells = std::max<Id>(LatticeOf(grid).Dimensions[axis] - 1, 1);
    if (image && cells != block.Cells[axis])
    {
      const double steps = (image->GetOrigin()[axis] - origin[axis]) / image->GetSpacing()[axis];
      block.Place.First[axis] =
        (std::llround(steps) + image->GetExtent()[Id{ 2 } * axis]) * block.Place.Stride[axis];
    }
    block.Cells[axis] = cells;
  }
}

vtkSmartPointer<vtkDataObject> WithFlags(
  vtkOverlappingAMR* amr, const std::map<vtkDataObject*, Array>& flags)
{
  const auto copy = vtk::TakeSmartPointer<vtkCompositeDataSet>(amr->NewInstance());
  copy->CopyStructure(amr);
  copy->GetFieldData()->PassData(amr->GetFieldData());
  const auto iterator = vtk::TakeSmartPointer(amr->NewIterator());
  for (iterator->InitTraversal(); !iterator->IsDoneWithTraversal(); iterator->GoToNextItem())
  {
    vtkSmartPointer<vtkDataObject> grid = iterator->GetCurrentDataObject();
    if (const auto found = flags.find(grid); found != flags.end())
    {
      grid = vtk::TakeSmartPointer(found->first->NewInstance());
      grid->ShallowCopy(found->first);
      grid->GetAttributes(vtkDataObject::CELL)
        ->AddArray(Adopt(found->second, vtkDataSetAttributes::GhostArrayName()));
    }
    copy->SetDataSet(iterator, grid);
  }
  return copy;
}

}

std::vector<AmrLeaf> ReadAmrBoxes(vtkDataObject* data)
{
  auto* amr = vtkOverlappingAMR::SafeDownCast(data);
  if (!amr || amr->GetNumberOfLevels() == 0)
  {
    return {};
  }
#if WINNOW_VTK_AMR_APART
  auto* meta = amr->GetAMRInfo();
  const auto countAt = [amr](unsigned level) { return amr->GetNumberOfDataSets(level); };
  const auto gridAt = [amr](unsigned level, unsigned index) -> vtkDataSet*
  { return amr->GetDataSet(level, index); };
#else
  auto* meta = amr->GetOverlappingAMRMetaData();
  const auto countAt = [amr](unsigned level) { return amr->GetNumberOfBlocks(level); };
  const auto gridAt = [amr](unsigned level, unsigned index)
  { return amr->GetPartition(level, index); };
#endif
  const std::vector<Index3> strides = ReadStrides(meta, amr->GetNumberOfLevels());
  std::vector<AmrLeaf> leaves;
  for (unsigned level = 0; level < strides.size(); ++level)
  {
    for (unsigned index = 0; index < countAt(level); ++index)
    {
      const vtkAMRBox& box = meta->GetAMRBox(level, index);
      vtkDataSet* grid = gridAt(level, index);
      grid = grid && ExtentOf(grid) && grid->GetNumberOfCells() > 0 ? grid : nullptr;
      if (box.IsInvalid() && grid)
      {
        return {};
      }
      if (!box.IsInvalid())
      {
        leaves.push_back({ grid, BlockOf(box, level, strides[level]) });
      }
      if (grid)
      {
        FitToGrid(leaves.back().Block, grid, meta->GetOrigin());
      }
    }
  }
  return leaves;
}

vtkSmartPointer<vtkDataObject> WithRefinedFlags(
  const winnow::Ranks& ranks, vtkDataObject* input, bool hasAllPieces)
{
  auto* amr = vtkOverlappingAMR::SafeDownCast(input);
  if (!amr)
  {
    return input;
  }
  const std::vector<AmrLeaf> leaves = ReadAmrBoxes(amr);
  std::vector<vtkDataSet*> grids;
  std::vector<AmrBlock> blocks;
  for (const AmrLeaf& leaf : leaves)
  {
    if (leaf.Grid)
    {
      grids.push_back(leaf.Grid);
      blocks.push_back(leaf.Block);
    }
  }
  std::vector<AmrBlock> covers = ranks.Gather(blocks);
  for (const AmrLeaf& leaf : leaves)
  {
    if (!hasAllPieces && !leaf.Grid && !blocks.empty() && leaf.Block.Level <= blocks.back().Level)
    {
      covers.push_back(leaf.Block);
    }
  }

  std::map<vtkDataObject*, Array> changed;
  ranks.Together(
    [&]
    {
      winnow::Context host(winnow::Location::Host);
      std::vector<Array> flags(grids.size());
      std::transform(grids.begin(), grids.end(), flags.begin(), [&](vtkDataSet* grid)
        { return Block::OnItsOwn(host, grid).ReadGhosts(vtkDataObject::CELL); });
      flags = FlagRefined(blocks, flags, covers);
      for (std::size_t index = 0; index < grids.size(); ++index)
      {
        if (flags[index])
        {
          changed[grids[index]] = flags[index];
        }
      }
    });
  return changed.empty() ? vtkSmartPointer<vtkDataObject>(input) : WithFlags(amr, changed);
}

}

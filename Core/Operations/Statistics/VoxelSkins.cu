#include "Backends.h"
#include "GroupKeys.h"
#include "Mesh/Lattice.h"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

struct ListRows
{
  RowFinder RowOf;
  Id Count;
  int* Rows;
  WINNOW_HD void operator()(Id step) const
  {
    this->RowOf(TuplesOfStep(step, this->Count), this->Rows + step * StepSize);
  }
};

struct RowOfVoxel
{
  ReadPortal<int> Rows;
  WINNOW_HD int operator()(Id cell) const { return this->Rows.Get(cell); }
};

class SkinOfVoxel
{
public:
  SkinOfVoxel(const VoxelRule& rule, ReadPortal<int> rows, ReadPortal<Id> sites)
    : Rule(rule)
    , Cells{ { rule.Cells[0], rule.Cells[1], rule.Cells[2] } }
    , Rows(rows)
    , Sites(sites)
  {
  }

  WINNOW_HD GroupSkin operator()(Id cell) const
  {
    const VoxelRule& rule = this->Rule;
    const Id3 at = this->Cells.PlaceOf(this->Sites.size() > 0 ? this->Sites.Get(cell) : cell);
    const bool touches = at.X == rule.Low[0] || at.X == rule.High[0] || at.Y == rule.Low[1] ||
      at.Y == rule.High[1] || at.Z == rule.Low[2] || at.Z == rule.High[2];
    GroupSkin skin{ rule.Dimension, 0, rule.Size, touches ? 1 : 0 };
    const int own = this->Rows.Get(cell);
    // The directions come row by row: 1 in the voxel's own, and 3 in each of the others.
    for (int middle = -1; middle < VoxelRule::Directions; middle += 3)
    {
      const Id y = at.Y + VoxelRule::StepOf(middle, 1);
      const Id z = at.Z + VoxelRule::StepOf(middle, 2);
      const bool hasRow = y >= 0 && y < this->Cells.Size.Y && z < this->Cells.Size.Z;
      const Id site = this->Cells.IndexOf({ at.X, y, z });
      Id next = hasRow ? this->FirstFrom(cell, site - 1) : 0;
      for (int step = -1; step <= 1; ++step)
      {
        const bool isThere = hasRow && next >= 0 && next < this->Rows.size() &&
          (this->Sites.size() == 0 || this->Sites.Get(next) == site + step);
        const bool joins = isThere && at.X + step >= 0 && at.X + step < this->Cells.Size.X &&
          this->Rows.Get(next) == own;
        skin.Area += joins || middle + step < 0 ? 0 : rule.Areas[middle + step];
        next += isThere || this->Sites.size() == 0 ? 1 : 0;
      }
    }
    return skin;
  }

private:
  /// The first cell at this site or beyond it. The site is at most 1 before the cell's own.
  WINNOW_HD Id FirstFrom(Id cell, Id site) const
  {
    if (this->Sites.size() == 0)
    {
      return site;
    }
    const Id* sites = this->Sites.begin();
    const Id end = Minimum{}(cell + site - sites[cell] + 1, this->Sites.size());
    return thrust::lower_bound(thrust::seq, sites + (cell > 0 ? cell - 1 : 0), sites + end, site) -
      sites;
  }

  VoxelRule Rule;
  Box Cells;
  ReadPortal<int> Rows;
  ReadPortal<Id> Sites;
};

}

Array Compiled::SumVoxelSkins(
  Context& context, const Groups& groups, const std::vector<ShapePiece>& pieces)
{
  const Array skins = EmptyRowsFor<GroupSkin>(context, groups);
  for (const ShapePiece& piece : pieces)
  {
    if (!piece.Rule)
    {
      continue;
    }
    const SampleSet cells = UploadCells(context, LabelsOf(piece.Samples.Cells), piece.Samples);
    const Array sites = Upload(context, piece.Sites);
    const Buffer<int> rows(context, cells.Count());
    const RowFinder rowOf(context, groups, cells);
    Schedule(
      context, DivideUp(rows.size(), StepSize), ListRows{ rowOf, rows.size(), rows.begin() });
    ReduceByKey(context, BoundedKeys<RowOfVoxel>{ rows.size(), groups.Count(), { rows.Reader() } },
      OneColumn(SkinOfVoxel(*piece.Rule, rows.Reader(), ReaderOf<Id>(context, sites))),
      RowsOf<GroupSkin>(context, skins));
  }
  return skins;
}

WINNOW_NAMESPACE_END

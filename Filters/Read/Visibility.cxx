#include "Visibility.h"

#include "Geometry.h"

#include <winnow/Transfer.h>

#include <vtkDataSet.h>

using winnow::Array, winnow::CellSet, winnow::Rule;
using Kind = winnow::Rule::Kind;

namespace vtkwinnow
{
namespace
{

bool HasHiddenPoints(Block& block)
{
  return HasAnyBits(block.ReadGhosts(vtkDataObject::POINT), winnow::HiddenPoint);
}

Rule IsNotFlagged(Block& block, int association, std::uint8_t bits)
{
  const Array ghosts = block.ReadGhosts(association);
  return ghosts ? Rule::On(ghosts, winnow::WithoutBits{ bits }) : Rule{};
}

}

bool HasHidden(Block& block)
{
  return HasAnyBits(block.ReadGhosts(vtkDataObject::CELL), winnow::HiddenOrRefinedCell) ||
    HasHiddenPoints(block);
}

Rule IsPresentCell(Block& block, const CellSet& cells)
{
  std::vector<Rule> parts{ IsNotFlagged(block, vtkDataObject::CELL, winnow::HiddenOrRefinedCell) };
  if (HasHiddenPoints(block))
  {
    parts.push_back(
      ShowsWith(cells, IsNotFlagged(block, vtkDataObject::POINT, winnow::HiddenPoint)));
  }
  if (winnow::HasEmptyType(cells))
  {
    parts.push_back(cells.Types ? Rule::On(cells.Types, winnow::Between{ 1, UINT8_MAX })
                                : Rule::Of(Kind::AnyOf, {}));
  }
  return Rule::Of(Kind::AllOf, std::move(parts));
}

Rule IsPresentPoint(Block& block, const CellSet& cells)
{
  if (!HasHidden(block))
  {
    return {};
  }
  Rule inUse = Rule::Of(Kind::AnyCell, { IsPresentCell(block, cells) });
  // Every point of a lattice has a cell.
  if (!cells.Lattice)
  {
    const Rule isLoose = Rule::Of(Kind::Not, { Rule::Of(Kind::AnyCell, { Rule{} }) });
    inUse = Rule::Of(Kind::AnyOf, { inUse, isLoose });
  }
  return Rule::Of(
    Kind::AllOf, { inUse, IsNotFlagged(block, vtkDataObject::POINT, winnow::HiddenPoint) });
}

Array ReadShownGhosts(Block& block, int association)
{
  const bool onCells = association == vtkDataObject::CELL;
  const bool onPoints = association == vtkDataObject::POINT;
  if (!(onCells && HasHiddenPoints(block)) && !(onPoints && HasHidden(block)))
  {
    return block.ReadGhosts(association);
  }
  const CellSet cells = ReadCells(block);
  const Array present = onCells ? SelectCells(block.Context, cells, IsPresentCell(block, cells))
                                : SelectPoints(block.Context, cells, IsPresentPoint(block, cells));
  return block.GhostsThatHide(
    association, Download(block.Context, present, true), winnow::CacheEntry::OneRun);
}

}

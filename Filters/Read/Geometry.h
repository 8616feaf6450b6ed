// The cells and points of any data set, as Core takes them.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/operations/Measure.h>

namespace vtkwinnow
{

/// With their types, but not yet the faces of polyhedra, which take work to read.
WINNOWFILTERS_EXPORT winnow::CellSet ReadCells(Block& block);
WINNOWFILTERS_EXPORT winnow::CellSet ReadCellsAndFaces(Block& block);

/// The cells, to be those of polydata or of an unstructured grid, whatever they were read from.
/// Throws InvalidInput if polydata cannot hold one.
winnow::CellSet AsPolyData(winnow::CellSet cells);
winnow::CellSet AsGrid(winnow::CellSet cells);

/// Those of images and rectilinear grids are computed in double or, unless it `makes` them, left
/// Unmade.
WINNOWFILTERS_EXPORT winnow::Array ReadPoints(Block& block, bool makes = true);
/// The same with no cache entry, and Unmade in this type.
winnow::Array ViewPoints(vtkDataSet* data, winnow::ValueType latticeType);
/// To measure the cells by.
WINNOWFILTERS_EXPORT winnow::CellGeometry ReadGeometry(Block& block);
/// For each point of each block in turn, its even share of the size of each cell that uses
/// it. Only the cells of the highest dimension count.
winnow::Array ShareCellSizes(const std::vector<vtkDataSet*>& blocks);

}

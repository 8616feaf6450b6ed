// The operations that have kernels. Each .cu file is compiled twice, and defines its own as members
// of Compiled; the public function of the same name calls the one for its context.
#pragma once

#include "Columns/Checksum.h"
#include "Operations/Cut/Pass.h"

#include <winnow/Compilation.h>
#include <winnow/Tensor.h>
#include <winnow/operations/Drawing.h>
#include <winnow/operations/GroupColumns.h>
#include <winnow/operations/GroupShapes.h>
#include <winnow/operations/Histogram.h>
#include <winnow/operations/Merge.h>
#include <winnow/operations/Regions.h>
#include <winnow/operations/Surface.h>
#include <winnow/operations/Threshold.h>

/// X(result, name, parameters after the context, arguments)
// clang-format off
#define WINNOW_OPERATIONS(X) \
  X(GatherMap, Compact, (const Array& flags, Id count), (flags, count)) \
  X(Array, CombineFlags, (Id count, Logic logic, const Array& first, const Array& second), \
    (count, logic, first, second)) \
  X(Array, JoinFlags, (const std::vector<Array>& chunks), (chunks)) \
  X(Array, Gather, (const Array& array, const GatherMap& map), (array, map)) \
  X(Array, PackTensor, (const Tensor& tensor), (tensor)) \
  X(Array, CastValues, (const Array& array, ValueType type), (array, type)) \
  X(Array, LookUpIds, (const Array& ids, const Array& newIds), (ids, newIds)) \
  X(Word, Checksum, (const Array& array, bool asIds), (array, asIds)) \
  X(Array, SourceIds, (const GatherMap& map), (map)) \
  X(Array, NewIds, (const GatherMap& map), (map)) \
  X(IdLists, GatherLists, (const IdLists& lists, const GatherMap& map, const GatherMap& ids), \
    (lists, map, ids)) \
  X(IdLists, GatherCorners, (const CellSet& cells, const GatherMap& map, const GatherMap& points, \
    Id firstCell), (cells, map, points, firstCell)) \
  X(Polyhedra, GatherFaces, (const Polyhedra& faces, const GatherMap& map, \
    const Array& newPointIds), (faces, map, newPointIds)) \
  X(Array, Classify, (const Array& array, const ValueTest& test, bool magnitude), \
    (array, test, magnitude)) \
  X(Array, FlagByCorners, (const CellSet& cells, const Array& pointFlags, bool all), \
    (cells, pointFlags, all)) \
  X(Array, FlagUsedPoints, (const CellSet& cells, const Array& cellFlags), (cells, cellFlags)) \
  X(Array, FlagFilled, (const IdLists& lists, const Array& flags), (lists, flags)) \
  X(Array, FlagsToGhosts, (const Array& flags, Id count, const Array& ghosts, \
    std::uint8_t hidden), (flags, count, ghosts, hidden)) \
  X(Neighbours, FindNeighbours, (const CellSet& cells, const GatherMap& among, \
    const SurfaceOptions& options), (cells, among, options)) \
  X(Boundary, Surface, (const CellSet& cells, const Neighbours& neighbours, \
    const Visibility& visibility, const SurfaceOptions& options), \
    (cells, neighbours, visibility, options)) \
  X(Cut, CutOnce, (const CutPass& pass, Array* stages), (pass, stages)) \
  X(Array, FlagFlatCells, (const CutPass& pass), (pass)) \
  X(void, MirrorSolids, (const IdLists& corners), (corners)) \
  X(Array, FlagWithin, (const CutMesh& mesh, const Field& field, Between bounds), \
    (mesh, field, bounds)) \
  X(Array, FlagMixedCells, (const CellSet& cells, const Array& pointFlags, Id least), \
    (cells, pointFlags, least)) \
  X(Array, BlendOnce, (const Array& array, const BlendMap& map, ValueType type, bool magnitude), \
    (array, map, type, magnitude)) \
  X(Array, BlendPoints, (const CutMesh& mesh, const BlendMap& map, ValueType type), \
    (mesh, map, type)) \
  X(Array, NormalsOf, (const Cut& cut), (cut)) \
  X(GatherMap, OrderPoints, (const CellSet& cells, const Array& ghosts, Precedence precedence), \
    (cells, ghosts, precedence)) \
  X(Matches, MatchPoints, (const Array& points, const Array& mustMatch, \
    const MergeOptions& options, const std::optional<GatherMap>& order), \
    (points, mustMatch, options, order)) \
  X(Merged, MergeMatches, (const Matches& matches, const CellSet& cells, \
    const MergeOptions& options, const Array& cellGhosts), (matches, cells, options, cellGhosts)) \
  X(EdgeCounts, TallyEdges, (const CellSet& cells, const Array& ghosts), (cells, ghosts)) \
  X(Array, MergedIds, (const Merged& merged), (merged)) \
  X(IdLists, GroupMembers, (const Merged& merged), (merged)) \
  X(Array, SharedBits, (const Merged& merged, const Array& bytes), (merged, bytes)) \
  X(Features, ListFeatures, (const CellSet& cells, const GatherMap& among, Adjacency adjacency), \
    (cells, among, adjacency)) \
  X(Components, FindComponents, (const CellSet& cells, const CellRoles<Array>& roles, \
    Adjacency adjacency), (cells, roles, adjacency)) \
  X(LatticeLabels, LabelLattice, (const Array& values, const Touching& lattice, \
    const LabelOptions& options), (values, lattice, options)) \
  X(Array, SpreadOverRuns, (const Array& values, const GatherMap& heads, const Array& present, \
    Id absent), (values, heads, present, absent)) \
  X(void, FillBuffer, (const Filling& filling, void* output), (filling, output)) \
  X(CornerBox, BoxOfCorners, (const Array& points, const IdLists& lists), (points, lists)) \
  X(Array, FirstUsers, (const IdLists& lists), (lists)) \
  X(Array, MeasureCells, (const CellGeometry& geometry), (geometry)) \
  X(Array, MeanOverCorners, (const CellSet& cells, const Array& values, bool magnitude), \
    (cells, values, magnitude)) \
  X(Array, MeanOverCells, (const CellGeometry& geometry, const Array& values, bool magnitude), \
    (geometry, values, magnitude)) \
  X(Groups, FindGroups, (const SamplePieces& pieces, bool unsignedLabels, bool positiveOnly), \
    (pieces, unsignedLabels, positiveOnly)) \
  X(Array, ColumnOf, (const Array& rows, const ColumnChoice& choice), (rows, choice)) \
  X(Array, SumValues, (const Groups& groups, const SamplePieces& pieces, Id columns), \
    (groups, pieces, columns)) \
  X(Array, GroupStatistics, (const Groups& groups, const SamplePieces& pieces, Id columns), \
    (groups, pieces, columns)) \
  X(Array, SortValues, (const Groups& groups, const SamplePieces& pieces, KeyKind kind), \
    (groups, pieces, kind)) \
  X(Array, FindQuantiles, (const Groups& groups, const SamplePieces& pieces, const Array& moments, \
    const std::vector<double>& fractions, KeyKind kind), \
    (groups, pieces, moments, fractions, kind)) \
  X(Array, SumBySize, (const Groups& groups, const std::vector<CellSamples>& pieces), \
    (groups, pieces)) \
  X(Array, FindExtremes, (const Groups& groups, const std::vector<CellSamples>& pieces), \
    (groups, pieces)) \
  X(Array, SumGeometry, (const Groups& groups, const std::vector<CellSamples>& pieces), \
    (groups, pieces)) \
  X(Array, SumPositions, (const Groups& groups, const std::vector<CellSamples>& pieces), \
    (groups, pieces)) \
  X(Array, SumVoxelSkins, (const Groups& groups, const std::vector<ShapePiece>& pieces), \
    (groups, pieces)) \
  X(Interval, FindRange, (const SamplePieces& pieces, bool positiveOnly, Interval range), \
    (pieces, positiveOnly, range)) \
  X(BinTotals, EmptyBins, (const Binning& binning, Id columns), (binning, columns)) \
  X(void, AddToBins, (const SamplePieces& pieces, const Binning& binning, BinTotals& totals), \
    (pieces, binning, totals))
// clang-format on

#define WINNOW_LIST(...) __VA_ARGS__
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name.
#define WINNOW_DECLARE(Result, Name, Parameters, Arguments)                                        \
  static Result Name(Context&, WINNOW_LIST Parameters);

WINNOW_NAMESPACE_BEGIN

struct Compiled
{
  WINNOW_OPERATIONS(WINNOW_DECLARE)
};

WINNOW_NAMESPACE_END

// Some cells that are all cut in one way, and the names of their vertices.
#pragma once

#include "NewCells.h"
#include "Walks.h"

WINNOW_NAMESPACE_BEGIN

struct CutBatch
{
  enum class Task
  {
    /// The contour of Lower.
    Contour,
    /// The faces at Lower that a clip gives its solids.
    Caps,
    /// What lies in the kept stages.
    Clip,
    Copy,
    /// Copy, with polygons as triangles.
    Fan
  };
  /// Among facets: all, those on which a level makes new points, or the others.
  enum class Choice
  {
    All,
    Split,
    Unsplit
  };

  WINNOW_HD bool Keeps(int stage) const { return HasStage(this->Stages, stage); }
  WINNOW_HD int StageOf(Id point) const
  {
    return this->Upper.IsAbove(point) ? 2 : (this->Lower.IsAbove(point) ? 1 : 0);
  }
  WINNOW_HD bool IsFlat(Id cell) const
  {
    return this->Flat.size() > 0 && IsFlagged(this->Flat, cell);
  }

  Task Does;
  bool Reverses;
  CutCells Cells;
  /// Cells get the second only if both cross them.
  CrossingPortal Lower;
  CrossingPortal Upper;
  /// A bit for each stage of these levels that stays.
  int Stages;
  CasePortal Tables;
  /// For cells of the mesh: their ids, and optionally their cases. For facets: their cells' ids.
  IdPortal Ids;
  Id Count;
  ReadPortal<std::int32_t> Cases;
  ReadPortal<std::int32_t> UpperCases;
  bool AreFacets;
  Choice Takes;
  /// Optional, for facets: flags for the cells that count.
  ReadPortal<Word> Present;
  /// Optional, for caps: as FlatParts::Cells.
  ReadPortal<Word> Flat;
  /// A plane's caps are flat, and need no hubs.
  bool IsPlane;
};

/// The Namer of Walks.h.
struct LevelNamer
{
  WINNOW_HD bool IsAbove(Id point) const { return this->Level.IsAbove(point); }
  WINNOW_OUTLINED Word On(Id below, Id above) const
  {
    return this->Output.VertexOn(this->Level, this->IsUpper, below, above);
  }
  /// The vertices on a case's edges. Returns what follows those in the table.
  WINNOW_HD const std::uint8_t* OnEdges(
    const CutCells::Cell& cell, const std::uint8_t* edges, Word* vertices) const
  {
    for (int edge = 0; edge < edges[0]; ++edge)
    {
      const int ends = edges[1 + edge];
      vertices[edge] = this->Output.VertexOn(
        this->Level, this->IsUpper, cell.Corners[ends >> 4], cell.Corners[ends & 15]);
    }
    return edges + 1 + edges[0];
  }

  const CrossingPortal& Level;
  bool IsUpper;
  const CellWriter& Output;
};

/// The StageNamer of Walks.h, for one of a batch's stages.
struct SlabNamer
{
  WINNOW_HD int SideOf(Id point) const
  {
    const int own = this->Batch.StageOf(point);
    return own < this->Stage ? -1 : (own > this->Stage ? 1 : 0);
  }
  WINNOW_HD bool HasLevel(bool isOver) const
  {
    return isOver ? this->Stage < (this->Batch.Upper.Exists() ? 2 : 1) : this->Stage > 0;
  }
  WINNOW_HD LevelNamer GetLevel(bool isOver) const
  {
    const bool isUpper = this->Stage == (isOver ? 1 : 2);
    return { isUpper ? this->Batch.Upper : this->Batch.Lower, isUpper, this->Output };
  }
  WINNOW_HD static Word At(Id point) { return point; }
  WINNOW_HD Word On(bool isOver, Id below, Id above) const
  {
    return this->GetLevel(isOver).On(below, above);
  }

  const CutBatch& Batch;
  int Stage;
  const CellWriter& Output;
};

WINNOW_NAMESPACE_END

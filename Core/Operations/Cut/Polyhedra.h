// What a polyhedron becomes, by following the rule at run time.
#pragma once

#include "Batch.h"

WINNOW_NAMESPACE_BEGIN

/// Its part in one stage. That is one polyhedron, even if it falls into pieces.
class PolyhedronPart
{
public:
  WINNOW_HD PolyhedronPart(const SlabNamer& slab, Id id, const CutCells::Cell& cell)
    : Slab(slab)
    , Faces(slab.Batch.Cells.SolidOf(id))
    , Corners(cell)
    , Which(id)
  {
  }

  /// Whether it has just corners at one level, and those span no volume.
  WINNOW_HD bool IsFlat() const
  {
    if (this->Slab.HasLevel(false) == this->Slab.HasLevel(true))
    {
      return false;
    }
    for (Id corner = 0; corner < this->Corners.Size; ++corner)
    {
      if (this->Slab.SideOf(this->Corners[corner]) == 0 && !this->IsAtLevel(this->Corners[corner]))
      {
        return false;
      }
    }
    Id inner = 0;
    const auto count = [&](Id /*number*/, Word a, Word b, Word c)
    { inner += a == b || b == c || c == a || this->ShareFace(a, b, c) ? 0 : 1; };
    this->ForEachCap(this->Slab.HasLevel(true), count);
    Id faces = 0;
    this->ForEachFace([](Word /*vertex*/) {}, [&] { ++faces; });
    return inner == 0 || faces < 4 || this->Slab.Batch.IsPlane;
  }

  WINNOW_HD void Add(CellWriter& output) const
  {
    if (this->IsFlat())
    {
      return;
    }
    this->ForEachFace(
      [&](Word vertex) { output.AddFaceCorner(vertex); }, [&] { output.EndFace(); });
    this->AddOldPoints(output);
    for (const bool isOver : { false, true })
    {
      if (this->Slab.HasLevel(isOver))
      {
        this->AddNewPoints(this->Slab.GetLevel(isOver), output);
      }
    }
    output.EndCell(CellType::Polyhedron);
  }

private:
  WINNOW_OUTLINED bool ShareFace(Word a, Word b, Word c) const
  {
    for (Id number = 0; number < this->Faces.Count(); ++number)
    {
      const auto face = this->Faces.Face(number);
      int found = 0;
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        const auto point = static_cast<Word>(face[corner]);
        found |= (point == a ? 1 : 0) | (point == b ? 2 : 0) | (point == c ? 4 : 0);
      }
      if (found == 7)
      {
        return true;
      }
    }
    return false;
  }

  WINNOW_HD bool IsAtLevel(Id point) const
  {
    const auto isAt = [&](bool isOver)
    { return this->Slab.HasLevel(isOver) && this->Slab.GetLevel(isOver).Level.IsAtLevel(point); };
    return isAt(false) || isAt(true);
  }

  template <typename Visit>
  WINNOW_HD void ForEachCap(bool isOver, const Visit& visit) const
  {
    const LevelNamer level = this->Slab.GetLevel(isOver);
    level.Level.LoopsOf(this->Which).ForEachTriangle(level, visit);
  }

  /// Calls put(vertex) for the corners of each face, and then end().
  template <typename Put, typename End>
  WINNOW_HD void ForEachFace(const Put& put, const End& end) const
  {
    Ring ring(3, put);
    const auto close = [&]
    {
      if (ring.Close() > 0)
      {
        end();
      }
    };
    for (const bool isOver : { false, true })
    {
      const auto addCap = [&](Id /*number*/, Word a, Word b, Word c)
      {
        ring.Add(a);
        ring.Add(isOver ? c : b);
        ring.Add(isOver ? b : c);
        close();
      };
      if (this->Slab.HasLevel(isOver))
      {
        this->ForEachCap(isOver, addCap);
      }
    }
    for (Id number = 0; number < this->Faces.Count(); ++number)
    {
      const auto face = this->Faces.Face(number);
      if (face.Size != 4 || !this->Slab.HasLevel(false) || !this->Slab.HasLevel(true))
      {
        ClipFace(face, this->Slab, [&](Word vertex) { ring.Add(vertex); }, close);
        continue;
      }
      // Two levels can leave a pentagon of it, which a cell of a fixed shape beyond would split.
      Word polygon[5];
      int size = 0;
      const auto addStrip = [&](Word a, Word b, Word c, Word d)
      {
        for (const Word vertex : { a, b, c, d })
        {
          ring.Add(vertex);
        }
        close();
      };
      ClipFace(
        face, this->Slab, [&](Word vertex) { polygon[size++] = vertex; },
        [&]
        {
          ForEachStrip(polygon, size, addStrip);
          size = 0;
        });
    }
  }

  WINNOW_HD void AddOldPoints(CellWriter& output) const
  {
    for (Id corner = 0; corner < this->Corners.Size; ++corner)
    {
      const Id point = this->Corners[corner];
      const bool isAtLevel = this->IsAtLevel(point);
      bool stays = !isAtLevel && this->Slab.SideOf(point) == 0;
      if (isAtLevel)
      {
        this->ForEachFace([&](Word vertex) { stays |= vertex == static_cast<Word>(point); }, [] {});
      }
      if (stays)
      {
        output.AddCorner(point);
      }
    }
  }

  WINNOW_HD void AddNewPoints(const LevelNamer& level, CellWriter& output) const
  {
    const Loops loops = level.Level.LoopsOf(this->Which);
    for (Id chord = 0; chord < loops.Count; ++chord)
    {
      const Id* edge = loops.Chords[chord].Rising;
      bool isNew = level.Level.Splits(edge[0], edge[1]);
      // A cut through corners can pinch a polyhedron, so that four faces meet at an edge.
      for (const Chord* earlier = loops.Chords; earlier < loops.Chords + chord; ++earlier)
      {
        isNew &= earlier->Rising[0] != edge[0] || earlier->Rising[1] != edge[1];
      }
      if (isNew)
      {
        output.AddCorner(level.On(edge[0], edge[1]));
      }
    }
  }

  SlabNamer Slab;
  CutCells::Solid Faces;
  const CutCells::Cell& Corners;
  Id Which;
};

WINNOW_NAMESPACE_END

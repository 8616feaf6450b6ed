// What a polyhedron becomes, by following the rule at run time.
#pragma once

#include "PolyhedronCaps.h"

WINNOW_NAMESPACE_BEGIN

/// Its part in one stage. That is one polyhedron, even if it falls into pieces.
class PolyhedronPart
{
public:
  /// It takes the caps of the batch's two levels.
  WINNOW_HD PolyhedronPart(
    const SlabNamer& slab, Id id, const CutCells::Cell& cell, const PolyhedronCaps* caps)
    : Slab(slab)
    , Faces(slab.Batch.Cells.SolidOf(id))
    , Corners(cell)
    , Caps(caps)
  {
  }

  /// Whether it has just corners at one level, and those span no volume.
  WINNOW_HD bool IsFlat() const
  {
    if (this->Slab.HasLevel(false) == this->Slab.HasLevel(true))
    {
      return false;
    }
    Id count = 0;
    for (Id corner = 0; corner < this->Corners.Size; ++corner)
    {
      const bool isAtLevel = this->IsAtLevel(this->Corners[corner]);
      if (!isAtLevel && this->Slab.SideOf(this->Corners[corner]) == 0)
      {
        return false;
      }
      count += isAtLevel ? 1 : 0;
    }
    Id mostOnAFace = 0;
    for (Id number = 0; number < this->Faces.Count(); ++number)
    {
      const auto face = this->Faces.Face(number);
      Id own = 0;
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        own += this->IsAtLevel(face[corner]) ? 1 : 0;
      }
      mostOnAFace = Maximum{}(mostOnAFace, own);
    }
    // Two caps with no side between them are those of a sheet.
    const bool isSheet =
      mostOnAFace < 3 && this->CapsOf(this->Slab.HasLevel(true)).CountWithArea() == 2;
    Id faces = 0;
    this->ForEachFace([](Word /*vertex*/) {}, [&] { ++faces; });
    return mostOnAFace >= count || isSheet || faces < 4 || this->Slab.Batch.IsPlane;
  }

  /// It must not be flat.
  WINNOW_HD void Add(CellWriter& output) const
  {
    this->ForEachFace(
      [&](Word vertex) { output.AddFaceCorner(vertex); }, [&] { output.EndFace(); });
    for (Id corner = 0; corner < this->Corners.Size; ++corner)
    {
      if (const Id point = this->Corners[corner];
        this->IsAtLevel(point) ? this->Uses(point) : this->Slab.SideOf(point) == 0)
      {
        output.AddCorner(point);
      }
    }
    for (const bool isOver : { false, true })
    {
      if (this->Slab.HasLevel(isOver))
      {
        this->AddNewPoints(this->CapsOf(isOver), output);
      }
    }
    output.EndCell(CellType::Polyhedron);
  }

private:
  WINNOW_HD const PolyhedronCaps& CapsOf(bool isOver) const
  {
    return this->Caps[this->Slab.Stage - (isOver ? 0 : 1)];
  }

  WINNOW_HD bool IsAtLevel(Id point) const
  {
    const auto isAt = [&](bool isOver)
    { return this->Slab.HasLevel(isOver) && this->Slab.GetLevel(isOver).Level.IsAtLevel(point); };
    return isAt(false) || isAt(true);
  }

  /// How many of the first `count` faces are this triangle.
  WINNOW_OUTLINED Id CountTriangle(Word a, Word b, Word c, Id count) const
  {
    Word own[3] = {};
    Id size = 0;
    Id found = 0;
    this->ForEachRawFace([&](Word vertex) { own[size++ % 3] = vertex; },
      [&]
      {
        found += count-- > 0 && size == 3 && IsTriangle(own, a, b, c) ? 1 : 0;
        size = 0;
      });
    return found;
  }

  /// Calls put(vertex) for the corners of each face, and then end(). Corners at a level can fold
  /// two triangles onto each other, and those are left out.
  template <typename Put, typename End>
  WINNOW_HD void ForEachFace(const Put& put, const End& end) const
  {
    Word held[3] = {};
    Id size = 0;
    Id number = 0;
    const auto flush = [&]
    {
      for (const Word vertex : held)
      {
        put(vertex);
      }
    };
    this->ForEachRawFace(
      [&](Word vertex)
      {
        if (size == 3)
        {
          flush();
        }
        if (size++ < 3)
        {
          held[size - 1] = vertex;
          return;
        }
        put(vertex);
      },
      [&]
      {
        const Word a = held[0];
        const Word b = held[1];
        const Word c = held[2];
        const auto isAt = [&](Word vertex)
        { return !this->Slab.Output.IsNew(vertex) && this->IsAtLevel(static_cast<Id>(vertex)); };
        const bool hasTwin = size == 3 && (isAt(a) ? isAt(b) || isAt(c) : isAt(b) && isAt(c)) &&
          this->CountTriangle(c, b, a, INT64_MAX) > this->CountTriangle(a, b, c, number);
        if (size == 3 && !hasTwin)
        {
          flush();
        }
        if (!hasTwin)
        {
          end();
        }
        size = 0;
        ++number;
      });
  }

  template <typename Put, typename End>
  WINNOW_HD void ForEachRawFace(const Put& put, const End& end) const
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
      const auto addCap = [&](Word a, Word b, Word c)
      {
        ring.Add(a);
        ring.Add(isOver ? c : b);
        ring.Add(isOver ? b : c);
        close();
      };
      if (this->Slab.HasLevel(isOver))
      {
        this->CapsOf(isOver).ForEachTriangle(addCap);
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

  WINNOW_OUTLINED bool Uses(Word vertex) const
  {
    bool uses = false;
    this->ForEachFace([&](Word other) { uses |= other == vertex; }, [] {});
    return uses;
  }

  WINNOW_HD void AddNewPoints(const PolyhedronCaps& caps, CellWriter& output) const
  {
    for (Word hub = caps.FirstHub; hub < caps.FirstHub + caps.Hubs; ++hub)
    {
      if (this->Uses(hub))
      {
        output.AddCorner(hub);
      }
    }
    const LevelNamer& level = caps.Level;
    const Loops& loops = caps.All;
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
  const PolyhedronCaps* Caps;
};

WINNOW_HD inline void ClipPolyhedron(
  const CutBatch& batch, Id id, const CutCells::Cell& cell, CellWriter& output)
{
  PolyhedronCaps caps[] = { { batch, id, { batch.Lower, false, output } },
    { batch, id, { batch.Upper, true, output } } };
  bool hasHubs = false;
  for (int stage = 0; stage < 3; ++stage)
  {
    const PolyhedronPart part({ batch, stage, output }, id, cell, caps);
    if (!batch.Keeps(stage) || part.IsFlat())
    {
      continue;
    }
    if (!hasHubs)
    {
      caps[0].MakeHubs(output);
      caps[1].MakeHubs(output);
      hasHubs = true;
    }
    output.SetStage(stage);
    part.Add(output);
  }
}

WINNOW_NAMESPACE_END

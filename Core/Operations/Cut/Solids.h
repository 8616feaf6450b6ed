// What a solid of a fixed shape becomes at one level, by its case in the tables.
#pragma once

#include "Batch.h"

WINNOW_NAMESPACE_BEGIN

/// For Task::Contour, where every cell has a case. Most contours need no more.
struct CaseContourer
{
  WINNOW_HD static void Run(
    const CutBatch& batch, const CutCells::Cell& cell, int bits, CellWriter& output)
  {
    if (const std::uint8_t* edges = batch.Tables.Of(bits); bits > PlainCase && output.Writes())
    {
      Id numbers[MostEdges];
      const int count = *edges++;
      for (int edge = 0; edge < count; ++edge)
      {
        numbers[edge] =
          batch.Lower.NumberOf(cell.Corners[edges[edge] >> 4], cell.Corners[edges[edge] & 15]);
      }
      output.AddTriangles(numbers, edges + count + 1, edges[count], batch.Reverses);
      return;
    }
    Word vertices[MostEdges];
    const std::uint8_t* next =
      LevelNamer{ batch.Lower, false, output }.OnEdges(cell, batch.Tables.Of(bits), vertices);
    for (int left = *next++; left > 0; --left, next += 3)
    {
      output.AddTriangle(vertices[next[0]], vertices[next[1]], vertices[next[2]], batch.Reverses);
    }
  }

  WINNOW_FLAT void operator()(Id item) const
  {
    const Id id = this->Batch.Ids.Get(item);
    CellWriter output(this->Output, item, id);
    if (const int bits = this->Batch.Cases.Get(item); bits > PlainCase && !this->Output.Writes)
    {
      const std::uint8_t* edges = this->Batch.Tables.Of(bits);
      output.Count(Tally::Cells, edges[1 + edges[0]]);
      output.Count(Tally::Corners, 3 * edges[1 + edges[0]]);
    }
    else if (bits > 0)
    {
      this->Batch.Cells.PrefetchAfter(this->Batch.Ids, item, this->Batch.Count);
      const CutCells::Cell cell = this->Batch.Cells.Read(id);
      Run(this->Batch, cell, bits, output);
    }
    output.Finish();
  }

  CutBatch Batch;
  NewCells Output;
};

/// The vertices of a face in a table that differ from the one before; 0 unless there are three.
WINNOW_HD inline int ReadFace(const Word* vertices, const std::uint8_t* face, Word* corners)
{
  int size = 0;
  for (int corner = 0; corner < 4; ++corner)
  {
    corners[size] = vertices[face[corner]];
    size += corners[size] != vertices[face[(corner + 1) % 4]] ? 1 : 0;
  }
  const bool isFolded = size == 4 && (corners[0] == corners[2] || corners[1] == corners[3]);
  return size < 3 || isFolded ? 0 : size;
}

WINNOW_HD inline void AddCone(
  const Word* vertices, const std::uint8_t* face, Word apex, CellWriter& output)
{
  Word corners[4];
  if (const int size = ReadFace(vertices, face, corners))
  {
    for (int corner = 0; corner < size; ++corner)
    {
      output.AddCorner(corners[size - 1 - corner]);
    }
    output.AddCorner(apex);
    output.EndCell(size == 3 ? CellType::Tetrahedron : CellType::Pyramid);
  }
}

/// cornerAt(number) goes by the order of the tables.
template <typename CornerAt>
WINNOW_HD void AddSolid(
  const CutBatch& batch, CellType type, int size, const CornerAt& cornerAt, CellWriter& output)
{
  const bool mirrors = type == CellType::Wedge && batch.Cells.MirroredWedges;
  for (int corner = 0; corner < size; ++corner)
  {
    output.AddCorner(cornerAt(mirrors ? OtherWedge(corner) : corner));
  }
  output.EndCell(type);
}

/// A list of faces in the tables, which begins with its length.
struct FaceList
{
  WINNOW_HD int Count() const { return this->Bytes[0]; }
  WINNOW_HD const std::uint8_t* operator[](Id number) const { return this->Bytes + 1 + 4 * number; }

  const std::uint8_t* Bytes;
};

/// A piece in the tables.
struct SolidPiece
{
  WINNOW_HD int Size() const { return this->Bytes[0]; }
  WINNOW_HD int Vertex(int number) const { return this->Bytes[1 + number]; }
  WINNOW_HD CellType Type() const { return static_cast<CellType>(this->Bytes[1 + this->Size()]); }
  WINNOW_HD FaceList Faces() const { return { this->Bytes + 2 + this->Size() }; }
  WINNOW_HD SolidPiece Next() const { return { this->Faces()[this->Faces().Count()] }; }

  WINNOW_HD bool HasSoundFaces(const Word* vertices, int least) const
  {
    Word corners[4];
    for (int face = 0; face < this->Faces().Count() && least > 0; ++face)
    {
      least -= ReadFace(vertices, this->Faces()[face], corners) > 0 ? 1 : 0;
    }
    return least == 0;
  }
  /// Corners at the level can leave it without a volume.
  WINNOW_HD bool IsFlat(const Word* vertices) const
  {
    return this->Type() != AboutHub && !this->HasSoundFaces(vertices, 3);
  }
  WINNOW_HD int CountDifferent(const Word* vertices) const
  {
    int different = 0;
    for (int one = 0; one < this->Size(); ++one)
    {
      int first = 0;
      while (vertices[this->Vertex(first)] != vertices[this->Vertex(one)])
      {
        ++first;
      }
      different += first == one ? 1 : 0;
    }
    return different;
  }

  const std::uint8_t* Bytes;
};

/// One level in one cell.
class CutSolid
{
public:
  /// It names its CaseVertices, but for the hub, in `vertices`.
  WINNOW_HD CutSolid(const CutBatch& batch, const CutCells::Cell& cell, int bits,
    const LevelNamer& level, Word* vertices)
    : Batch(batch)
    , Bits(bits)
    , Vertices(vertices)
  {
    for (Id corner = 0; corner < cell.Size; ++corner)
    {
      vertices[corner] = cell.Corners[corner];
    }
    level.OnEdges(cell, batch.Tables.Of(bits), vertices + MostCorners);
    this->HasHub = NeedsHub(batch, bits) && (bits > PlainCase || this->KeepsHub());
  }

  WINNOW_HD static bool NeedsHub(const CutBatch& batch, int bits)
  {
    return !batch.IsPlane &&
      batch.Tables.Of(bits, CapsPart, true) != batch.Tables.Of(bits, CapsPart);
  }

  WINNOW_HD const std::uint8_t* Get(CasePart part) const
  {
    return this->Batch.Tables.Of(this->Bits, part, this->HasHub);
  }

  WINNOW_HD void MakeHub(CellWriter& output) const
  {
    if (this->HasHub)
    {
      this->Vertices[HubVertex] = this->MakeMean({ this->Get(AbovePart) + 1 }, output);
    }
  }

  /// A piece that is no plain solid becomes a cone on each of its faces, about its middle or hub.
  WINNOW_HD void AddPieces(CasePart side, CellWriter& output) const
  {
    const Word* vertices = this->Vertices;
    const bool isPlain = this->Bits > PlainCase;
    SolidPiece piece{ this->Get(side) + 1 };
    for (int left = piece.Bytes[-1]; left > 0; --left, piece = piece.Next())
    {
      const CellType type = piece.Type();
      if (type != CellType::Empty && type != AboutHub &&
        (isPlain || piece.CountDifferent(vertices) == piece.Size()))
      {
        AddSolid(
          this->Batch, type, piece.Size(),
          [&](int corner) { return vertices[piece.Vertex(corner)]; }, output);
      }
      else if (isPlain || !piece.IsFlat(vertices))
      {
        const Word apex = type == AboutHub ? vertices[HubVertex] : this->MakeMean(piece, output);
        for (int face = 0; face < piece.Faces().Count(); ++face)
        {
          AddCone(vertices, piece.Faces()[face], apex, output);
        }
      }
    }
  }

  WINNOW_HD void AddCaps(CellWriter& output) const
  {
    const CutBatch& batch = this->Batch;
    const FaceList caps{ this->Get(CapsPart) };
    if (this->Bits > PlainCase)
    {
      output.AddPolygons(this->Vertices, caps[0], caps.Count(), batch.Reverses);
      return;
    }
    const bool isFlat = batch.IsFlat(output.GetSource());
    for (int cap = 0; cap < caps.Count(); ++cap)
    {
      Word corners[4];
      const int size = ReadFace(this->Vertices, caps[cap], corners);
      int old = 0;
      for (int corner = 0; corner < size; ++corner)
      {
        old += output.IsNew(corners[corner]) ? 0 : 1;
      }
      const bool hasTwin = size == 3 && old > 1 && this->HasCap(corners[2], corners[1], corners[0]);
      if (size > 0 && !(isFlat && old == size) && !hasTwin)
      {
        for (int corner = 0; corner < size; ++corner)
        {
          output.AddCorner(corners[batch.Reverses ? size - 1 - corner : corner]);
        }
        output.EndCell(size == 3 ? CellType::Triangle : CellType::Quad);
      }
    }
  }

  /// Whether the side has a piece with an area and no volume, and no other one that reaches a face
  /// by corners alone. Beside a flat piece, a hexahedron has room for just one corner.
  WINNOW_HD bool IsFlatOn(CasePart side) const
  {
    bool hasArea = false;
    bool hasVolume = false;
    SolidPiece piece{ this->Get(side) + 1 };
    for (int left = piece.Bytes[-1]; left > 0; --left, piece = piece.Next())
    {
      const bool isFlat = piece.IsFlat(this->Vertices);
      hasArea |= isFlat && piece.HasSoundFaces(this->Vertices, 1);
      hasVolume |= !isFlat;
    }
    return hasArea && !this->HasHub && (!hasVolume || (this->Bits & (PlainCase - 1)) >> 8 == 1);
  }

private:
  WINNOW_HD Word MakeMean(SolidPiece piece, CellWriter& output) const
  {
    for (int vertex = 0; vertex < piece.Size(); ++vertex)
    {
      output.AddMember(this->Vertices[piece.Vertex(vertex)]);
    }
    return output.EndMean();
  }

  /// Where a loop runs out to a corner at the level and back, two triangles lie on each other.
  WINNOW_HD bool HasCap(Word a, Word b, Word c) const
  {
    const FaceList caps{ this->Get(CapsPart) };
    bool has = false;
    for (int cap = 0; cap < caps.Count(); ++cap)
    {
      Word own[4];
      has |= ReadFace(this->Vertices, caps[cap], own) == 3 && IsTriangle(own, a, b, c);
    }
    return has;
  }

  /// Corners at the level can shrink a loop to a triangle, which is flat. Both sides must agree.
  WINNOW_HD bool KeepsHub() const
  {
    const SolidPiece above{ this->Batch.Tables.Of(this->Bits, AbovePart, true) + 1 };
    const SolidPiece below{ this->Batch.Tables.Of(this->Bits, BelowPart, true) + 1 };
    return above.CountDifferent(this->Vertices) > 3 && above.HasSoundFaces(this->Vertices, 1) &&
      below.HasSoundFaces(this->Vertices, 1);
  }

  const CutBatch& Batch;
  int Bits;
  Word* Vertices;
  bool HasHub = false;
};

/// For Task::Caps and for Task::Clip at one level, where every solid has a case. On a GPU it needs
/// far less memory than Cutter.
struct CaseClipper
{
  WINNOW_HD static void CountPlainCaps(const CutBatch& batch, int bits, CellWriter& output)
  {
    const FaceList caps{ batch.Tables.Of(bits, CapsPart, !batch.IsPlane) };
    output.Count(Tally::Cells, caps.Count());
    for (int cap = 0; cap < caps.Count(); ++cap)
    {
      output.Count(Tally::Corners, caps[cap][2] == caps[cap][3] ? 3 : 4);
    }
    if (CutSolid::NeedsHub(batch, bits))
    {
      output.Count(Tally::Means, 1);
      output.Count(Tally::Members, SolidPiece{ batch.Tables.Of(bits, AbovePart, true) + 1 }.Size());
    }
  }

  WINNOW_HD static void CountPlain(
    const CutBatch& batch, const CutCells::Cell& cell, int bits, CellWriter& output)
  {
    const int sides = (batch.Keeps(0) ? ~bits : 0) | (batch.Keeps(1) ? bits : 0);
    for (Word kept = sides & LowBits(cell.Size); kept != 0; kept &= kept - 1)
    {
      output.Keep(cell.Corners[LowestBit(kept)]);
    }
    for (int stage = batch.Keeps(0) ? 0 : 1; stage < (batch.Keeps(1) ? 2 : 1); ++stage)
    {
      SolidPiece piece{ batch.Tables.Of(bits, PartOf(stage), !batch.IsPlane) + 1 };
      for (int left = piece.Bytes[-1]; left > 0; --left, piece = piece.Next())
      {
        const bool hasHub = piece.Type() == AboutHub;
        const bool isCones = hasHub || piece.Type() == CellType::Empty;
        // Both sides have one hub.
        const bool hasMean = isCones && !(hasHub && stage == 1 && batch.Keeps(0));
        output.Count(Tally::Cells, isCones ? piece.Faces().Count() : 1);
        output.Count(Tally::Means, hasMean ? 1 : 0);
        output.Count(Tally::Members, hasMean ? piece.Size() : 0);
        output.Count(Tally::Corners, isCones ? 0 : piece.Size());
        for (int face = 0; isCones && face < piece.Faces().Count(); ++face)
        {
          output.Count(Tally::Corners, piece.Faces()[face][2] == piece.Faces()[face][3] ? 4 : 5);
        }
      }
    }
  }

  WINNOW_FLAT static void Run(
    const CutBatch& batch, const CutCells::Cell& cell, int bits, CellWriter& output)
  {
    if (bits > PlainCase && !output.Writes())
    {
      batch.Does == CutBatch::Task::Caps ? CountPlainCaps(batch, bits, output)
                                         : CountPlain(batch, cell, bits, output);
      return;
    }
    Word vertices[CaseVertices];
    const CutSolid solid(batch, cell, bits, { batch.Lower, false, output }, vertices);
    solid.MakeHub(output);
    if (batch.Does == CutBatch::Task::Caps)
    {
      solid.AddCaps(output);
      return;
    }
    for (int stage = batch.Keeps(0) ? 0 : 1; stage < (batch.Keeps(1) ? 2 : 1); ++stage)
    {
      output.SetStage(stage);
      solid.AddPieces(PartOf(stage), output);
    }
  }

  WINNOW_HD void operator()(Id item) const
  {
    const CutBatch& batch = this->Batch;
    const Id id = batch.Ids.Get(item);
    CellWriter output(this->Output, item, id);
    batch.Cells.PrefetchAfter(batch.Ids, item, batch.Count);
    if (const int bits = batch.Cases.Get(item); bits > 0)
    {
      Run(batch, batch.Cells.Read(id), bits, output);
    }
    output.Finish();
  }

  CutBatch Batch;
  NewCells Output;
};

WINNOW_NAMESPACE_END

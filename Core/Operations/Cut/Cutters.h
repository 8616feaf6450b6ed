// What one cell becomes: its part of a contour, or its pieces on one side.
#pragma once

#include "NewCells.h"
#include "Walks.h"

WINNOW_NAMESPACE_BEGIN

/// Some cells that are all cut in one way.
struct CutBatch
{
  enum class Task
  {
    /// The contour of Lower.
    Contour,
    /// The same, but only of solids.
    Caps,
    /// What is above Lower and below Upper. For solids, just one of them is there.
    Clip,
    Copy,
    /// Copy, with polygons as triangles.
    Fan
  };

  Task Does;
  bool Reverses;
  CutCells Cells;
  CrossingPortal Lower;
  CrossingPortal Upper;
  /// Of the level that a solid is cut by.
  bool IsUpper;
  CasePortal Tables;
  /// For cells of the mesh: their ids, and optionally their cases. For facets: their cells' ids.
  IdPortal Ids;
  Id Count;
  ReadPortal<std::int32_t> Cases;
  bool AreFacets;
  /// Optional, for facets: flags for the cells that count.
  ReadPortal<Word> Present;
  ErrorSink Errors;
  /// A plane's caps are flat, and need no hubs.
  bool IsPlane;
  /// Optional: each item's first mean on the other side, which has made the hubs of both.
  const Id* Hubs;
};

/// The Namer of Walks.h.
struct LevelNamer
{
  WINNOW_HD bool IsAbove(Id point) const { return this->Level.IsAbove(point); }
  WINNOW_HD static Word At(Id point) { return point; }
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

/// For Task::Contour and Task::Caps, where every cell has a case. Most contours need no more.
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

/// For any task and cell.
struct Cutter
{
  using Cell = CutCells::Cell;
  using Task = CutBatch::Task;

  WINNOW_HD void operator()(Id item) const
  {
    const CutBatch& batch = this->Batch;
    const Id source = batch.Ids.Get(item);
    const Id id = batch.AreFacets ? item : source;
    const int bits = batch.Cases.size() > 0 ? batch.Cases.Get(item) : 0;
    CellWriter output(this->Output, item, source);
    if (!batch.AreFacets)
    {
      batch.Cells.PrefetchAfter(batch.Ids, item, batch.Count);
    }
    if (bits == NoCase || output.IsIdle() ||
      (batch.Present.size() > 0 && !IsFlagged(batch.Present, source)))
    {
      output.Finish();
      return;
    }
    if (batch.Does == Task::Copy)
    {
      this->Copy(id, output);
      output.Finish();
      return;
    }
    const Cell cell = batch.Cells.Read(id);
    if (bits > 0 && batch.Does == Task::Clip)
    {
      this->ClipByCase(cell, bits, batch.IsUpper ? batch.Upper : batch.Lower, output);
    }
    else if (bits > 0)
    {
      CaseContourer::Run(batch, cell, bits, output);
    }
    else if (cell.Dimension == 3)
    {
      this->CutPolyhedron(id, cell, output);
    }
    else if (batch.Does == Task::Clip)
    {
      this->ClipFlat(cell, output);
    }
    else if (batch.Does == Task::Contour)
    {
      this->ContourFlat(cell, output);
    }
    else if (batch.Does == Task::Fan)
    {
      this->Fan(id, cell, output);
    }
    output.Finish();
  }

  WINNOW_OUTLINED void Copy(Id id, CellWriter& output) const
  {
    const CutCells& cells = this->Batch.Cells;
    const CellType type = cells.TypeOf(id);
    for (Id number = 0; type == CellType::Polyhedron && number < cells.Faces.CountOf(id); ++number)
    {
      const ListedFace face = cells.Faces.Of(id, number);
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        output.AddFaceCorner(face[corner]);
      }
      output.EndFace();
    }
    const Span entries = cells.Corners.Entries(id);
    for (Id entry = entries.Begin; entry < entries.End; ++entry)
    {
      output.AddCorner(cells.Corners.Ids.Get(entry));
    }
    if (entries.Size() > 0)
    {
      output.EndCell(type);
    }
  }

  WINNOW_HD void Fan(Id id, const Cell& cell, CellWriter& output) const
  {
    for (Id corner = 2; corner < cell.Size; ++corner)
    {
      output.AddTriangle(cell[0], cell[corner - 1], cell[corner], this->Batch.Reverses);
    }
    if (cell.Size < 3)
    {
      this->Copy(id, output);
    }
  }

  WINNOW_HD void ContourFlat(const Cell& cell, CellWriter& output) const
  {
    const LevelNamer level{ this->Batch.Lower, false, output };
    for (Id corner = 1; corner < cell.Size && cell.Dimension == 1; ++corner)
    {
      if (const bool rises = level.IsAbove(cell[corner]); rises != level.IsAbove(cell[corner - 1]))
      {
        output.AddCorner(level.On(cell[corner - (rises ? 1 : 0)], cell[corner - (rises ? 0 : 1)]));
        output.EndCell(CellType::Vertex);
      }
    }
    const auto addChords = [&](const Cell& polygon)
    {
      for (Id first = 0; first < polygon.Size; ++first)
      {
        const Id before = polygon[CornerBefore(polygon, first)];
        if (level.IsAbove(polygon[first]) || !level.IsAbove(before))
        {
          continue;
        }
        Id last = first;
        while (!level.IsAbove(polygon[CornerAfter(polygon, last)]))
        {
          last = CornerAfter(polygon, last);
        }
        const Word down = level.On(polygon[first], before);
        if (const Word up = level.On(polygon[last], polygon[CornerAfter(polygon, last)]);
          up != down)
        {
          output.AddCorner(down);
          output.AddCorner(up);
          output.EndCell(CellType::Line);
        }
      }
    };
    if (cell.Dimension == 2)
    {
      ForEachPolygon(cell, addChords);
    }
  }

  /// 0 below the lower level, 2 above the upper, and 1 between them.
  WINNOW_HD int StageOf(Id point) const
  {
    return this->Batch.Upper.IsAbove(point) ? 2 : (this->Batch.Lower.IsAbove(point) ? 1 : 0);
  }

  /// Adds what stays of an edge, but for its start.
  template <typename AnyRing>
  WINNOW_OUTLINED void ClipEdge(Id from, Id to, const CellWriter& output, AnyRing& ring) const
  {
    const int last = this->StageOf(to);
    for (int stage = this->StageOf(from); stage != last;)
    {
      const bool rises = stage < last;
      const bool isUpper = stage == (rises ? 1 : 2);
      stage += rises ? 1 : -1;
      ring.Add(output.VertexOn(isUpper ? this->Batch.Upper : this->Batch.Lower, isUpper,
        rises ? from : to, rises ? to : from));
    }
    if (last == 1)
    {
      ring.Add(to);
    }
  }

  /// Vertices, lines and polygons, whose chords are those of a solid's faces.
  WINNOW_HD void ClipFlat(const Cell& cell, CellWriter& output) const
  {
    const auto put = [&](Word vertex) { output.AddCorner(vertex); };
    Ring ring(cell.Dimension + 1, put);
    const auto close = [&]
    {
      if (const Id size = ring.Close())
      {
        output.EndCell(TypeOf(static_cast<PolyKind>(cell.Dimension), size));
      }
    };
    for (Id corner = 0; corner < cell.Size - cell.Dimension && cell.Dimension < 2; ++corner)
    {
      if (this->StageOf(cell[corner]) == 1)
      {
        ring.Add(cell[corner]);
      }
      if (cell.Dimension == 1)
      {
        this->ClipEdge(cell[corner], cell[corner + 1], output, ring);
        close();
      }
    }
    const auto addPieces = [&](const Cell& polygon)
    {
      // Each run of corners that are not above the upper level is a piece of its own.
      Id from = 0;
      while (from < polygon.Size && this->StageOf(polygon[from]) != 2)
      {
        ++from;
      }
      from = from < polygon.Size ? from : polygon.Size - 1;
      for (Id step = 1; step <= polygon.Size; ++step, from = CornerAfter(polygon, from))
      {
        const Id to = polygon[CornerAfter(polygon, from)];
        this->ClipEdge(polygon[from], to, output, ring);
        if (step == polygon.Size || this->StageOf(to) == 2)
        {
          close();
        }
      }
    };
    if (cell.Dimension == 2)
    {
      ForEachPolygon(cell, addPieces);
    }
    close();
  }

  /// The vertices of a face in a table that differ from the one before; 0 unless there are three.
  WINNOW_HD static int ReadFace(const Word* vertices, const std::uint8_t* face, Word* corners)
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

  WINNOW_HD static bool IsAboutHub(const std::uint8_t* piece)
  {
    return static_cast<CellType>(piece[piece[0] + 1]) == AboutHub;
  }

  WINNOW_HD static bool HasSoundFaces(const Word* vertices, const std::uint8_t* piece, int least)
  {
    const std::uint8_t* faces = piece + piece[0] + 2;
    Word corners[4];
    for (Id face = 0; face < faces[0] && least > 0; ++face)
    {
      least -= ReadFace(vertices, faces + 1 + 4 * face, corners) > 0 ? 1 : 0;
    }
    return least == 0;
  }

  /// Corners at the level can shrink a loop to a triangle, which is flat. Both sides must agree.
  WINNOW_HD bool KeepsHub(const Word* vertices, int bits) const
  {
    const std::uint8_t* pieces = this->Batch.Tables.Of(bits, 3);
    const std::uint8_t* above = pieces + 1;
    if (pieces[0] == 0 || !IsAboutHub(above))
    {
      return false;
    }
    int different = 0;
    for (int one = 1; one <= above[0]; ++one)
    {
      int first = 1;
      while (vertices[above[first]] != vertices[above[one]])
      {
        ++first;
      }
      different += first == one ? 1 : 0;
    }
    return different > 3 && HasSoundFaces(vertices, above, 1) &&
      HasSoundFaces(vertices, this->Batch.Tables.Of(bits, 4) + 1, 1);
  }

  WINNOW_HD const std::uint8_t* PiecesOf(int bits, bool withHub) const
  {
    return this->Batch.Tables.Of(bits, (this->Batch.IsUpper ? 2 : 1) + (withHub ? 2 : 0));
  }

  /// A piece that is no plain solid becomes a cone on each of its faces, about its middle or hub.
  WINNOW_HD void AddCones(
    const Word* vertices, const std::uint8_t* piece, bool isPlain, CellWriter& output) const
  {
    const std::uint8_t* faces = piece + piece[0] + 2;
    Word corners[4];
    // Corners at the level can leave it flat.
    if (!isPlain && !IsAboutHub(piece) && !HasSoundFaces(vertices, piece, 4))
    {
      return;
    }
    const bool isMade = this->Batch.Hubs && IsAboutHub(piece);
    for (int vertex = 1; vertex <= piece[0] && !isMade; ++vertex)
    {
      output.AddMember(vertices[piece[vertex]]);
    }
    const Word middle =
      isMade ? output.VertexOfMean(this->Batch.Hubs[output.GetItem()]) : output.EndMean();
    for (Id face = 0; face < faces[0]; ++face)
    {
      if (const int size = ReadFace(vertices, faces + 1 + 4 * face, corners))
      {
        for (int corner = 0; corner < size; ++corner)
        {
          output.AddCorner(corners[size - 1 - corner]);
        }
        output.AddCorner(middle);
        output.EndCell(size == 3 ? CellType::Tetrahedron : CellType::Pyramid);
      }
    }
  }

  WINNOW_HD static const std::uint8_t* PieceAfter(const std::uint8_t* piece)
  {
    return piece + piece[0] + 3 + 4 * Id{ piece[piece[0] + 2] };
  }

  WINNOW_HD void CountPlainClip(const Cell& cell, int bits, CellWriter& output) const
  {
    const bool isUpper = this->Batch.IsUpper;
    for (Word kept = (isUpper ? ~bits : bits) & LowBits(cell.Size); kept != 0; kept &= kept - 1)
    {
      output.Keep(cell.Corners[LowestBit(kept)]);
    }
    const std::uint8_t* piece = this->PiecesOf(bits, !this->Batch.IsPlane);
    for (int left = *piece++; left > 0; --left, piece = PieceAfter(piece))
    {
      const std::uint8_t* faces = piece + piece[0] + 2;
      const bool isCones = static_cast<CellType>(faces[-1]) == CellType::Empty || IsAboutHub(piece);
      const bool hasMean = isCones && !(this->Batch.Hubs && IsAboutHub(piece));
      output.Count(Tally::Cells, isCones ? faces[0] : 1);
      output.Count(Tally::Means, hasMean ? 1 : 0);
      output.Count(Tally::Members, hasMean ? piece[0] : 0);
      output.Count(Tally::Corners, isCones ? 0 : piece[0]);
      for (Id face = 0; isCones && face < faces[0]; ++face)
      {
        output.Count(Tally::Corners, faces[4 * face + 3] == faces[4 * face + 4] ? 4 : 5);
      }
    }
  }

  WINNOW_FLAT void ClipByCase(
    const Cell& cell, int bits, const CrossingPortal& level, CellWriter& output) const
  {
    if (bits > PlainCase && !this->Output.Writes)
    {
      this->CountPlainClip(cell, bits, output);
      return;
    }
    const CutBatch& batch = this->Batch;
    Word vertices[MostCorners + MostEdges];
    for (Id corner = 0; corner < cell.Size; ++corner)
    {
      vertices[corner] = cell.Corners[corner];
    }
    LevelNamer{ level, batch.IsUpper, output }.OnEdges(
      cell, batch.Tables.Of(bits), vertices + MostCorners);
    const std::uint8_t* piece =
      this->PiecesOf(bits, !batch.IsPlane && (bits > PlainCase || this->KeepsHub(vertices, bits)));
    for (int left = *piece++; left > 0; --left, piece = PieceAfter(piece))
    {
      const int size = piece[0];
      const auto type = static_cast<CellType>(piece[size + 1]);
      bool isPlain = type != CellType::Empty && type != AboutHub;
      for (int one = 2; one <= size && isPlain && bits < PlainCase; ++one)
      {
        for (int other = 1; other < one; ++other)
        {
          isPlain = isPlain && vertices[piece[one]] != vertices[piece[other]];
        }
      }
      if (!isPlain)
      {
        this->AddCones(vertices, piece, bits > PlainCase, output);
        continue;
      }
      const bool mirrors = type == CellType::Wedge && batch.Cells.MirroredWedges;
      for (int corner = 0; corner < size; ++corner)
      {
        output.AddCorner(vertices[piece[1 + (mirrors ? OtherWedge(corner) : corner)]]);
      }
      output.EndCell(type);
    }
  }

  /// Calls put(vertex) for the corners of each face of a polyhedron's clip, and then end().
  template <typename Put, typename End>
  WINNOW_HD static bool ForEachClippedFace(
    const CutCells::Solid& solid, const LevelNamer& level, const Put& put, const End& end)
  {
    Ring ring(3, put);
    const auto close = [&]
    {
      if (ring.Close() > 0)
      {
        end();
      }
    };
    const bool isClosed = LoopWalk(solid, level)
                            .ForEachTriangle(
                              [&](Id /*number*/, Word a, Word b, Word c)
                              {
                                ring.Add(a);
                                ring.Add(level.IsUpper ? c : b);
                                ring.Add(level.IsUpper ? b : c);
                                close();
                              });
    for (Id face = 0; face < solid.Count(); ++face)
    {
      ClipFace(
        solid.Face(face), level, !level.IsUpper, [&](Word vertex) { ring.Add(vertex); }, close);
    }
    return isClosed;
  }

  /// Follows the rule at run time. A clip is one polyhedron, even if it falls into parts.
  WINNOW_HD void CutPolyhedron(Id id, const Cell& cell, CellWriter& output) const
  {
    const CutBatch& batch = this->Batch;
    const CutCells::Solid solid = batch.Cells.SolidOf(id);
    const LevelNamer level{ batch.IsUpper ? batch.Upper : batch.Lower, batch.IsUpper, output };
    const bool clips = batch.Does == Task::Clip;
    Id faces = 0;
    const bool isClosed = clips
      ? ForEachClippedFace(
          solid, level, [&](Word vertex) { output.AddFaceCorner(vertex); },
          [&]
          {
            output.EndFace();
            ++faces;
          })
      : LoopWalk(solid, level)
          .ForEachTriangle([&](Id /*number*/, Word a, Word b, Word c)
            { output.AddTriangle(a, b, c, batch.Reverses); });
    if (!isClosed)
    {
      batch.Errors.Raise("the faces of a polyhedron do not close it, so it cannot be cut");
    }
    if (faces >= 4)
    {
      EndPolyhedron(solid, cell, level, output);
    }
    else if (clips)
    {
      output.Discard();
    }
  }

  /// Lists each of its points once.
  WINNOW_HD static void EndPolyhedron(
    const CutCells::Solid& solid, const Cell& cell, const LevelNamer& level, CellWriter& output)
  {
    for (Id corner = 0; corner < cell.Size; ++corner)
    {
      const auto point = static_cast<Word>(cell[corner]);
      const bool isAtLevel = level.Level.IsAtLevel(cell[corner]);
      bool stays = !isAtLevel && level.IsAbove(cell[corner]) != level.IsUpper;
      if (isAtLevel)
      {
        ForEachClippedFace(solid, level, [&](Word vertex) { stays |= vertex == point; }, [] {});
      }
      if (stays)
      {
        output.AddCorner(point);
      }
    }
    for (Id number = 0; number < solid.Count(); ++number)
    {
      const ListedFace face = solid.Face(number);
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        const Id below = face[corner];
        const Id above = face[CornerAfter(face, corner)];
        if (level.IsAbove(above) && !level.IsAbove(below) && !level.Level.IsAtLevel(below) &&
          !level.Level.IsAtLevel(above) &&
          EarlierUses(solid, number, CornerAfter(face, corner)) == 0)
        {
          output.AddCorner(level.On(below, above));
        }
      }
    }
    output.EndCell(CellType::Polyhedron);
  }

  CutBatch Batch;
  NewCells Output;
};

/// For Task::Clip, where every cell has a case. On a GPU it needs far less memory than Cutter.
struct CaseClipper
{
  WINNOW_HD void operator()(Id item) const
  {
    const CutBatch& batch = this->Any.Batch;
    const Id id = batch.Ids.Get(item);
    CellWriter output(this->Any.Output, item, id);
    batch.Cells.PrefetchAfter(batch.Ids, item, batch.Count);
    if (const int bits = batch.Cases.Get(item); bits > 0)
    {
      this->Any.ClipByCase(batch.Cells.Read(id), bits, this->Level, output);
    }
    output.Finish();
  }

  Cutter Any;
  /// To choose one of the batch's two, each GPU thread would need a copy of the functor.
  CrossingPortal Level;
};

WINNOW_NAMESPACE_END

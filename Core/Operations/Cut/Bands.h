// What a solid of a fixed shape becomes where two levels cross it. Each cap is the one that its
// level has alone, so adjoining bands meet exactly. The cases are too many for a table.
#pragma once

#include "Solids.h"

WINNOW_NAMESPACE_BEGIN

/// The part between the levels. The upper one's vertices are numbered from CaseVertices on.
class SolidBand
{
public:
  WINNOW_HD static void Run(const CutBatch& batch, const CutCells::Cell& cell, int lowerBits,
    int upperBits, CellWriter& output)
  {
    Word vertices[2 * CaseVertices];
    const CutSolid lower(batch, cell, lowerBits, { batch.Lower, false, output }, vertices);
    const CutSolid upper(
      batch, cell, upperBits, { batch.Upper, true, output }, vertices + CaseVertices);
    lower.MakeHub(output);
    upper.MakeHub(output);
    if (batch.Keeps(0))
    {
      output.SetStage(0);
      lower.AddPieces(BelowPart, output);
    }
    if (batch.Keeps(1))
    {
      output.SetStage(1);
      SolidBand(batch, lowerBits, upperBits, vertices, output)
        .AddPieces(cell.GetFaces(), { lower.Get(CapsPart) }, { upper.Get(CapsPart) });
    }
    if (batch.Keeps(2))
    {
      output.SetStage(2);
      upper.AddPieces(AbovePart, output);
    }
  }

  /// As the StageNamer of Walks.h, on the numbers of the corners.
  WINNOW_HD int SideOf(Id corner) const
  {
    return (this->LowerBits >> corner & 1) + (this->UpperBits >> corner & 1) - 1;
  }
  WINNOW_HD static Word At(Id corner) { return corner; }
  WINNOW_HD Word On(bool isOver, Id below, Id above) const
  {
    const std::uint8_t* edges =
      this->Batch.Tables.Of(isOver ? this->UpperBits : this->LowerBits) + 1;
    int edge = 0;
    while (edges[edge] != 16 * below + above)
    {
      ++edge;
    }
    return (isOver ? CaseVertices : 0) + MostCorners + edge;
  }

private:
  /// The hexagonal prism has 28 on its sides, and a triangle for each edge in each cap.
  static constexpr int MostFaces = 28 + 2 * MostEdges;

  struct OrderedFace
  {
    WINNOW_HD Id operator[](Id corner) const { return this->Order >> 4 * corner & 15; }
    std::uint32_t Order;
    Id Size;
  };

  WINNOW_HD SolidBand(
    const CutBatch& batch, int lowerBits, int upperBits, const Word* vertices, CellWriter& output)
    : Batch(batch)
    , LowerBits(lowerBits)
    , UpperBits(upperBits)
    , Vertices(vertices)
    , Output(output)
  {
  }

  WINNOW_HD static Word MaskOf(const std::uint8_t* face)
  {
    return FlagOf(face[0]) | FlagOf(face[1]) | FlagOf(face[2]) | FlagOf(face[3]);
  }

  WINNOW_HD void List(int a, int b, int c, int d)
  {
    std::uint8_t* face = this->Faces[this->FaceCount++];
    for (const int vertex : { a, b, c, d })
    {
      *face++ = static_cast<std::uint8_t>(vertex);
    }
  }

  WINNOW_HD void ListSides(const FaceTable& table)
  {
    std::uint8_t polygon[MostCorners];
    int size = 0;
    const auto close = [&]
    {
      ForEachStrip(polygon, size, [&](int a, int b, int c, int d) { this->List(a, b, c, d); });
      size = 0;
    };
    for (int face = 0; face < table.Count; ++face)
    {
      ClipFace(
        OrderedFace{ table.Orders[face], table.Orders[face] >> 28 }, *this,
        [&](Word vertex) { polygon[size++] = static_cast<std::uint8_t>(vertex); }, close);
    }
  }

  WINNOW_HD void AddPieces(const FaceTable& sides, FaceList lower, FaceList upper)
  {
    if (this->LowerBits == this->UpperBits)
    {
      this->AddPrisms(lower, ~Word{ 0 });
      return;
    }
    this->ListSides(sides);
    for (int number = 0; number < lower.Count(); ++number)
    {
      const std::uint8_t* cap = lower[number];
      this->List(cap[0], cap[1], cap[2], cap[3]);
    }
    for (int number = 0; number < upper.Count(); ++number)
    {
      const std::uint8_t* cap = upper[number];
      this->List(
        CaseVertices + cap[3], CaseVertices + cap[2], CaseVertices + cap[1], CaseVertices + cap[0]);
    }
    for (Word done = 0, first = 0; first < static_cast<Word>(this->FaceCount); ++first)
    {
      if ((done & MaskOf(this->Faces[first])) == 0)
      {
        const Word piece = this->JoinedTo(MaskOf(this->Faces[first]));
        (piece & LowBits(MostCorners)) == 0 ? this->AddPrisms(lower, piece) : this->AddCones(piece);
        done |= piece;
      }
    }
  }

  WINNOW_HD Word JoinedTo(Word piece) const
  {
    for (Word before = 0; before != piece;)
    {
      before = piece;
      for (int face = 0; face < this->FaceCount; ++face)
      {
        const Word own = MaskOf(this->Faces[face]);
        piece |= (piece & own) != 0 ? own : 0;
      }
    }
    return piece;
  }

  /// A piece without corners has two caps that cross the same edges.
  WINNOW_HD void AddPrisms(FaceList caps, Word piece) const
  {
    const std::uint8_t* edges = this->Batch.Tables.Of(this->LowerBits) + 1;
    for (int number = 0; number < caps.Count(); ++number)
    {
      const std::uint8_t* cap = caps[number];
      Word base[4];
      const int size = (piece & FlagOf(cap[0])) != 0 ? ReadFace(this->Vertices, cap, base) : 0;
      if (size == 0)
      {
        continue;
      }
      std::uint8_t twins[4];
      for (int corner = 0; corner < 4; ++corner)
      {
        const int edge = cap[corner] - MostCorners;
        twins[corner] =
          static_cast<std::uint8_t>(cap[corner] == HubVertex || this->LowerBits == this->UpperBits
              ? CaseVertices + cap[corner]
              : this->On(true, edges[edge] >> 4, edges[edge] & 15));
      }
      Word top[4];
      ReadFace(this->Vertices, twins, top);
      AddSolid(
        this->Batch, size == 3 ? CellType::Wedge : CellType::Hexahedron, 2 * size, [&](int corner)
        { return corner < size ? base[size - 1 - corner] : top[2 * size - 1 - corner]; },
        this->Output);
    }
  }

  /// From the hub of the longer loop, which sees the other cap best, or else from the middle.
  WINNOW_HD void AddCones(Word piece) const
  {
    int lowerFan = 0;
    int upperFan = 0;
    int sound = 0;
    for (int face = 0; face < this->FaceCount; ++face)
    {
      Word corners[4];
      const Word own = MaskOf(this->Faces[face]) & piece;
      lowerFan += (own & FlagOf(HubVertex)) != 0 ? 1 : 0;
      upperFan += (own & FlagOf(CaseVertices + HubVertex)) != 0 ? 1 : 0;
      sound +=
        own != 0 && sound < 3 && ReadFace(this->Vertices, this->Faces[face], corners) > 0 ? 1 : 0;
    }
    if (sound < 3)
    {
      return;
    }
    const int hub = (upperFan > lowerFan ? CaseVertices : 0) + HubVertex;
    const bool hasHub = lowerFan + upperFan > 0;
    for (Word members = hasHub ? 0 : piece; members != 0; members &= members - 1)
    {
      this->Output.AddMember(this->Vertices[LowestBit(members)]);
    }
    const Word apex = hasHub ? this->Vertices[hub] : this->Output.EndMean();
    for (int face = 0; face < this->FaceCount; ++face)
    {
      if (const Word own = MaskOf(this->Faces[face]) & piece; own != 0 && (own & FlagOf(hub)) == 0)
      {
        AddCone(this->Vertices, this->Faces[face], apex, this->Output);
      }
    }
  }

  const CutBatch& Batch;
  int LowerBits;
  int UpperBits;
  const Word* Vertices;
  CellWriter& Output;
  /// As the tables have them, facing out of the band.
  std::uint8_t Faces[MostFaces][4];
  int FaceCount = 0;
};

WINNOW_NAMESPACE_END

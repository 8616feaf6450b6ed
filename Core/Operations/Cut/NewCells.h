// Where the cells of a cut go. The same code runs twice for each input cell: first to count what it
// makes and to flag the points that stay, and then to write.
#pragma once

#include "Crossings.h"

WINNOW_NAMESPACE_BEGIN

/// How much has been made of each of these.
struct Tally
{
  enum Kind : std::uint8_t
  {
    Cells,
    Corners,
    Means,
    Members,
    Faces,
    FaceCorners,
    KindCount
  };
  Id Of[KindCount];
};

/// Lists that are being written. They have no Offsets if they are of one size.
struct NewLists
{
  WINNOW_HD void End(Id list, Id entries) const
  {
    if (this->HasOffsets)
    {
      this->Offsets.Set(list + 1, entries);
    }
  }

  IdPortal Ids;
  IdPortal Offsets;
  bool HasOffsets;
};

/// A vertex is a Word: an input point's id or, beyond those, a name for a crossed edge.
struct NewCells
{
  WINNOW_HD void End(Id cell, Id entries, CellType type, Id source, int stage = 0) const
  {
    this->Corners.End(cell, entries);
    if (this->Types)
    {
      this->Types[cell] = type;
    }
    if (this->Stages)
    {
      this->Stages[cell] = static_cast<std::uint8_t>(this->FirstStage + stage);
    }
    if (this->HasSources)
    {
      this->Sources.Set(cell, source);
    }
  }

  bool Writes;
  Id PointCount;
  /// The size of every cell, or 0.
  Id Size;
  WritePortal<Word> Used;
  /// For each kind that is counted: how much each item makes, and later where that begins.
  Id* Counts[Tally::KindCount];
  Tally First;

  MapPortal Kept;
  Id KeptCount;
  Id FirstMean;
  NewLists Corners;
  NewLists Members;
  NewLists FacesOfCells;
  NewLists PointsOfFaces;
  /// These three are optional.
  CellType* Types;
  std::uint8_t* Stages;
  IdPortal Sources;
  bool HasSources;
  /// The pass's stage that the batch knows as 0.
  int FirstStage;
};

/// Until the means have their numbers, their names begin here, beyond those of the edges.
constexpr Word UncountedMeans = Word{ 15 } << 60;

/// Makes the cells of one item.
class CellWriter
{
public:
  WINNOW_HD CellWriter(const NewCells& output, Id item, Id source)
    : Output(output)
    , Item(item)
    , Source(source)
  {
    for (int kind = 0; kind < Tally::KindCount && output.Writes; ++kind)
    {
      this->At.Of[kind] =
        output.First.Of[kind] + (output.Counts[kind] ? output.Counts[kind][item] : 0);
    }
    if (output.Size > 0)
    {
      this->At.Of[Tally::Corners] = output.Size * this->At.Of[Tally::Cells];
    }
  }

  WINNOW_HD bool Writes() const { return this->Output.Writes; }
  /// Whether the count has found that the item makes nothing.
  WINNOW_HD bool IsIdle() const
  {
    const auto hasNone = [this](Tally::Kind kind)
    {
      const Id* counts = this->Output.Counts[kind];
      return !counts || counts[this->Item] == counts[this->Item + 1];
    };
    return this->Output.Writes && hasNone(Tally::Cells) && hasNone(Tally::Means);
  }
  WINNOW_HD Id GetSource() const { return this->Source; }
  /// Of the cells that follow.
  WINNOW_HD void SetStage(int stage) { this->Stage = stage; }
  /// These three are only for counting.
  WINNOW_HD void Count(Tally::Kind kind, Id more) { this->At.Of[kind] += more; }
  WINNOW_HD void Keep(Id point) const { SetFlag(this->Output.Used, point); }
  WINNOW_HD void Finish() const
  {
    for (int kind = 0; kind < Tally::KindCount && !this->Output.Writes; ++kind)
    {
      if (Id* counts = this->Output.Counts[kind])
      {
        counts[this->Item] = this->At.Of[kind];
      }
    }
  }

  /// The point where a level crosses an edge, which is an end of it if that is at the level.
  /// While counting, the name is just one that no other vertex of the cell has.
  WINNOW_HD Word VertexOn(const CrossingPortal& level, bool isUpper, Id below, Id above) const
  {
    if (level.IsAtLevel(above))
    {
      return above;
    }
    if (level.IsAtLevel(below))
    {
      return below;
    }
    const auto points = static_cast<Word>(this->Output.PointCount);
    return points +
      (this->Output.Writes ? level.NumberOf(below, above)
                           : 2 * (below * points + above) + (isUpper ? 1 : 0));
  }

  WINNOW_HD bool IsNew(Word vertex) const
  {
    return vertex >= static_cast<Word>(this->Output.PointCount);
  }

  WINNOW_HD void AddCorner(Word vertex) { this->Add(this->Output.Corners, Tally::Corners, vertex); }
  WINNOW_HD void EndCell(CellType type)
  {
    const NewCells& output = this->Output;
    if (const Id cell = this->At.Of[Tally::Cells]++; output.Writes)
    {
      output.FacesOfCells.End(cell, this->At.Of[Tally::Faces]);
      output.End(cell, this->At.Of[Tally::Corners], type, this->Source, this->Stage);
    }
  }
  WINNOW_HD void AddTriangle(Word a, Word b, Word c, bool reversed)
  {
    if (a != b && b != c && c != a)
    {
      this->AddCorner(a);
      this->AddCorner(reversed ? c : b);
      this->AddCorner(reversed ? b : c);
      this->EndCell(CellType::Triangle);
    }
  }

  /// Only while writing: `count` triangles, each as three of these different edges' numbers.
  WINNOW_HD void AddTriangles(
    const Id* edges, const std::uint8_t* corners, int count, bool reversed)
  {
    const NewCells& output = this->Output;
    const int second = reversed ? 2 : 1;
    for (; count > 0; --count, corners += 3)
    {
      Id& entry = this->At.Of[Tally::Corners];
      output.Corners.Ids.Set(entry++, output.KeptCount + edges[corners[0]]);
      output.Corners.Ids.Set(entry++, output.KeptCount + edges[corners[second]]);
      output.Corners.Ids.Set(entry++, output.KeptCount + edges[corners[3 - second]]);
      this->EndCell(CellType::Triangle);
    }
  }

  /// Only while writing: `count` faces as the tables have them, on vertices that are all new.
  WINNOW_HD void AddPolygons(
    const Word* vertices, const std::uint8_t* faces, int count, bool reversed)
  {
    const NewCells& output = this->Output;
    const Id shift = output.KeptCount - output.PointCount;
    for (; count > 0; --count, faces += 4)
    {
      Id& entry = this->At.Of[Tally::Corners];
      const int last = faces[2] == faces[3] ? 2 : 3;
      // A triangle's last corner is written twice, which spares a branch that is hard to foresee.
      for (const int corner : { 0, 1, 2, last })
      {
        output.Corners.Ids.Set(entry + (reversed ? last - corner : corner),
          static_cast<Id>(vertices[faces[corner]]) + shift);
      }
      entry += last + 1;
      this->EndCell(last == 2 ? CellType::Triangle : CellType::Quad);
    }
  }

  /// A polyhedron's faces come before its end.
  WINNOW_HD void AddFaceCorner(Word vertex)
  {
    this->Add(this->Output.PointsOfFaces, Tally::FaceCorners, vertex);
  }
  WINNOW_HD void EndFace()
  {
    const Id face = this->At.Of[Tally::Faces]++;
    if (this->Output.Writes)
    {
      this->Output.FacesOfCells.Ids.Set(face, face);
      this->Output.PointsOfFaces.End(face, this->At.Of[Tally::FaceCorners]);
    }
  }

  /// A new point that is the mean of its members.
  WINNOW_HD void AddMember(Word vertex)
  {
    if (const Id entry = this->At.Of[Tally::Members]++; this->Output.Writes)
    {
      this->Output.Members.Ids.Set(entry, static_cast<Id>(vertex));
    }
  }
  WINNOW_HD Word EndMean()
  {
    const NewCells& output = this->Output;
    const Id mean = this->At.Of[Tally::Means]++;
    if (!output.Writes)
    {
      return UncountedMeans + mean;
    }
    output.Members.End(mean, this->At.Of[Tally::Members]);
    return output.PointCount + output.FirstMean - output.KeptCount + mean;
  }

private:
  WINNOW_HD void Add(const NewLists& lists, Tally::Kind kind, Word vertex)
  {
    const NewCells& output = this->Output;
    const Id entry = this->At.Of[kind]++;
    const auto id = static_cast<Id>(vertex);
    const bool isOld = !this->IsNew(vertex);
    if (output.Writes)
    {
      lists.Ids.Set(
        entry, isOld ? output.Kept.NewId(id) : id - output.PointCount + output.KeptCount);
    }
    else if (isOld)
    {
      SetFlag(output.Used, id);
    }
  }

  const NewCells& Output;
  Id Item;
  Id Source;
  int Stage = 0;
  Tally At{};
};

WINNOW_NAMESPACE_END

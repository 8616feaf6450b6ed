// Which faces of a cell are external, and what their points are, for the two kinds of mesh.
#pragma once

#include "Links.h"
#include "Mesh/Lattice.h"

WINNOW_NAMESPACE_BEGIN

struct ListedExposure
{
  ListedFaces Faces;
  LinkPortal Links;
  ReadPortal<Word> Present;

  template <typename Visit>
  WINNOW_HD void ForEachExternal(Id cell, const Visit& visit) const
  {
    if (this->Links.CountOf(cell) == 0)
    {
      visit(0);
    }
    this->Links.ForEachExternal(cell, this->Present, visit);
  }
  WINNOW_HD CellType TypeOf(Id cell) const { return this->Faces.TypeOf(cell); }
  WINNOW_HD ListedFace FaceOf(Id cell, Id number) const { return this->Faces.Of(cell, number); }
};

struct LatticeFace
{
  WINNOW_HD Id operator[](Id corner) const { return this->Ids[corner]; }

  Id Ids[4];
  Id Size;
};

struct LatticeExposure
{
  Lattice Grid;
  CellType Type;
  bool Winding;
  bool Mirrored;
  /// A bit for each of SurfaceOptions::OpenSides.
  int OpenSides;
  ReadPortal<Word> Present;

  /// Voxels and hexahedra number their faces -x, +x, -y, ...
  template <typename Visit>
  WINNOW_HD void ForEachExternal(Id cell, const Visit& visit) const
  {
    if (this->Grid.Corners < 8)
    {
      visit(0);
      return;
    }
    const Id3 size = this->Grid.Cells.Size;
    const Id3 at = this->Grid.Cells.PlaceOf(cell);
    const bool isLast[] = { at.X == 0, at.X == size.X - 1, at.Y == 0, at.Y == size.Y - 1, at.Z == 0,
      at.Z == size.Z - 1 };
    const Id steps[] = { -1, 1, -size.X, size.X, -size.X * size.Y, size.X * size.Y };
    // With no branch for each side, since a CPU cannot foresee them.
    Word covered = 0;
    for (int side = 0; side < 6; ++side)
    {
      const Word beside = IsFlagged(this->Present, cell + (isLast[side] ? 0 : steps[side])) ? 1 : 0;
      covered |= (isLast[side] ? this->OpenSides >> side & 1 : beside) << side;
    }
    covered ^= this->Mirrored ? 3 * ((covered ^ covered >> 1) & 1) : 0;
    for (Word open = ~covered & LowBits(6); open != 0; open &= open - 1)
    {
      visit(LowestBit(open));
    }
  }
  WINNOW_HD CellType TypeOf(Id /*cell*/) const { return this->Type; }
  WINNOW_HD LatticeFace FaceOf(Id cell, Id number) const
  {
    const std::uint32_t order = FacesOf(this->Type).Orders[number];
    const Id first = this->Grid.Points.IndexOf(this->Grid.Cells.PlaceOf(cell));
    LatticeFace face{ {}, this->Grid.Corners < 4 ? this->Grid.Corners : 4 };
    for (int corner = 0; corner < 4; ++corner)
    {
      const int own = order != 0 ? static_cast<int>(order >> 4 * corner & 15) : corner;
      const int reversed = (this->Winding ? own >> 1 & 1 : 0) ^ (this->Mirrored ? 1 : 0);
      face.Ids[corner] = first + this->Grid.CornerOffset(own ^ reversed);
    }
    return face;
  }
};

WINNOW_NAMESPACE_END

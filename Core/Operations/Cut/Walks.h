// The one rule by which every solid is cut. On a face, a chord cuts off each run of corners that
// are below the level, and the chords join up into the loops of the contour. The rule looks at the
// face alone, so the two cells that share it agree.
//
// A Solid has Count() and Face(number), whose corners go anticlockwise from outside. A Namer has
// IsAbove(point), and names a vertex by On(point below, point above). A StageNamer is for what lies
// between two levels. Its SideOf(point) is -1 under that, 0 in it and 1 over it, and it names a
// vertex by At(point) or by On(whether at the level over it, point below, point above).
#pragma once

#include <winnow/Compilation.h>
#include <winnow/Types.h>

namespace winnow
{

template <typename Face>
WINNOW_HD Id CornerAfter(const Face& face, Id corner)
{
  return corner + 1 < face.Size ? corner + 1 : 0;
}

template <typename Face>
WINNOW_HD Id CornerBefore(const Face& face, Id corner)
{
  return corner > 0 ? corner - 1 : face.Size - 1;
}

/// How many faces before this one have the edge that ends at its corner, in the same direction.
/// A cut through corners can pinch a polyhedron, so that four faces meet at an edge.
template <typename Solid>
WINNOW_OUTLINED Id EarlierUses(const Solid& solid, Id number, Id corner)
{
  const auto own = solid.Face(number);
  const Id from = own[CornerBefore(own, corner)];
  const Id to = own[corner];
  Id uses = 0;
  for (Id earlier = 0; earlier <= number; ++earlier)
  {
    const auto face = solid.Face(earlier);
    for (Id other = 0; other < (earlier < number ? face.Size : corner); ++other)
    {
      uses += face[other] == to && face[CornerBefore(face, other)] == from ? 1 : 0;
    }
  }
  return uses;
}

/// Passes on the vertices of a cell or a face that differ from the one before, if there are enough.
template <typename Put>
class Ring
{
public:
  WINNOW_HD Ring(Id least, const Put& put)
    : Least(least)
    , Output(put)
  {
  }

  WINNOW_OUTLINED void Add(Word vertex)
  {
    if (this->HasLast && vertex != this->Last)
    {
      this->Commit();
    }
    this->Last = vertex;
    this->HasLast = true;
  }
  /// Returns how many it has passed on, and starts afresh.
  WINNOW_OUTLINED Id Close()
  {
    if (this->HasLast && (this->Done == 0 || this->Last != this->First))
    {
      this->Commit();
    }
    const Id size = this->Done < this->Least ? 0 : this->Done;
    this->Done = 0;
    this->HasLast = false;
    return size;
  }

private:
  WINNOW_OUTLINED void Commit()
  {
    this->First = this->Done == 0 ? this->Last : this->First;
    this->Second = this->Done == 1 ? this->Last : this->Second;
    ++this->Done;
    for (Id held = this->Done == this->Least ? 1 : this->Done;
      held <= this->Done && this->Done >= this->Least; ++held)
    {
      this->Output(held == 1 ? this->First : (held == 2 ? this->Second : this->Last));
    }
  }

  /// At most 3.
  Id Least;
  const Put& Output;
  Word First = 0;
  Word Second = 0;
  Word Last = 0;
  bool HasLast = false;
  Id Done = 0;
};

/// For a run of corners that are not over the stage, from the first on: what is left of them, and
/// a quadrilateral along their chord.
template <typename Face, typename StageNamer, typename Add, typename Close>
WINNOW_HD void ClipRun(
  const Face& face, Id first, const StageNamer& namer, const Add& add, const Close& close)
{
  const Id before = face[CornerBefore(face, first)];
  Word ends[2] = {};
  bool isFirst = true;
  const auto put = [&](Word vertex)
  {
    ends[0] = isFirst ? vertex : ends[0];
    ends[1] = vertex;
    isFirst = false;
    add(vertex);
  };
  Id from = before;
  bool wasUnder = false;
  for (Id corner = first;; from = face[corner], corner = CornerAfter(face, corner))
  {
    const Id to = face[corner];
    const int side = namer.SideOf(to);
    if (wasUnder != (side < 0))
    {
      put(namer.On(false, wasUnder ? from : to, wasUnder ? to : from));
    }
    wasUnder = side < 0;
    if (side == 0)
    {
      put(namer.At(to));
    }
    else if (side > 0)
    {
      close();
      const Word along[] = { ends[1], namer.On(true, from, to), namer.On(true, face[first], before),
        ends[0] };
      for (const Word vertex : along)
      {
        add(vertex);
      }
      close();
      return;
    }
  }
}

/// What is left of a face in a stage, as add(vertex) for each corner of a polygon and then close().
/// There is a polygon of the corners that stay together, and a quadrilateral along each chord.
template <typename Face, typename StageNamer, typename Add, typename Close>
WINNOW_HD void ClipFace(
  const Face& face, const StageNamer& namer, const Add& add, const Close& close)
{
  bool hasUnder = false;
  bool hasOver = false;
  for (Id corner = 0; corner < face.Size; ++corner)
  {
    const int side = namer.SideOf(face[corner]);
    hasUnder |= side < 0;
    hasOver |= side > 0;
  }
  for (Id first = 0; first < face.Size && (hasUnder || hasOver); ++first)
  {
    const Id before = face[CornerBefore(face, first)];
    if (const int top = hasOver ? 1 : 0;
      namer.SideOf(face[first]) >= top || namer.SideOf(before) < top)
    {
      continue;
    }
    if (hasOver)
    {
      ClipRun(face, first, namer, add, close);
      continue;
    }
    Id last = first;
    while (namer.SideOf(face[CornerAfter(face, last)]) < 0)
    {
      last = CornerAfter(face, last);
    }
    const Id after = face[CornerAfter(face, last)];
    const Word along[] = { namer.At(before), namer.On(false, face[first], before),
      namer.On(false, face[last], after), namer.At(after) };
    for (const Word vertex : along)
    {
      add(vertex);
    }
    close();
  }
  for (Id corner = 0; corner < face.Size && !hasOver; ++corner)
  {
    if (!hasUnder || namer.SideOf(face[corner]) == 0)
    {
      add(namer.At(face[corner]));
    }
  }
  close();
}

/// Calls visit(four vertices) for the quadrilaterals of a polygon, from both its ends inward, so
/// that the other side of the face finds the same. A triangle that is left repeats its last.
template <typename Vertex, typename Visit>
WINNOW_HD void ForEachStrip(const Vertex* polygon, int size, const Visit& visit)
{
  for (int low = 0, high = size - 1; high - low >= 2; ++low, --high)
  {
    visit(polygon[low], polygon[low + 1], polygon[high - low > 2 ? high - 1 : high], polygon[high]);
  }
}

/// Goes round the loops of a solid's contour, with no memory but its place.
template <typename Solid, typename Namer>
class LoopWalk
{
public:
  WINNOW_HD LoopWalk(const Solid& solid, const Namer& namer)
    : Faces(solid)
    , Names(namer)
  {
  }

  /// Calls visit(number within its fan, three vertices) for the triangles, which face away from
  /// what is above. Returns false if the faces do not close up.
  template <typename Visit>
  WINNOW_HD bool ForEachTriangle(const Visit& visit) const
  {
    Id corners = 0;
    for (Id face = 0; face < this->Faces.Count(); ++face)
    {
      corners += this->Faces.Face(face).Size;
    }
    for (Id number = 0; number < this->Faces.Count(); ++number)
    {
      const auto face = this->Faces.Face(number);
      for (Id corner = 0; corner < face.Size; ++corner)
      {
        if (this->Rises(face, corner) && !this->Fan({ number, corner }, corners, visit))
        {
          return false;
        }
      }
    }
    return true;
  }

private:
  /// A crossed edge, by the face along which it rises and the corner where it ends.
  struct Place
  {
    Id Face;
    Id Corner;
    WINNOW_HD bool operator!=(const Place& other) const
    {
      return this->Face != other.Face || this->Corner != other.Corner;
    }
  };

  template <typename Face>
  WINNOW_HD bool Rises(const Face& face, Id corner) const
  {
    return this->Names.IsAbove(face[corner]) &&
      !this->Names.IsAbove(face[CornerBefore(face, corner)]);
  }

  WINNOW_OUTLINED bool HasOneChord(Id number) const
  {
    const auto face = this->Faces.Face(number);
    Id chords = 0;
    for (Id corner = 0; corner < face.Size; ++corner)
    {
      chords += this->Rises(face, corner) ? 1 : 0;
    }
    return chords == 1;
  }

  /// At the other end of the chord; with the face -1 if no face goes on from there.
  WINNOW_OUTLINED Place After(Place place) const
  {
    const auto face = this->Faces.Face(place.Face);
    Id first = CornerBefore(face, place.Corner);
    while (!this->Names.IsAbove(face[CornerBefore(face, first)]))
    {
      first = CornerBefore(face, first);
    }
    const Id below = face[first];
    const Id above = face[CornerBefore(face, first)];
    Id taken = EarlierUses(this->Faces, place.Face, first);
    for (Id number = 0; number < this->Faces.Count(); ++number)
    {
      const auto other = this->Faces.Face(number);
      for (Id corner = 0; corner < other.Size; ++corner)
      {
        if (other[corner] == above && other[CornerBefore(other, corner)] == below && taken-- == 0)
        {
          return { number, corner };
        }
      }
    }
    return { -1, 0 };
  }

  /// Does nothing unless the loop has no place before `start`.
  template <typename Visit>
  WINNOW_HD bool Fan(Place start, Id mostSteps, const Visit& visit) const
  {
    // From an apex on a face with two chords, a diagonal would lie in that face.
    Place apex = start;
    bool isClear = false;
    Id size = 0;
    for (Place place = start; size == 0 || place != start; ++size)
    {
      const Place next = this->After(place);
      if (next.Face < 0 || size > mostSteps)
      {
        return false;
      }
      if (next.Face < start.Face || (next.Face == start.Face && next.Corner < start.Corner))
      {
        return true;
      }
      if (!isClear && this->HasOneChord(place.Face) && this->HasOneChord(next.Face))
      {
        apex = next;
        isClear = true;
      }
      place = next;
    }
    Word first = 0;
    Word last = 0;
    for (Id step = 0; step < size; ++step)
    {
      apex = step > 0 ? this->After(apex) : apex;
      const auto face = this->Faces.Face(apex.Face);
      const Word vertex = this->Names.On(face[CornerBefore(face, apex.Corner)], face[apex.Corner]);
      if (step > 1)
      {
        visit(step - 2, first, last, vertex);
      }
      first = step == 0 ? vertex : first;
      last = vertex;
    }
    return true;
  }

  const Solid& Faces;
  const Namer& Names;
};

}

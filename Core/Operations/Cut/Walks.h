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

/// Whether three corners are these, from any of them on.
WINNOW_HD inline bool IsTriangle(const Word* corners, Word a, Word b, Word c)
{
  bool is = false;
  for (int first = 0; first < 3; ++first)
  {
    is |= corners[first] == a && corners[(first + 1) % 3] == b && corners[(first + 2) % 3] == c;
  }
  return is;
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

/// It crosses a face from an edge that rises there to one that falls.
struct Chord
{
  WINNOW_HD bool LeadsTo(const Chord& next) const
  {
    return this->Falling[0] == next.Rising[0] && this->Falling[1] == next.Rising[1];
  }

  /// Each has its end below first.
  Id Rising[2];
  Id Falling[2];
  /// Its face has no other.
  bool IsAlone;
  bool EndsLoop;
};

/// Returns how many chords the solid has, and lists them unless `chords` is null.
template <typename Solid, typename Namer>
WINNOW_HD Id ListChords(const Solid& solid, const Namer& namer, Chord* chords)
{
  Id count = 0;
  for (Id number = 0; number < solid.Count(); ++number)
  {
    const auto face = solid.Face(number);
    const Id earlier = count;
    bool wasAbove = face.Size > 0 && namer.IsAbove(face[face.Size - 1]);
    for (Id corner = 0; corner < face.Size; ++corner)
    {
      const bool isAbove = namer.IsAbove(face[corner]);
      if (chords && isAbove && !wasAbove)
      {
        const Id last = CornerBefore(face, corner);
        Id first = last;
        while (!namer.IsAbove(face[CornerBefore(face, first)]))
        {
          first = CornerBefore(face, first);
        }
        chords[earlier].IsAlone = false;
        chords[count] = { { face[last], face[corner] },
          { face[first], face[CornerBefore(face, first)] }, count == earlier, false };
      }
      count += isAbove && !wasAbove ? 1 : 0;
      wasAbove = isAbove;
    }
  }
  return count;
}

/// Sorts the chords into loops. Returns false if the faces do not close up.
WINNOW_HD inline bool JoinChords(Chord* chords, Id count)
{
  for (Id start = 0, last = 0; last < count; ++last)
  {
    chords[last].EndsLoop = chords[last].LeadsTo(chords[start]);
    if (chords[last].EndsLoop)
    {
      start = last + 1;
      continue;
    }
    Id next = last + 1;
    while (next < count && !chords[last].LeadsTo(chords[next]))
    {
      ++next;
    }
    if (next == count)
    {
      return false;
    }
    const Chord found = chords[next];
    for (; next > last + 1; --next)
    {
      chords[next] = chords[next - 1];
    }
    chords[next] = found;
  }
  return true;
}

/// A solid's chords, once they are joined.
struct Loops
{
  template <typename Visit>
  WINNOW_HD void ForEachLoop(const Visit& visit) const
  {
    for (Id start = 0, end = 1; end <= this->Count; ++end)
    {
      if (this->Chords[end - 1].EndsLoop)
      {
        visit(Loops{ this->Chords + start, end - start });
        start = end;
      }
    }
  }

  /// Calls visit(number within its fan, three vertices) for the triangles, which face away from
  /// what is above.
  template <typename Namer, typename Visit>
  WINNOW_HD void ForEachTriangle(const Namer& namer, const Visit& visit) const
  {
    this->ForEachLoop([&](const Loops& loop) { loop.Fan(namer, visit); });
  }

  /// For a single loop.
  template <typename Namer, typename Visit>
  WINNOW_HD void Fan(const Namer& namer, const Visit& visit) const
  {
    const auto at = [&](Id step) -> const Chord&
    { return this->Chords[step < this->Count ? step : step - this->Count]; };
    // From an apex on a face with two chords, a diagonal would lie in that face.
    Id apex = 1;
    while (apex < this->Count && !(at(apex - 1).IsAlone && at(apex).IsAlone))
    {
      ++apex;
    }
    Word first = 0;
    Word last = 0;
    for (Id step = 0; step < this->Count; ++step)
    {
      const Word vertex = namer.On(at(apex + step).Rising[0], at(apex + step).Rising[1]);
      if (step > 1)
      {
        visit(step - 2, first, last, vertex);
      }
      first = step == 0 ? vertex : first;
      last = vertex;
    }
  }

  const Chord* Chords;
  Id Count;
};

}

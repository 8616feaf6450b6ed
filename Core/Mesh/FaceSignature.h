// What tells faces apart. Two are the same if their corners go round alike, in either direction.
#pragma once

#include "Faces.h"
#include "Runtime/Hash.h"

#include <winnow/Operators.h>

WINNOW_NAMESPACE_BEGIN

/// Equal for faces that are the same. It holds the low 32 bits of the ids of a triangle or a quad,
/// and a hash of those of a larger polygon.
struct FaceSignature
{
  using Half = std::uint32_t;
  static constexpr Half None = ~Half{ 0 };

  template <typename Face>
  WINNOW_HD static FaceSignature Of(const Face& face)
  {
    if (face.Size == 3 || face.Size == 4)
    {
      const auto a = static_cast<Half>(face[0]);
      const auto b = static_cast<Half>(face[1]);
      const auto c = static_cast<Half>(face[2]);
      const auto d = face.Size == 4 ? static_cast<Half>(face[3]) : c;
      if (a != b && b != c && d != a && (c != d || face.Size == 3))
      {
        return face.Size == 4 ? OfQuad(a, b, c, d) : OfTriangle(a, b, c);
      }
    }
    return OfAny(face);
  }

  template <typename Face>
  WINNOW_HD static Half LowestOf(const Face& face)
  {
    Half lowest = face.Size > 0 ? None : 0;
    for (Id corner = 0; corner < face.Size; ++corner)
    {
      lowest = Minimum{}(lowest, static_cast<Half>(face[corner]));
    }
    return lowest;
  }

  WINNOW_HD Half Lowest() const { return static_cast<Half>(this->First >> 32); }
  WINNOW_HD bool IsHashed() const { return static_cast<Half>(this->First) == None; }
  WINNOW_HD Word Hash(Word seed) const { return Mix(Mix(seed, this->First), this->Second); }
  WINNOW_HD bool operator==(const FaceSignature& other) const
  {
    return ((this->First ^ other.First) | (this->Second ^ other.Second)) == 0;
  }

  Word First;
  Word Second;

private:
  WINNOW_HD static Word Ordered(Half a, Half b)
  {
    return Minimum{}(Word{ a } << 32 | b, Word{ b } << 32 | a);
  }
  /// Its two diagonals fix a quad.
  WINNOW_HD static FaceSignature OfQuad(Half a, Half b, Half c, Half d)
  {
    return { Minimum{}(Ordered(a, c), Ordered(b, d)), Maximum{}(Ordered(a, c), Ordered(b, d)) };
  }
  WINNOW_HD static FaceSignature OfTriangle(Half a, Half b, Half c)
  {
    const Half low = Minimum{}(a, Minimum{}(b, c));
    const Half high = Maximum{}(a, Maximum{}(b, c));
    return { Word{ low } << 32 | high, Word{ a ^ b ^ c } << 32 | None };
  }

  template <typename Face>
  WINNOW_HD static FaceSignature OfAny(Face face)
  {
    Word edges = 0;
    Id count = 0;
    // The last four corners that differ from the next.
    Half a = 0;
    Half b = 0;
    Half c = 0;
    Half d = 0;
    ForEachEdge(face, true,
      [&](Id from, Id to)
      {
        edges += Mix(Mix(0, Ordered(static_cast<Half>(from), static_cast<Half>(to))), 0);
        d = c;
        c = b;
        b = a;
        a = static_cast<Half>(from);
        ++count;
      });
    if (count == 3 || count == 4)
    {
      return count == 4 ? OfQuad(a, b, c, d) : OfTriangle(a, b, c);
    }
    return { Word{ LowestOf(face) } << 32 | None, edges };
  }
};

/// Faces with no area are all the same.
WINNOW_HD inline bool AreSameFace(const ListedFace& a, const ListedFace& b)
{
  const Id edges = CountEdges(a);
  if (const Id others = CountEdges(b); edges < 3 || others != edges)
  {
    return edges < 3 && others < 3;
  }
  for (Id start = 0; start < b.Size; ++start)
  {
    for (int turn = 0; turn < 2 && b[start] == a[0]; ++turn)
    {
      CornerWalk first(a, 0);
      CornerWalk second(b, start, turn == 0);
      Id matched = 0;
      while (matched < edges && first.Next() == second.Next())
      {
        ++matched;
      }
      if (matched == edges)
      {
        return true;
      }
    }
  }
  return false;
}

WINNOW_NAMESPACE_END

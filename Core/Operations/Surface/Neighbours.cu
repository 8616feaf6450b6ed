// Sorts the faces by a short key, and links those of a run that equal its first. The others have
// collided, and go round again with another key.
#include "Backends.h"
#include "Links.h"
#include "Runtime/Environment.h"
#include "Runtime/Hash.h"
#include "Runtime/SortPairs.h"

#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Scan.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// A face's lowest id, above a hash of its edges. With the id, a mesh whose neighbours are close in
/// memory is read in order after the sort as well.
struct FaceKey
{
  Word Seed;
  int HashBits;
  bool HasLowestId;

  WINNOW_HD Word operator()(const ListedFace& face) const
  {
    if (face.Size == 4)
    {
      return this->Of(ShortFace<4>(face));
    }
    return face.Size == 3 ? this->Of(ShortFace<3>(face)) : this->Of(face);
  }

  template <typename Face>
  WINNOW_HD Word Of(const Face& face) const
  {
    Id before = face.Size > 0 ? face[face.Size - 1] : 0;
    Id lowest = before;
    Word edges = 0;
    for (Id corner = 0; corner < face.Size; ++corner)
    {
      const Id id = face[corner];
      edges += id != before ? Mix(0, (this->Seed + id) * (this->Seed + before)) : 0;
      lowest = id < lowest ? id : lowest;
      before = id;
    }
    return (this->HasLowestId ? Word(lowest) << this->HashBits : 0) |
      TopBits(edges, this->HashBits);
  }
};

/// Whether the corners go round alike, in either direction. Those with no area are all alike.
WINNOW_HD bool AreSame(const ListedFace& a, const ListedFace& b)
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

/// The usual case of AreSame, without its loops: a triangle or a quad, seen from its two sides.
template <int Size>
WINNOW_HD bool AreOpposite(const ShortFace<Size>& a, const ShortFace<Size>& b)
{
  bool opposite = false;
  for (int turn = 0; turn < Size; ++turn)
  {
    Id differences = 0;
    for (int corner = 0; corner < Size; ++corner)
    {
      differences |= a[corner] ^ b[(turn + Size - corner) % Size];
    }
    opposite |= differences == 0;
  }
  return opposite;
}

struct FaceMatcher
{
  ListedFaces Faces;
  LinkPortal Links;
  bool CurvedApart;

  WINNOW_HD ListedFace operator[](Id name) const
  {
    return this->Faces.Of(this->Links.CellOf(name), this->Links.NumberOf(name));
  }
  WINNOW_HD void Prefetch(Id name) const
  {
    this->Faces.Prefetch(this->Links.CellOf(name));
    this->Links.Prefetch(name);
  }
  WINNOW_HD bool IsCurved(Id name) const
  {
    return FacesOf(this->Faces.TypeOf(this->Links.CellOf(name))).IsCurved;
  }
  WINNOW_HD bool Match(Id first, Id second) const
  {
    if (this->CurvedApart && this->IsCurved(first) != this->IsCurved(second))
    {
      return false;
    }
    const ListedFace a = (*this)[first];
    const ListedFace b = (*this)[second];
    return (a.Size == 4 && b.Size == 4 && AreOpposite(ShortFace<4>(a), ShortFace<4>(b))) ||
      (a.Size == 3 && b.Size == 3 && AreOpposite(ShortFace<3>(a), ShortFace<3>(b))) ||
      AreSame(a, b);
  }
};

/// Returns the places of the faces that it has left unlinked.
template <typename Index>
GatherMap LinkRuns(
  Context& context, FaceMatcher faces, ReadPortal<Index> keys, ReadPortal<Index> names)
{
  const Id count = keys.size();
  const Array flags = FlagWords(context, count, [] WINNOW_HD(Id) { return Word{ 0 }; });
  const auto collided = WriterOf<Word>(context, flags);
  Schedule(context, count,
    [=] WINNOW_HD(Id start)
    {
      if (constexpr Id ahead = 24; CompiledBackend == Backend::CPU && start + ahead < count)
      {
        faces.Prefetch(static_cast<Id>(names.Get(start + ahead)));
      }
      const Index key = keys.Get(start);
      if (start > 0 && keys.Get(start - 1) == key)
      {
        return;
      }
      const auto first = static_cast<Id>(names.Get(start));
      Id second = first;
      Id last = first;
      for (Id place = start + 1; place < count && keys.Get(place) == key; ++place)
      {
        const auto name = static_cast<Id>(names.Get(place));
        if (!faces.Match(first, name))
        {
          SetFlag(collided, place);
          continue;
        }
        if (last == first)
        {
          second = name;
        }
        else
        {
          faces.Links.Set(last, name, true);
        }
        last = name;
      }
      faces.Links.Set(first, second, last != second);
      faces.Links.Set(last, first, last != second);
    });
  return Compact(context, flags, count);
}

template <typename Index>
void LinkFaces(Context& context, FaceMatcher faces, const GatherMap& among, const IdLists& places,
  Id count, int pointBits)
{
  constexpr int keyBits = 8 * sizeof(Index);
  constexpr int spareBits = 10;
  Buffer<Index> keys(context, count);
  Buffer<Index> names(context, count);
  FaceKey key{ Mix(0, 1), std::min(spareBits, keyBits - pointBits), true };
  int bits = pointBits + key.HashBits;
  const IdListPortal placesOf(context, places);
  const auto newKeys = keys.Writer();
  const auto newNames = names.Writer();
  ForEachMapped(context, among,
    [=] WINNOW_HD(Id cell, Id index)
    {
      const Span own = placesOf.Entries(index);
      for (Id number = 0; number < own.Size(); ++number)
      {
        newKeys.Set(own.Begin + number, static_cast<Index>(key(faces.Faces.Of(cell, number))));
        newNames.Set(own.Begin + number, static_cast<Index>(faces.Links.NameOf(cell, number)));
      }
    });
  while (names.size() > 0)
  {
    // The sort is stable, so the names within a run rise.
    SortPairs(context, keys.Writer(), names.Writer(), 0, bits);
    context.Progress(0.5);
    const GatherMap collided = LinkRuns(context, faces, keys.Reader(), names.Reader());
    Buffer<Index> pending(context, collided.Count);
    CopyMapped(context, names, collided, pending);
    names = std::move(pending);
    keys.Truncate(names.size());
    bits = std::min(BitWidth(names.size()) + spareBits, keyBits);
    key = { Mix(key.Seed, 1), bits, false };
    const auto left = names.Reader();
    Schedule(context, left.size(), [=] WINNOW_HD(Id place)
      { newKeys.Set(place, static_cast<Index>(key(faces[static_cast<Id>(left.Get(place))]))); });
  }
}

/// A list for each cell, as long as it has faces to match, but with no Ids yet.
Neighbours CountFaces(Context& context, const CellSet& cells, Id& total)
{
  const Id count = cells.Count();
  Neighbours neighbours{ { count, 0, 0, {}, {}, true }, 3 };
  IdLists& links = neighbours.Links;
  if (const FaceTable& only = FacesOf(cells.OnlyType);
    !cells.Types && only.Count > 0 && cells.Corners.Size >= only.LeastPoints)
  {
    links.Size = only.Count;
    total = count * links.Size;
    return neighbours;
  }
  const ListedFaces faces(context, cells);
  links.Offsets = Array::Allocate(context, ValueType::Int64, count + 1);
  const auto offsets = WriterOf<Id>(context, links.Offsets);
  Schedule(context, count + 1,
    [=] WINNOW_HD(Id cell) { offsets.Set(cell, cell < count ? faces.CountOf(cell) : 0); });
  if (cells.Faces)
  {
    neighbours.NumberBits = BitWidth(Reduce(context, offsets, Id{ 0 }, Maximum{}));
  }
  total = ScanExclusive(context, offsets, offsets);
  return neighbours;
}

}

Neighbours Compiled::FindNeighbours(
  Context& context, const CellSet& cells, const GatherMap& among, const SurfaceOptions& options)
{
  Id total = 0;
  Neighbours neighbours = CountFaces(context, cells, total);
  IdLists& links = neighbours.Links;
  const IdLists places =
    among.IsIdentity() ? links : GatherLists(context, links, among, GatherMap::Identity(0));
  Id count = places.Count * places.Size;
  if (places.Size == 0)
  {
    context.Download(&count, places.Offsets.Data<Id>() + places.Count, sizeof(count));
  }

  links.Limit = cells.Count() << (neighbours.NumberBits + 1);
  const bool wide = NeedsWideIds(std::max(links.Limit, cells.PointCount()));
  links.Ids = Array::Allocate(context, wide ? ValueType::Int64 : ValueType::Int32, total);
  const FaceMatcher faces{ { context, cells }, { context, neighbours }, options.CurvedApart };
  const auto link = wide ? LinkFaces<Word> : LinkFaces<std::uint32_t>;
  link(context, faces, among, places, count, BitWidth(std::max<Id>(cells.PointCount() - 1, 1)));
  return neighbours;
}

WINNOW_NAMESPACE_END

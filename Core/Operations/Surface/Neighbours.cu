// Links the faces that are the same: pairs first, and then whatever those leave, through Match.
#include "Backends.h"
#include "Links.h"
#include "Mesh/Match.h"
#include "Mesh/Pairs.h"
#include "Runtime/Environment.h"

#include <winnow/primitives/Expand.h>
#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Faces by their names, as PairUp needs them.
struct FaceMatcher
{
  ListedFaces Faces;
  LinkPortal Links;
  /// A flag for each link. That of a face which is left holds its own name.
  WritePortal<Word> Left;
  bool CurvedApart;
  /// Whether equal signatures that are no hashes prove two faces the same.
  bool TrustsSignatures;

  WINNOW_HD Id NameOf(Id cell, Id number) const { return this->Links.NameOf(cell, number); }
  WINNOW_HD ListedFace operator[](Id name) const
  {
    return this->Faces.Of(this->Links.CellOf(name), this->Links.NumberOf(name));
  }
  WINNOW_HD FaceSignature SignatureOf(Id name) const { return FaceSignature::Of((*this)[name]); }
  WINNOW_HD bool IsCurved(Id name) const
  {
    return FacesOf(this->Faces.TypeOf(this->Links.CellOf(name))).IsCurved;
  }
  WINNOW_HD bool AreSame(Id first, Id second) const
  {
    return (!this->CurvedApart || this->IsCurved(first) == this->IsCurved(second)) &&
      AreSameFace((*this)[first], (*this)[second]);
  }
  WINNOW_HD bool Confirm(FaceSignature signature, Id first, Id second) const
  {
    return (this->TrustsSignatures && !signature.IsHashed()) || this->AreSame(first, second);
  }
  WINNOW_HD void Pair(Id first, Id second) const { this->Links.Pair(first, second); }
  WINNOW_HD void Leave(Id name) const
  {
    this->Links.Set(name, name, false);
    SetFlag(this->Left, this->Links.EntryOf(name));
  }
#ifndef __CUDACC__
  Id CountOf(Id cell) const { return this->Links.CountOf(cell); }
  Id LowestOf(Id cell, Id number) const
  {
    return FaceSignature::LowestOf(this->Faces.Of(cell, number));
  }
  void Prefetch(Id name) const
  {
    this->Faces.Prefetch(this->Links.CellOf(name));
    this->Links.Prefetch(name);
  }
#endif
};

#ifndef __CUDACC__
/// The same for cells of one type, whose faces all have `Corners` corners. A CPU then reads them
/// with no branch.
template <typename T, Id Corners>
struct UniformFaceMatcher : FaceMatcher
{
  struct Face
  {
    static constexpr Id Size = Corners;
    Id operator[](Id corner) const { return this->Ids[this->Order[corner]]; }

    const T* Ids;
    const std::uint8_t* Order;
  };

  UniformFaceMatcher(const FaceMatcher& any, const CellSet& cells, const IdLists& links)
    : FaceMatcher(any)
    , Ids(cells.Corners.Ids.Data<T>())
    , CellSize(cells.Corners.Size)
    , LinkIds(links.Ids.Data<std::int32_t>())
  {
    for (int entry = 0; entry < 32; ++entry)
    {
      this->Orders[entry] = FacesOf(cells.OnlyType).Orders[entry / 4] >> entry % 4 * 4 & 15;
    }
  }

  static constexpr Id FaceCount = Corners == 3 ? 4 : 6;
  static Id CountOf(Id /*cell*/) { return FaceCount; }
  static Id NameOf(Id cell, Id number) { return cell << 3 | number; }
  Face FaceOf(Id cell, Id number) const
  {
    return { this->Ids + cell * this->CellSize, this->Orders + 4 * number };
  }
  Id LowestOf(Id cell, Id number) const
  {
    return FaceSignature::LowestOf(this->FaceOf(cell, number));
  }
  FaceSignature SignatureOf(Id name) const
  {
    return FaceSignature::Of(this->FaceOf(name >> 3, name & 7));
  }
  std::int32_t& LinkOf(Id name) const
  {
    return this->LinkIds[(name >> 3) * FaceCount + (name & 7)];
  }
  void Prefetch(Id name) const
  {
    __builtin_prefetch(this->Ids + (name >> 3) * this->CellSize);
    __builtin_prefetch(&this->LinkOf(name));
  }
  void Pair(Id first, Id second) const
  {
    this->LinkOf(first) = static_cast<std::int32_t>(LinkPortal::LinkTo(second, false));
    this->LinkOf(second) = static_cast<std::int32_t>(LinkPortal::LinkTo(first, false));
  }

  const T* Ids;
  Id CellSize;
  std::int32_t* LinkIds;
  std::uint8_t Orders[32] = {};
};

/// False if the cells are not of that kind.
template <typename T>
bool PairUniformly(Context& context, const FaceMatcher& faces, const CellSet& cells,
  const IdLists& links, const FacesToPair& given)
{
  const CellType type = cells.OnlyType;
  if (!context.SharesHostMemory() || links.Size == 0 || SizeOf(links.Ids.Type) != 4 ||
    SizeOf(cells.Corners.Ids.Type) != sizeof(T))
  {
    return false;
  }
  if (type == CellType::Tetrahedron)
  {
    PairByCounting<std::uint32_t>(context, UniformFaceMatcher<T, 3>(faces, cells, links), given);
  }
  else if (type == CellType::Hexahedron || type == CellType::Voxel)
  {
    PairByCounting<std::uint32_t>(context, UniformFaceMatcher<T, 4>(faces, cells, links), given);
  }
  return type >= CellType::Tetrahedron && type <= CellType::Hexahedron;
}
#endif

template <typename Index>
struct FaceIdentity
{
  FaceMatcher Faces;
  ReadPortal<Index> Names;

  WINNOW_HD Word Hash(Id id, Word seed) const
  {
    return this->Faces.SignatureOf(this->Names.Get(id)).Hash(seed);
  }
  WINNOW_HD bool AreEqual(Id a, Id b) const
  {
    return this->Faces.AreSame(this->Names.Get(a), this->Names.Get(b));
  }
};

template <typename Index>
void LinkInRings(Context& context, FaceMatcher faces, const GatherMap& left)
{
  Buffer<Index> nameBuffer(context, left.Count);
  const auto names = nameBuffer.Writer();
  const LinkPortal links = faces.Links;
  ForEachMapped(context, left,
    [=] WINNOW_HD(Id entry, Id id) { names.Set(id, static_cast<Index>(links.NextAt(entry))); });
  Buffer<Index> twins =
    MatchBy<Index>(context, FaceIdentity<Index>{ faces, nameBuffer.Reader() }, left.Count);
  // The sort is stable, so the names within a run rise.
  SortPairs(context, twins.Writer(), names, 0, BitWidth(left.Count));
  const Runs<Index> runs{ twins.Reader() };
  Schedule(context, left.Count,
    [=] WINNOW_HD(Id place)
    {
      const Span ring{ runs.HeadOf(place), runs.EndOf(place) };
      links.Set(names.Get(place), names.Get(place + 1 < ring.End ? place + 1 : ring.Begin),
        ring.Size() > 2);
    });
}

template <typename Index>
void LinkFaces(Context& context, const CellSet& cells, const Neighbours& neighbours,
  const FacesToPair& given, bool curvedApart)
{
  const Id links = neighbours.Links.Ids.Tuples;
  const Array flags = CombineFlags(context, links, Logic::None);
  const FaceMatcher faces{ { context, cells }, { context, neighbours },
    WriterOf<Word>(context, flags), curvedApart,
    !curvedApart && !NeedsWideIds(cells.PointCount()) };
#ifndef __CUDACC__
  if (!PairUniformly<Id>(context, faces, cells, neighbours.Links, given) &&
    !PairUniformly<std::int32_t>(context, faces, cells, neighbours.Links, given))
#endif
  {
    PairUp<Index>(context, faces, given);
  }
  if (const GatherMap left = Compact(context, flags, links); left.Count > 0)
  {
    LinkInRings<Index>(context, faces, left);
  }
}

/// A list for each cell, as long as it has faces to match, but with no Ids yet.
Neighbours CountFaces(Context& context, const CellSet& cells, Id& total)
{
  const Id count = cells.Count();
  if (const FaceTable& only = FacesOf(cells.OnlyType);
    !cells.Types && only.Count > 0 && cells.Corners.Size >= only.LeastPoints)
  {
    total = count * only.Count;
    return { { count, only.Count, 0, {}, {}, true }, 3 };
  }
  const ListedFaces faces(context, cells);
  const auto countOf = [=] WINNOW_HD(Id cell) -> Id { return faces.CountOf(cell); };
  const Expansion ofCells = Expand(context, count, countOf);
  total = ofCells.Total;
  const Id most = cells.Faces ? Reduce(context, Generated(count, countOf), Id{ 0 }, Maximum{}) : 0;
  return { { count, 0, 0, {}, ofCells.Offsets, true }, cells.Faces ? BitWidth(most) : 3 };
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
  if (count > 0)
  {
    const int pointBits = std::clamp(BitWidth(std::max<Id>(cells.PointCount() - 1, 0)), 1, 32);
    const auto link = wide ? LinkFaces<Word> : LinkFaces<std::uint32_t>;
    link(context, cells, neighbours, { among, places, count, pointBits }, options.CurvedApart);
  }
  return neighbours;
}

WINNOW_NAMESPACE_END

// Faces that are looked up by their points, in any order. A repeat in a row does not count.
#pragma once

#include "../Mesh/Faces.h"
#include "../Runtime/Hash.h"
#include "../Runtime/SortPairs.h"

#include <winnow/primitives/Schedule.h>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

WINNOW_NAMESPACE_BEGIN

struct FaceSetPortal
{
  IdListPortal Lists;
  /// Sorted, and for each its list.
  ReadPortal<Word> Hashes;
  ReadPortal<Word> Indices;

  WINNOW_HD ListedFace operator[](Id list) const
  {
    const Span entries = this->Lists.Entries(list);
    return { this->Lists.Ids, entries.Begin, entries.Size(), 0 };
  }

  template <typename Face>
  WINNOW_HD static Word HashOf(const Face& face)
  {
    Word hash = 0;
    for (Id corner = 0; corner < face.Size; ++corner)
    {
      const bool repeats = face[corner] == face[(corner + 1) % face.Size];
      hash += repeats ? 0 : Mix(Mix(1, face[corner]), 0);
    }
    return hash;
  }

  template <typename Face>
  WINNOW_HD bool Has(const Face& face) const
  {
    if (this->Hashes.size() == 0)
    {
      return false;
    }
    const Word hash = HashOf(face);
    const Word* const first = this->Hashes.begin();
    for (Id place = thrust::lower_bound(thrust::seq, first, this->Hashes.end(), hash) - first;
      place < this->Hashes.size() && first[place] == hash; ++place)
    {
      const ListedFace other = (*this)[static_cast<Id>(this->Indices.Get(place))];
      if (CountEdges(other) == CountEdges(face) && Covers(other, face) && Covers(face, other))
      {
        return true;
      }
    }
    return false;
  }

  template <typename Other, typename Face>
  WINNOW_HD static bool Covers(const Other& other, const Face& face)
  {
    bool found = true;
    for (Id corner = 0; found && corner < face.Size; ++corner)
    {
      found = false;
      for (Id at = 0; !found && at < other.Size; ++at)
      {
        found = other[at] == face[corner];
      }
    }
    return found;
  }
};

struct FaceSet
{
  static FaceSet Of(Context& context, const IdLists& lists)
  {
    FaceSet set{ { context, lists.Count }, { context, lists.Count },
      { { context, lists }, {}, {} } };
    const FaceSetPortal faces = set.Portal;
    const auto hashes = set.Hashes.Writer();
    const auto indices = set.Indices.Writer();
    Schedule(context, lists.Count,
      [=] WINNOW_HD(Id list)
      {
        hashes.Set(list, FaceSetPortal::HashOf(faces[list]));
        indices.Set(list, list);
      });
    SortPairs(context, hashes, indices, 0, WordBits);
    set.Portal = { faces.Lists, set.Hashes.Reader(), set.Indices.Reader() };
    return set;
  }

  Buffer<Word> Hashes;
  Buffer<Word> Indices;
  FaceSetPortal Portal;
};

WINNOW_NAMESPACE_END

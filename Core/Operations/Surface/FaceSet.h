// Faces that are looked up by their points, in any order. A repeat in a row does not count.
#pragma once

#include "Mesh/Faces.h"
#include "Runtime/Hash.h"
#include "Runtime/SortPairs.h"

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
  /// Sorted: the MemberOf each id in each list.
  ReadPortal<Word> Members;
  Id Limit;

  WINNOW_HD Word MemberOf(Id list, Id id) const { return Word(list) * this->Limit + id; }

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
      const auto list = static_cast<Id>(this->Indices.Get(place));
      if (CountEdges((*this)[list]) == CountEdges(face) && this->Covers(list, face))
      {
        return true;
      }
    }
    return false;
  }

  template <typename Face>
  WINNOW_HD bool Covers(Id list, const Face& face) const
  {
    const Span entries = this->Lists.Entries(list);
    const Word* const members = this->Members.begin();
    bool found = true;
    for (Id corner = 0; found && corner < face.Size; ++corner)
    {
      found = thrust::binary_search(thrust::seq, members + entries.Begin, members + entries.End,
        this->MemberOf(list, face[corner]));
    }
    return found;
  }
};

struct FaceSet
{
  static FaceSet Of(Context& context, const IdLists& lists)
  {
    const Id entries = lists.Size > 0 ? lists.Count * lists.Size : lists.Ids.Tuples;
    FaceSet set{ { context, lists.Count }, { context, lists.Count }, { context, entries },
      { { context, lists }, {}, {}, {}, lists.Limit } };
    if (lists.Count == 0)
    {
      return set;
    }
    const FaceSetPortal faces = set.Portal;
    const auto hashes = set.Hashes.Writer();
    const auto indices = set.Indices.Writer();
    const auto members = set.Members.Writer();
    Schedule(context, lists.Count,
      [=] WINNOW_HD(Id list)
      {
        const ListedFace face = faces[list];
        hashes.Set(list, FaceSetPortal::HashOf(face));
        indices.Set(list, list);
        for (Id corner = 0; corner < face.Size; ++corner)
        {
          members.Set(face.First + corner, faces.MemberOf(list, face[corner]));
        }
      });
    SortPairs(context, hashes, indices, 0, WordBits);
    SortKeys(context, members, BitWidth(Word(lists.Count) * lists.Limit));
    set.Portal = { faces.Lists, set.Hashes.Reader(), set.Indices.Reader(), set.Members.Reader(),
      lists.Limit };
    return set;
  }

  Buffer<Word> Hashes;
  Buffer<Word> Indices;
  Buffer<Word> Members;
  FaceSetPortal Portal;
};

WINNOW_NAMESPACE_END

// Lists of ids: the points of cells or of faces, the faces of polyhedra, the members of groups.
#pragma once

#include <winnow/GatherMap.h>

namespace winnow
{

struct WINNOW_CORE_EXPORT IdLists
{
  /// On the host, once the offsets are checked: where a list begins in Ids.
  Id OffsetOf(Id list) const
  {
    return this->Size > 0 || list == 0 ? list * this->Size : this->Offsets.IdAt(list);
  }
  /// The same: these lists alone, with offsets from 0.
  IdLists Slice(Span lists) const;
  bool IsOnDevice() const { return this->Ids.Where != Location::Host && !this->Ids.Made; }

  Id Count = 0;
  /// If above 0, the size of every list, and there are no Offsets.
  Id Size = 0;
  /// Every id is below it.
  Id Limit = 0;
  /// Packed, of 32 or 64 bits. The cache entry of Ids stands for the whole lists.
  Array Ids;
  /// Count + 1 of them.
  Array Offsets;
  bool HasCheckedOffsets = false;
  bool HasCheckedIds = false;
};

/// For host lists. Throws InvalidInput unless the offsets rise from 0 and stay inside Ids. Lists
/// of one size come back with that Size, and Ids without any unused tail.
WINNOW_CORE_EXPORT IdLists CheckOffsets(IdLists lists);
/// For host lists. Throws InvalidInput unless every id is from 0 to Limit - 1.
WINNOW_CORE_EXPORT void CheckIds(const IdLists& lists, const char* what = "point");

/// The mapped lists, each id replaced by its new id in `ids`. Lists without Ids give offsets alone.
WINNOW_CORE_EXPORT IdLists GatherLists(
  Context& context, const IdLists& lists, const GatherMap& map, const GatherMap& ids);

}

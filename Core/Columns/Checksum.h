// Checksums that tell whether a device copy still holds what the host has.
#pragma once

#include <winnow/CellSet.h>

namespace winnow
{

/// A checksum is the sum of these over all words or ids, so any thread can add any part.
WINNOW_HD inline Word ChecksumTerm(Word index, Word value)
{
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{ value ^ ((index + 1) * 0x9e3779b97f4a7c15) } * 0xd6e8feb86659fd93;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

/// Of a packed array where the context works: of its bytes, eight at a time, or of its ids,
/// whatever their width.
Word Checksum(Context& context, const Array& array, bool asIds);

/// False if the copy is in doubt and differs from the host's values. It is then dropped.
WINNOW_CORE_EXPORT bool Confirm(Context& context, const Array& host, const Array& copy);
WINNOW_CORE_EXPORT bool Confirm(Context& context, const IdLists& host, const IdLists& copy);
/// For an entry that holds something made from these host cells: drops that if it is in doubt and
/// they have changed. It leaves their checksum as the entry's HostSum.
void ConfirmSource(CacheEntry& entry, const CellSet& cells);

}

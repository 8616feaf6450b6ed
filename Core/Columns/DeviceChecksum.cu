#include "Backends.h"

#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Reduce.h>

WINNOW_NAMESPACE_BEGIN

Word Compiled::Checksum(Context& context, const Array& array, bool asIds)
{
  if (asIds)
  {
    const IdPortal ids(context, array);
    const auto term = [=] WINNOW_HD(Id index) -> Word
    { return ChecksumTerm(index, ids.Get(index)); };
    return Reduce(context, Generated(array.Tuples, term), Word{ 0 });
  }
  const auto* bytes = RequireOn(context, array).Data<const std::uint8_t>();
  const Id size = array.Bytes();
  constexpr Id width = sizeof(Word);
  const auto term = [=] WINNOW_HD(Id index) -> Word
  {
    if (size - index * width >= width)
    {
      return ChecksumTerm(index, reinterpret_cast<const Word*>(bytes)[index]);
    }
    Word tail = 0;
    for (Id byte = index * width; byte < size; ++byte)
    {
      tail |= Word{ bytes[byte] } << 8 * (byte % width);
    }
    return ChecksumTerm(index, tail);
  };
  return Reduce(context, Generated(DivideUp(size, width), term), Word{ 0 });
}

WINNOW_NAMESPACE_END

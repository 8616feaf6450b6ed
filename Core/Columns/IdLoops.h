// The host loops over ids that every large run spends its time in.
#pragma once

#include <winnow/IdLists.h>

namespace winnow
{

/// Checks the ids as CheckIds does, and writes them plus `shift` to `output`, as Int32 or Int64.
void PackIds(const Array& ids, Id limit, ValueType type, void* output, Id shift = 0);

/// Writes the ids to those of `whole` from `first` on, in its width.
void CopyIds(const Array& ids, const Array& whole, Id first);

}

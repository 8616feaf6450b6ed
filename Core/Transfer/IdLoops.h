// The host loops over ids that every large run spends its time in.
#pragma once

#include <winnow/IdLists.h>

namespace winnow
{

/// Copies the ids to `output` as Int32 or Int64, and checks them as CheckIds does.
void PackIds(const Array& ids, Id limit, ValueType type, void* output);

/// output[i] = ids[i].
void WidenIds(const std::int32_t* ids, Id count, Id* output);

}

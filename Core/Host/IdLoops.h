// The host loops over ids that every large run spends its time in.
#pragma once

#include <winnow/Cells.h>

namespace winnow
{

/// Copies the ids in `span` to `output`, in the asked width, and checks them as CheckPointIds does.
void PackIds(const IdsView& ids, Span span, Id pointCount, bool wide, void* output);

/// output[i] = ids[i].
void WidenIds(const std::int32_t* ids, Id count, Id* output);

}

// Testing values, at one bit a verdict.
#pragma once

#include <winnow/Compilation.h>
#include <winnow/operations/Threshold.h>

WINNOW_NAMESPACE_BEGIN

/// A flag for each tuple of a rule of the kind Value.
Array Classify(Context& context, const Rule& rule);

WINNOW_NAMESPACE_END

// Testing values, at one bit a verdict.
#pragma once

#include <winnow/Buffer.h>
#include <winnow/Threshold.h>

WINNOW_NAMESPACE_BEGIN

/// Flag i says whether tuple tuples.Begin + i passes. Streams values that do not fit.
Buffer<Word> Classify(Context& context, const Scalars& values, const ValueTest& test, Span tuples);

WINNOW_NAMESPACE_END

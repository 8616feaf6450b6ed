// Everything that an algorithm needs. See docs/core.md.
#pragma once

#include <winnow/ArrayPortal.h>
#include <winnow/Buffer.h>
#include <winnow/Operators.h>
#include <winnow/Portal.h>
#include <winnow/Ranges.h>
#include <winnow/primitives/Compact.h>
#include <winnow/primitives/Copy.h>
#include <winnow/primitives/CountByKey.h>
#include <winnow/primitives/Expand.h>
#include <winnow/primitives/Flags.h>
#include <winnow/primitives/KeyedRows.h>
#include <winnow/primitives/Predicates.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Scan.h>
#include <winnow/primitives/Schedule.h>
#include <winnow/primitives/Search.h>
#include <winnow/primitives/Sort.h>
#include <winnow/primitives/UniqueByKey.h>

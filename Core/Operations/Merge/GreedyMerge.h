// The greedy loop itself, for the points that parallel rounds cannot settle: in a chain of points,
// each in reach of the next, every verdict waits for the one before.
#pragma once

#include "Mesh/NearPoints.h"

#include <winnow/Array.h>

namespace winnow
{

/// For packed double points in id order, none with a NaN: the index of the survivor that claims
/// each. Takes linear time, since survivors are out of each other's reach and so few fit in a bin.
/// `classes` is optional, as for MatchNear.
Array GreedyMerge(Context& context, const Array& points, const Array& classes, double tolerance);

}

// ParaView asks for every range after each update, and a mask's flags outdate them all.
#pragma once

#include "../Bridge/Block.h"

namespace vtkwinnow
{

/// Gives the output, for each large array that it shares with the input, one on the same values
/// that finds its ranges on all threads.
void QuickenSharedArrays(Block& block);

}

// The simulation: a wave that spreads in a cube.
#pragma once

#include <functional>

/// After each step it calls `show` with the side^3 heights, which are on the GPU.
void SimulateWave(int side, int steps, const std::function<void(const float*)>& show);

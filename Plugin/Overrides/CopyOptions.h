// Gives a Winnow filter the options of a stock filter, whichever those are in this ParaView.
#pragma once

#include <string>

class vtkAlgorithm;
struct StandIn;

/// Returns why it cannot, or nothing.
std::string CopyOptions(const StandIn& standIn, vtkAlgorithm* stock, vtkAlgorithm* winnow);

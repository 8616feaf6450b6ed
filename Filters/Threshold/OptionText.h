// Reading the options that ParaView's panel can only give as text.
#pragma once

#include "../Read/Criteria.h"

#include <array>
#include <string>
#include <vector>

namespace vtkwinnow
{

/// Association, array name, component, lower and upper bound.
using CriterionText = std::array<std::string, 5>;

/// Numbers between commas or spaces, whole ones exact to 64 bits. Throws InvalidInput.
std::vector<long double> ParseValues(std::string text);

/// Nothing for a blank row. Whole bounds are exact to 64 bits. Throws InvalidInput.
std::optional<Criterion> ParseCriterion(const CriterionText& text);

}

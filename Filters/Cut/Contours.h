// The contours of an input's blocks, for the two filters that make them.
#pragma once

#include "../Read/ArrayChoice.h"
#include "BlockCut.h"

namespace vtkwinnow
{

struct ContourRequest
{
  CutOptions Options;
  /// Without its mesh and its field.
  winnow::ContourJob Job;
  /// Nothing for a block that stays empty.
  std::function<std::optional<winnow::Field>(Block&)> ReadField;
  /// Those that it reads.
  std::vector<ArrayChoice> Arrays{};
};

/// MapBlocks. A level that falls on the seam of two blocks or ranks is given by one of them.
void MapContours(
  Run& run, vtkDataObject* output, const Pieces& pieces, const ContourRequest& request);

}

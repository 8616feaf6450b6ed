// Putting images on common indices, so that they meet whatever rounding did to their origins.
#pragma once

#include "Leaves.h"

#include <winnow/operations/Lattices.h>

namespace vtkwinnow
{

/// Leaves with one number, on any rank, are pieces of one whole: a mesh, or all levels of AMR.
int WholeOf(vtkDataObject* input, const Leaf& leaf);

/// For each of these leaves of the input. The group of an image is its whole.
std::vector<winnow::LatticeShape> ShapesOfImages(
  vtkDataObject* input, const std::vector<Leaf>& leaves);

/// The images of one whole share a frame where they fit, and AMR has that of its boxes. Other
/// leaves have none, unless `shapes` are given in place of the images'. Collective.
std::vector<winnow::LatticePlace> PlaceLattices(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<Leaf>& leaves, const std::vector<winnow::LatticeShape>& shapes = {});

}

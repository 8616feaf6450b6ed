#include "Lattices.h"

#include "../Bridge/Amr.h"
#include "../Bridge/Composites.h"

#include <vtkImageData.h>
#include <vtkMatrix3x3.h>

#include <algorithm>
#include <map>

using winnow::LatticePlace, winnow::LatticeShape;

namespace vtkwinnow
{

int WholeOf(vtkDataObject* input, const Leaf& leaf)
{
  return IsAmr(input) ? 0 : leaf.Mesh;
}

std::vector<LatticeShape> ShapesOfImages(vtkDataObject* input, const std::vector<Leaf>& leaves)
{
  std::vector<LatticeShape> shapes;
  for (const Leaf& leaf : leaves)
  {
    LatticeShape& shape = shapes.emplace_back();
    auto* image = vtkImageData::SafeDownCast(leaf.Data);
    if (!image || image->GetNumberOfPoints() == 0 ||
      image->GetDirectionMatrix()->Determinant() == 0)
    {
      continue;
    }
    shape.Group = WholeOf(input, leaf);
    shape.Nests = IsAmr(input);
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, shape.Direction.begin());
    double inverse[9];
    vtkMatrix3x3::Invert(shape.Direction.data(), inverse);
    vtkMatrix3x3::MultiplyPoint(inverse, image->GetOrigin(), shape.Start.data());
    for (std::size_t axis = 0; axis < 3; ++axis)
    {
      // A slice may have no spacing across itself.
      const int* extent = image->GetExtent() + 2 * axis;
      const double spacing = image->GetSpacing()[axis];
      shape.Step[axis] = spacing == 0 && extent[0] == extent[1] ? 1 : spacing;
      shape.Start[axis] += spacing * extent[0];
    }
  }
  return shapes;
}

std::vector<LatticePlace> PlaceLattices(const winnow::Ranks& ranks, vtkDataObject* input,
  const std::vector<Leaf>& leaves, const std::vector<LatticeShape>& shapes)
{
  std::map<vtkDataObject*, LatticePlace> boxes;
  for (const AmrLeaf& leaf : ReadAmrBoxes(input))
  {
    boxes[leaf.Grid] = leaf.Block.Place;
  }
  if (ranks.Total(boxes.empty() && !leaves.empty() ? 1 : 0) > 0)
  {
    return PlaceInFrames(ranks, shapes.empty() ? ShapesOfImages(input, leaves) : shapes);
  }
  std::vector<LatticePlace> places(leaves.size());
  std::transform(leaves.begin(), leaves.end(), places.begin(),
    [&](const Leaf& leaf) { return boxes[leaf.Data]; });
  return places;
}

}

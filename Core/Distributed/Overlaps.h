// Finding the boxes of lattice indices that overlap one, without trying every pair.
#pragma once

#include <winnow/Types.h>

#include <array>
#include <vector>

namespace winnow
{

/// Inclusive. The fourth axis is the number of the mesh.
struct IndexBox
{
  static constexpr int Axes = 4;

  Id Length(int axis) const { return this->High[axis] - this->Low[axis] + 1; }
  Id Volume() const;
  IndexBox Intersect(const IndexBox& other) const;

  std::array<Id, Axes> Low;
  std::array<Id, Axes> High;
};

class BoxTree
{
public:
  explicit BoxTree(std::vector<IndexBox> boxes);

  /// What one of the boxes has in common with each of the others. It is the whole box once those
  /// parts add up to as much, so that a pile of equal boxes takes no longer than a row.
  std::vector<IndexBox> OverlapsOf(const IndexBox& own) const;

private:
  IndexBox Build(Span boxes);

  /// The middle of a span divides it in two. Bounds has the whole span's at that index.
  std::vector<IndexBox> Boxes;
  std::vector<IndexBox> Bounds;
};

}

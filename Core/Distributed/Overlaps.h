// Finding the boxes of lattice indices that overlap one, without trying every pair.
#pragma once

#include <winnow/Types.h>

#include <array>
#include <functional>
#include <vector>

namespace winnow
{

/// Inclusive. The fourth axis is the number of the mesh.
struct IndexBox
{
  static constexpr int Axes = 4;

  static IndexBox Of(const std::array<Id, 6>& extent, Id mesh, Id owner = 0)
  {
    return { { extent[0], extent[2], extent[4], mesh }, { extent[1], extent[3], extent[5], mesh },
      owner };
  }

  Id Length(int axis) const { return this->High[axis] - this->Low[axis] + 1; }
  double Volume() const;
  IndexBox Intersect(const IndexBox& other) const;
  /// The least box that holds both. It keeps this one's Owner.
  IndexBox Enclose(const IndexBox& other) const;

  /// For a box within a lattice of this size: calls visit(its items in one row), ascending.
  template <typename Visit>
  void ForEachRow(const std::array<Id, 3>& size, const Visit& visit) const
  {
    for (Id z = this->Low[2]; z <= this->High[2]; ++z)
    {
      for (Id y = this->Low[1]; y <= this->High[1]; ++y)
      {
        const Id first = this->Low[0] + size[0] * (y + size[1] * z);
        visit(Span{ first, first + this->Length(0) });
      }
    }
  }

  /// The same within another box, whose items count from its low corner.
  template <typename Visit>
  void ForEachRowIn(const IndexBox& whole, const Visit& visit) const
  {
    IndexBox part = *this;
    for (int axis = 0; axis < 3; ++axis)
    {
      part.Low[axis] -= whole.Low[axis];
      part.High[axis] -= whole.Low[axis];
    }
    part.ForEachRow({ whole.Length(0), whole.Length(1), whole.Length(2) }, visit);
  }

  std::array<Id, Axes> Low;
  std::array<Id, Axes> High;
  /// Whose it is, for those who need to know.
  Id Owner = 0;
};

class BoxTree
{
public:
  explicit BoxTree(std::vector<IndexBox> boxes);

  /// Visits the boxes that have an index in common with this one, until `visit` returns false.
  void ForEachMeeting(const IndexBox& box, const std::function<bool(const IndexBox&)>& visit) const;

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

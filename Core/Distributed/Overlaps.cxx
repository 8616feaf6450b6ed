#include "Overlaps.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace winnow
{
namespace
{

Id MiddleOf(Span span)
{
  return span.Begin + span.Size() / 2;
}

/// Meshes come apart first, then the axis along which the boxes' corners spread furthest.
int AxisToSplit(const IndexBox* first, const IndexBox* end)
{
  IndexBox corners{ first->Low, first->Low };
  std::for_each(
    first, end, [&](const auto& box) { corners = corners.Enclose({ box.Low, box.Low }); });
  int widest = 0;
  for (int axis = 1; axis < 3; ++axis)
  {
    widest = corners.Length(axis) > corners.Length(widest) ? axis : widest;
  }
  return corners.Length(3) > 1 ? 3 : widest;
}

}

double IndexBox::Volume() const
{
  double volume = 1;
  for (int axis = 0; axis < Axes; ++axis)
  {
    volume *= static_cast<double>(std::max<Id>(this->Length(axis), 0));
  }
  return volume;
}

IndexBox IndexBox::Intersect(const IndexBox& other) const
{
  IndexBox both{};
  for (int axis = 0; axis < Axes; ++axis)
  {
    both.Low[axis] = std::max(this->Low[axis], other.Low[axis]);
    both.High[axis] = std::min(this->High[axis], other.High[axis]);
  }
  return both;
}

IndexBox IndexBox::Enclose(const IndexBox& other) const
{
  IndexBox both = *this;
  for (int axis = 0; axis < Axes; ++axis)
  {
    both.Low[axis] = std::min(this->Low[axis], other.Low[axis]);
    both.High[axis] = std::max(this->High[axis], other.High[axis]);
  }
  return both;
}

BoxTree::BoxTree(std::vector<IndexBox> boxes)
  : Boxes(std::move(boxes))
  , Bounds(this->Boxes.size())
{
  if (!this->Boxes.empty())
  {
    this->Build({ 0, static_cast<Id>(this->Boxes.size()) });
  }
}

IndexBox BoxTree::Build(Span boxes)
{
  IndexBox* all = this->Boxes.data();
  const Id middle = MiddleOf(boxes);
  const int axis = AxisToSplit(all + boxes.Begin, all + boxes.End);
  std::nth_element(all + boxes.Begin, all + middle, all + boxes.End,
    [axis](const IndexBox& a, const IndexBox& b)
    { return std::tie(a.Low[axis], a.Low) < std::tie(b.Low[axis], b.Low); });
  IndexBox bounds = all[middle];
  for (const Span half : { Span{ boxes.Begin, middle }, Span{ middle + 1, boxes.End } })
  {
    bounds = half.Size() > 0 ? bounds.Enclose(this->Build(half)) : bounds;
  }
  return this->Bounds[middle] = bounds;
}

void BoxTree::ForEachMeeting(
  const IndexBox& box, const std::function<bool(const IndexBox&)>& visit) const
{
  for (std::vector<Span> open{ { 0, static_cast<Id>(this->Boxes.size()) } }; !open.empty();)
  {
    const Span boxes = open.back();
    const Id middle = MiddleOf(boxes);
    open.pop_back();
    if (boxes.Size() == 0 || box.Intersect(this->Bounds[middle]).Volume() == 0)
    {
      continue;
    }
    open.insert(open.end(), { { boxes.Begin, middle }, { middle + 1, boxes.End } });
    if (box.Intersect(this->Boxes[middle]).Volume() > 0 && !visit(this->Boxes[middle]))
    {
      return;
    }
  }
}

std::vector<IndexBox> BoxTree::OverlapsOf(const IndexBox& own) const
{
  std::vector<IndexBox> overlaps;
  double left = own.Volume();
  bool hasMetItself = false;
  this->ForEachMeeting(own,
    [&](const IndexBox& other)
    {
      if (other.Low != own.Low || other.High != own.High || std::exchange(hasMetItself, true))
      {
        left -= overlaps.emplace_back(own.Intersect(other)).Volume();
      }
      return left > 0;
    });
  return left > 0 || overlaps.empty() ? overlaps : std::vector{ own };
}

}

#include "Overlaps.h"

#include <winnow/HostParallel.h>
#include <winnow/Route.h>
#include <winnow/operations/Lattices.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace winnow
{
namespace
{

/// Lattices that nothing has told apart so far.
using Alike = std::vector<Id>;

constexpr double FloatRounding = 1e-6;

/// Sorts each class by key, and starts a new one at a member that is not near the first of the
/// last.
template <typename IsNear>
void SplitAlike(std::vector<Alike>& classes, const std::vector<double>& keys, const IsNear& isNear)
{
  std::vector<Alike> parts;
  for (Alike& members : classes)
  {
    std::stable_sort(members.begin(), members.end(), [&](Id a, Id b) { return keys[a] < keys[b]; });
    for (const Id member : members)
    {
      if (member == members.front() || !isNear(parts.back().front(), member))
      {
        parts.emplace_back();
      }
      parts.back().push_back(member);
    }
  }
  classes = std::move(parts);
}

bool IsSound(const LatticeShape& shape)
{
  constexpr double mostSteps = 1e15;
  bool sound = std::isfinite(std::accumulate(shape.Direction.begin(), shape.Direction.end(), 0.0));
  for (int axis = 0; axis < 3; ++axis)
  {
    sound = sound && std::isfinite(shape.Step[axis]) &&
      std::abs(shape.Start[axis] / shape.Step[axis]) < mostSteps;
  }
  return sound && shape.Group >= 0;
}

void SplitByStep(std::vector<Alike>& classes, const std::vector<LatticeShape>& shapes, int axis,
  std::vector<LatticePlace>& places)
{
  std::vector<double> units(shapes.size());
  for (const Alike& members : classes)
  {
    const LatticeShape& finest = shapes[*std::min_element(members.begin(), members.end(),
      [&](Id a, Id b) { return std::abs(shapes[a].Step[axis]) < std::abs(shapes[b].Step[axis]); })];
    for (const Id member : members)
    {
      const LatticeShape& shape = shapes[member];
      const double ratio = std::abs(shape.Step[axis] / finest.Step[axis]);
      if (shape.Nests && ratio < INT32_MAX &&
        std::abs(ratio - std::round(ratio)) <= ratio * (shape.Doubt + finest.Doubt))
      {
        places[member].Stride[axis] = std::llround(ratio);
      }
      units[member] = shape.Step[axis] / static_cast<double>(places[member].Stride[axis]);
    }
  }
  SplitAlike(classes, units, [&](Id a, Id b)
    { return std::abs(units[a] / units[b] - 1) <= shapes[a].Doubt + shapes[b].Doubt; });
}

void SplitByStart(std::vector<Alike>& classes, const std::vector<LatticeShape>& shapes, int axis,
  std::vector<LatticePlace>& places)
{
  std::vector<double> phases(shapes.size());
  std::vector<double> slack(shapes.size());
  for (const Alike& members : classes)
  {
    const Id best = *std::min_element(members.begin(), members.end(),
      [&](Id a, Id b) { return std::tie(shapes[a].Doubt, a) < std::tie(shapes[b].Doubt, b); });
    const double unit = shapes[best].Step[axis] / static_cast<double>(places[best].Stride[axis]);
    for (const Id member : members)
    {
      // Phases wrap round where no lattices are likely to lie, as they do at half a step.
      constexpr double seam = 0.4142;
      const double steps = (shapes[member].Start[axis] - shapes[best].Start[axis]) / unit;
      const double whole = std::floor(steps + seam);
      places[member].First[axis] = static_cast<Id>(whole);
      phases[member] = steps - whole;
      const auto [x, y, z] = shapes[member].Step;
      const double shortest = std::min({ std::abs(x), std::abs(y), std::abs(z) });
      slack[member] =
        FloatRounding * (shortest + std::abs(shapes[member].Start[axis])) / std::abs(unit) +
        shapes[best].Doubt * std::abs(steps);
    }
  }
  constexpr double mostSlack = 0.01;
  SplitAlike(classes, phases,
    [&](Id a, Id b) { return phases[b] - phases[a] <= std::min(slack[a] + slack[b], mostSlack); });
}

/// Of its cells, with the level as the fourth axis.
IndexBox CellBoxOf(const AmrBlock& block)
{
  IndexBox box{ { 0, 0, 0, block.Level }, { 0, 0, 0, block.Level } };
  for (int axis = 0; axis < 3; ++axis)
  {
    box.Low[axis] = block.Place.First[axis];
    box.High[axis] = box.Low[axis] + block.Cells[axis] * block.Place.Stride[axis] - 1;
  }
  return box;
}

Array FlagCovered(const AmrBlock& block, const Array& ghosts, const std::vector<IndexBox>& parts)
{
  Array flags;
  const auto flag = [&](Id cell)
  {
    constexpr std::uint8_t refined = 8;
    if (!flags && (!ghosts || (ghosts.Get<std::uint8_t>(cell) & refined) == 0))
    {
      flags = Array::Allocate(ValueType::UInt8, block.Cells[0] * block.Cells[1] * block.Cells[2]);
      ForEachIndex(flags.Tuples, [&](Id each)
        { flags.Data<std::uint8_t>()[each] = ghosts ? ghosts.Get<std::uint8_t>(each) : 0; });
    }
    if (flags)
    {
      flags.Data<std::uint8_t>()[cell] |= refined;
    }
  };
  for (IndexBox part : parts)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      part.Low[axis] = (part.Low[axis] - block.Place.First[axis]) / block.Place.Stride[axis];
      part.High[axis] = (part.High[axis] - block.Place.First[axis]) / block.Place.Stride[axis];
    }
    part.ForEachRow(block.Cells,
      [&](Span cells)
      {
        for (Id cell = cells.Begin; cell < cells.End; ++cell)
        {
          flag(cell);
        }
      });
  }
  return flags;
}

}

std::vector<LatticePlace> PlaceInFrames(const Ranks& ranks, const std::vector<LatticeShape>& own)
{
  const std::vector<LatticeShape> shapes = ranks.Gather(own);
  std::vector<Alike> classes(1);
  for (Id index = 0; index < static_cast<Id>(shapes.size()); ++index)
  {
    if (IsSound(shapes[index]))
    {
      classes.front().push_back(index);
    }
  }
  const auto splitBy = [&](const auto& keyOf)
  {
    std::vector<double> keys(shapes.size());
    std::transform(shapes.begin(), shapes.end(), keys.begin(), keyOf);
    SplitAlike(classes, keys, [&](Id a, Id b) { return keys[b] - keys[a] <= FloatRounding; });
  };
  splitBy([](const LatticeShape& shape) { return static_cast<double>(shape.Group); });
  for (int entry = 0; entry < 9; ++entry)
  {
    splitBy([entry](const LatticeShape& shape) { return shape.Direction[entry]; });
  }
  std::vector<LatticePlace> places(shapes.size());
  for (const auto split : { SplitByStep, SplitByStart })
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      split(classes, shapes, axis, places);
    }
  }
  for (int frame = 0; frame < static_cast<int>(classes.size()); ++frame)
  {
    for (const Id member : classes[frame])
    {
      places[member].Frame = frame;
    }
  }
  const Span mine = NumberOverRanks(ranks, static_cast<Id>(own.size())).ItemsOf(ranks.Own());
  return { places.begin() + mine.Begin, places.begin() + mine.End };
}

std::vector<Array> FlagRefined(const std::vector<AmrBlock>& blocks,
  const std::vector<Array>& ghosts, const std::vector<AmrBlock>& covers)
{
  std::vector<IndexBox> boxes(covers.size());
  std::transform(covers.begin(), covers.end(), boxes.begin(), CellBoxOf);
  const BoxTree tree(std::move(boxes));
  std::vector<Array> flags(blocks.size());
  ForEachToTheEnd(static_cast<Id>(blocks.size()),
    [&](Id index)
    {
      IndexBox finer = CellBoxOf(blocks[index]);
      finer.Low[3] = blocks[index].Level + 1;
      finer.High[3] = INT32_MAX;
      std::vector<IndexBox> parts;
      tree.ForEachMeeting(finer,
        [&](const IndexBox& cover)
        {
          parts.push_back(cover.Intersect(finer));
          return true;
        });
      flags[index] = FlagCovered(blocks[index], ghosts[index], parts);
    });
  return flags;
}

}

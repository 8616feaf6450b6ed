// The words for what a run did.
#pragma once

#include <winnow/Array.h>

#include <string>

namespace vtkwinnow
{

inline std::string WithCommas(winnow::Id count)
{
  std::string digits = std::to_string(count);
  for (auto place = static_cast<int>(digits.size()) - 3; place > 0; place -= 3)
  {
    digits.insert(place, ",");
  }
  return digits;
}

/// Such as "1 cell" or "5,760 cells".
inline std::string Counted(winnow::Id count, const std::string& noun)
{
  return WithCommas(count) + " " + noun + (count == 1 ? "" : "s");
}

inline std::string PartOf(winnow::Id part, winnow::Id whole, const std::string& noun)
{
  return WithCommas(part) + " of " + Counted(whole, noun);
}

/// To follow another outcome. Nothing if there are none.
inline std::string LeftOut(winnow::Id blocks)
{
  return blocks > 0 ? ", left out " + Counted(blocks, "block") + " for lack of an array" : "";
}

inline std::string FacesFrom(winnow::Id faces, winnow::Id cells)
{
  return "made " + Counted(faces, "face") + " from " + Counted(cells, "cell");
}

inline std::string CountedIn(winnow::Id values, winnow::Id rows, const std::string& noun)
{
  return "counted " + Counted(values, "value") + " in " + Counted(rows, noun);
}

}

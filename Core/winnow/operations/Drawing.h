// The contents of the buffers from which OpenGL draws polygons. A polygon of n corners, which must
// be at least 3, is a fan of n - 2 triangles.
#pragma once

#include <winnow/IdLists.h>

#include <optional>
#include <vector>

namespace winnow
{

/// From the tuples of an array to a row of colours.
struct ColourScale
{
  /// Below 0: the magnitude.
  int Component = 0;
  double Low = 0;
  double High = 1;
  Id Colours = 1;
  /// Low and High are then the logarithms of LowValue and HighValue, which have one sign. For a
  /// negative value that is -log10(-value).
  bool IsLogarithmic = false;
  double LowValue = 0;
  double HighValue = 1;
  /// Stands for the logarithm of 0, and of values of the other sign.
  double OfOtherSign = 0;
  /// Keeps the coordinates of values near an end off the border between two texels.
  bool AvoidsBorders = false;
};

/// One mesh's part of one buffer. Its arrays may be anywhere.
struct Filling
{
  enum Kind
  {
    /// A float for each value. Tuples of three are shifted, then scaled.
    Vectors,
    /// Two floats a tuple, into a texture whose first row has a texel for what is below the scale,
    /// its colours, and one for what is above, and whose second row is for NaN.
    Coordinates,
    /// Four bytes a tuple. The palette is that first row, and the colour of NaN.
    ScaleColours,
    /// The palette has a colour for each of the ascending categories, and that of NaN. Every value
    /// must be one of them.
    CategoryColours,
    /// The values are the colours, of 32 bits.
    GivenColours,
    /// Four floats a triangle, from a vector for each polygon.
    PolygonNormals,
    /// Three ids of 32 bits a triangle.
    Triangles,
    /// A byte a triangle, with a bit for each side that is one of its polygon.
    Sides,
    /// The bytes of the values, which are packed.
    Bytes
  };

  Kind What = Vectors;
  Array Values{};
  /// Colours are for the triangles of these, if there are any, and else for the tuples.
  IdLists Polygons{};
  /// Is added to the triangles' ids.
  Id FirstPoint = 0;
  Position Shift{ 0, 0, 0 };
  Position Factor{ 1, 1, 1 };
  ColourScale Scale{};
  std::vector<std::uint32_t> Palette{};
  std::vector<double> Categories{};
};

/// Queues the writes to `output`, which is where the context works.
WINNOW_CORE_EXPORT void FillBuffer(Context& context, const Filling& filling, void* output);

struct Category
{
  double Value;
  /// One that has the value.
  Id Tuple;
};
/// On the host: each value of the scale's component that occurs, ascending, with NaN left out.
/// Nothing if there are more than `most`, or if a double cannot tell them apart.
WINNOW_CORE_EXPORT std::optional<std::vector<Category>> FindCategories(
  const Array& values, const ColourScale& scale, Id most);

struct CornerBox
{
  Position Low{ INFINITY, INFINITY, INFINITY };
  Position High{ -INFINITY, -INFINITY, -INFINITY };
};
/// Around the points that the lists use. It leaves out NaN, and ids of no point.
WINNOW_CORE_EXPORT CornerBox BoxOfCorners(
  Context& context, const Array& points, const IdLists& lists);

}

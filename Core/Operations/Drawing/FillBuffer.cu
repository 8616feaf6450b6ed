#include "Backends.h"
#include "Measured.h"

#include <winnow/Transfer.h>
#include <winnow/primitives/Reduce.h>
#include <winnow/primitives/Schedule.h>

WINNOW_NAMESPACE_BEGIN
namespace
{

/// Each polygon has two triangles fewer than corners, so this needs no scan.
WINNOW_HD Span FanOf(const IdListPortal& polygons, Id polygon)
{
  const Span corners = polygons.Entries(polygon);
  return { corners.Begin - 2 * polygon, corners.End - 2 * polygon - 2 };
}

template <typename T, typename Make>
struct WriteForTuple
{
  WINNOW_HD void operator()(Id tuple) const { this->Output[tuple] = this->Value(tuple); }

  Make Value;
  T* Output;
};

template <typename T, typename Make>
struct WriteForFan
{
  WINNOW_HD void operator()(Id polygon) const
  {
    const T value = this->Value(polygon);
    const Span fan = FanOf(this->Polygons, polygon);
    for (Id triangle = fan.Begin; triangle < fan.End; ++triangle)
    {
      this->Output[triangle] = value;
    }
  }

  Make Value;
  IdListPortal Polygons;
  T* Output;
};

struct PlacedVector
{
  WINNOW_HD Vec<float, 3> operator()(Id tuple) const
  {
    const Position at = this->Values.AsPosition(tuple);
    return { { static_cast<float>((at.X - this->Shift.X) * this->Factor.X),
      static_cast<float>((at.Y - this->Shift.Y) * this->Factor.Y),
      static_cast<float>((at.Z - this->Shift.Z) * this->Factor.Z) } };
  }

  ArrayPortal Values;
  Position Shift;
  Position Factor;
};

struct WriteFloats
{
  WINNOW_HD void operator()(Id tuple) const
  {
    for (int component = 0; component < this->Values.Components; ++component)
    {
      this->Output[tuple * this->Values.Components + component] =
        static_cast<float>(this->Values.AsDouble(tuple, component));
    }
  }

  ArrayPortal Values;
  float* Output;
};

struct PaddedVector
{
  WINNOW_HD Vec<float, 4> operator()(Id tuple) const
  {
    const Position at = this->Values.AsPosition(tuple);
    return { { static_cast<float>(at.X), static_cast<float>(at.Y), static_cast<float>(at.Z), 0 } };
  }

  ArrayPortal Values;
};

struct TexturePlace
{
  explicit TexturePlace(const Measured& values)
    : Values(values)
    , Texel(1 / static_cast<double>(values.Scale.Colours + 2))
  {
    const ColourScale& scale = values.Scale;
    const double step = (scale.High - scale.Low) / static_cast<double>(scale.Colours);
    this->Start = scale.Low - step;
    this->PerUnit = 1 / (scale.High + step - this->Start);
  }

  WINNOW_HD Vec<float, 2> operator()(Id tuple) const
  {
    const ColourScale& scale = this->Values.Scale;
    const double value = this->Values.OnScale(tuple);
    if (std::isnan(value))
    {
      return { { 0.5F, 1 } };
    }
    double least = -1000;
    double most = 1000;
    if (scale.AvoidsBorders)
    {
      constexpr double margin = 1e-6;
      const bool isBelow = value < scale.Low;
      const bool isAbove = value > scale.High;
      least = isBelow ? least : (isAbove ? 1 - this->Texel : this->Texel) + margin;
      most = isAbove ? most : (isBelow ? this->Texel : 1 - this->Texel) - margin;
    }
    const double along = (value - this->Start) * this->PerUnit;
    // Just inside the first row, so that a triangle with one NaN has that colour all over.
    return { { static_cast<float>(along < least ? least : (along > most ? most : along)), 0.49F } };
  }

  Measured Values;
  double Texel;
  double Start = 0;
  double PerUnit = 0;
};

struct ColourOnScale
{
  WINNOW_HD std::uint32_t operator()(Id tuple) const
  {
    const ColourScale& scale = this->Values.Scale;
    const double value = this->Values.OnScale(tuple);
    if (value >= scale.Low && value <= scale.High)
    {
      const auto colour = static_cast<Id>((value - scale.Low) * this->PerUnit);
      return this->Palette.Get(colour < scale.Colours ? colour + 1 : scale.Colours);
    }
    return this->Palette.Get(value < scale.Low ? 0 : scale.Colours + (value > scale.High ? 1 : 2));
  }

  Measured Values;
  double PerUnit;
  ReadPortal<std::uint32_t> Palette;
};

struct ColourOfCategory
{
  WINNOW_HD std::uint32_t operator()(Id tuple) const
  {
    const double value = this->Values.ValueOf(tuple);
    // No category is as large as NaN, which so gets the colour after the last.
    Span left{ 0, this->Categories.size() };
    while (left.Size() > 0)
    {
      const Id middle = left.Begin + left.Size() / 2;
      left = this->Categories.Get(middle) >= value ? Span{ left.Begin, middle }
                                                   : Span{ middle + 1, left.End };
    }
    return this->Palette.Get(left.Begin);
  }

  Measured Values;
  ReadPortal<double> Categories;
  ReadPortal<std::uint32_t> Palette;
};

template <typename T>
struct GivenValue
{
  WINNOW_HD T operator()(Id index) const { return this->Values[index]; }

  const T* Values;
};

struct WriteFan
{
  WINNOW_HD std::uint32_t PointOf(Id corner) const
  {
    return static_cast<std::uint32_t>(this->FirstPoint + this->Polygons.Ids.Get(corner));
  }
  WINNOW_HD void operator()(Id polygon) const
  {
    const Span corners = this->Polygons.Entries(polygon);
    std::uint32_t* next = this->Output + 3 * FanOf(this->Polygons, polygon).Begin;
    const std::uint32_t hub = this->PointOf(corners.Begin);
    std::uint32_t last = this->PointOf(corners.Begin + 1);
    for (Id corner = corners.Begin + 2; corner < corners.End; ++corner)
    {
      *next++ = hub;
      *next++ = last;
      *next++ = last = this->PointOf(corner);
    }
  }

  IdListPortal Polygons;
  Id FirstPoint;
  std::uint32_t* Output;
};

struct WriteOuterSides
{
  WINNOW_HD void operator()(Id polygon) const
  {
    const Span fan = FanOf(this->Polygons, polygon);
    for (Id triangle = fan.Begin; triangle < fan.End; ++triangle)
    {
      this->Output[triangle] = static_cast<std::uint8_t>(
        (triangle == fan.Begin ? 1 : 0) | 2 | (triangle + 1 == fan.End ? 4 : 0));
    }
  }

  IdListPortal Polygons;
  std::uint8_t* Output;
};

struct UniteBoxes : Commutative
{
  /// A NaN in `more` changes nothing.
  WINNOW_HD CornerBox operator()(const CornerBox& box, const CornerBox& more) const
  {
    return { { Minimum{}(box.Low.X, more.Low.X), Minimum{}(box.Low.Y, more.Low.Y),
               Minimum{}(box.Low.Z, more.Low.Z) },
      { Maximum{}(box.High.X, more.High.X), Maximum{}(box.High.Y, more.High.Y),
        Maximum{}(box.High.Z, more.High.Z) } };
  }
};

struct BoxOfList
{
  WINNOW_HD CornerBox operator()(Id list) const
  {
    CornerBox box;
    const Span corners = this->Lists.Entries(list);
    for (Id corner = corners.Begin; corner < corners.End; ++corner)
    {
      if (const Id point = this->Lists.Ids.Get(corner); point >= 0 && point < this->PointCount)
      {
        const Position at = this->Points.AsPosition(point);
        box = UniteBoxes{}(box, { at, at });
      }
    }
    return box;
  }

  ArrayPortal Points;
  Id PointCount;
  IdListPortal Lists;
};

template <typename Make>
void WriteTuples(Context& context, Id count, const Make& make, void* output)
{
  using T = decltype(make(0));
  Schedule(context, count, WriteForTuple<T, Make>{ make, static_cast<T*>(output) });
}

template <typename Make>
void WriteFans(Context& context, const IdLists& polygons, const Make& make, void* output)
{
  using T = decltype(make(0));
  Schedule(context, polygons.Count,
    WriteForFan<T, Make>{ make, { context, polygons }, static_cast<T*>(output) });
}

template <typename Make>
void WriteColours(
  Context& context, Id tuples, const IdLists& polygons, const Make& make, void* output)
{
  if (polygons.Count > 0)
  {
    WriteFans(context, polygons, make, output);
  }
  else
  {
    WriteTuples(context, tuples, make, output);
  }
}

/// Upload would check the ids on the host too, which nothing here relies on.
IdLists ListsToDraw(Context& context, const IdLists& lists)
{
  return context.SharesHostMemory() || lists.Count == 0
    ? CheckOffsets(lists)
    : Upload(context, lists, { 0, lists.Count });
}

}

void Compiled::FillBuffer(Context& context, const Filling& filling, void* output)
{
  const Array values = Upload(context, filling.Values);
  const IdLists polygons = ListsToDraw(context, filling.Polygons);
  const Id tuples = values.Tuples;
  const ColourScale& scale = filling.Scale;
  const auto measured = [&] { return Measured{ { context, values }, scale }; };
  switch (filling.What)
  {
    case Filling::Vectors:
      if (values.Components == 3)
      {
        const PlacedVector vector{ { context, values }, filling.Shift, filling.Factor };
        WriteTuples(context, tuples, vector, output);
      }
      else
      {
        Schedule(context, tuples, WriteFloats{ { context, values }, static_cast<float*>(output) });
      }
      break;
    case Filling::Coordinates:
      WriteTuples(context, tuples, TexturePlace(measured()), output);
      break;
    case Filling::ScaleColours:
    {
      const Buffer<std::uint32_t> palette(context, filling.Palette);
      const double perUnit = static_cast<double>(scale.Colours) / (scale.High - scale.Low);
      WriteColours(
        context, tuples, polygons, ColourOnScale{ measured(), perUnit, palette.Reader() }, output);
      break;
    }
    case Filling::CategoryColours:
    {
      const Buffer<std::uint32_t> palette(context, filling.Palette);
      const Buffer<double> categories(context, filling.Categories);
      const ColourOfCategory colour{ measured(), categories.Reader(), palette.Reader() };
      WriteColours(context, tuples, polygons, colour, output);
      break;
    }
    case Filling::GivenColours:
      WriteColours(context, tuples, polygons,
        GivenValue<std::uint32_t>{ values.Data<std::uint32_t>() }, output);
      break;
    case Filling::PolygonNormals:
      WriteFans(context, polygons, PaddedVector{ { context, values } }, output);
      break;
    case Filling::Triangles:
      Schedule(context, polygons.Count,
        WriteFan{ { context, polygons }, filling.FirstPoint, static_cast<std::uint32_t*>(output) });
      break;
    case Filling::Sides:
      Schedule(context, polygons.Count,
        WriteOuterSides{ { context, polygons }, static_cast<std::uint8_t*>(output) });
      break;
    case Filling::Bytes:
      WriteTuples(
        context, values.Bytes(), GivenValue<std::uint8_t>{ values.Data<std::uint8_t>() }, output);
      break;
  }
}

CornerBox Compiled::BoxOfCorners(Context& context, const Array& points, const IdLists& lists)
{
  const Array positions = Upload(context, points);
  const IdLists corners = ListsToDraw(context, lists);
  const BoxOfList box{ { context, positions }, positions.Tuples, { context, corners } };
  return Reduce(context, Generated(corners.Count, box), CornerBox{}, UniteBoxes{});
}

WINNOW_NAMESPACE_END

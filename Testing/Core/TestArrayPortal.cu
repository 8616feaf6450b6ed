// Arrays of each type and layout, through Upload and ArrayPortal.
#include <winnow/ArrayPortal.h>
#include <winnow/primitives/Schedule.h>

#include "Layouts.h"
#include "PrimitiveHarness.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

using namespace primitive_test;

/// Three components, then the position, then the magnitude.
using Reading = Vec<double, 7>;

void ExpectPortalReads(Context& context, const Array& array, const std::vector<double>& values)
{
  const ArrayPortal portal(context, array);
  Buffer<Reading> readings(context, array.Tuples);
  const auto output = readings.Writer();
  Schedule(context, array.Tuples,
    [=] WINNOW_HD(Id tuple)
    {
      const Position position = portal.AsPosition(tuple);
      output.Set(tuple,
        { { portal.AsDouble(tuple, 0), portal.AsDouble(tuple, 1), portal.AsDouble(tuple, 2),
          position.X, position.Y, position.Z, portal.Magnitude(tuple) } });
    });
  EXPECT_TRUE(Holds(context, readings,
    Tabulate(static_cast<Id>(values.size()) / 3,
      [&](Id tuple)
      {
        const double x = values[3 * tuple];
        const double y = values[3 * tuple + 1];
        const double z = values[3 * tuple + 2];
        return Reading{ { x, y, z, x, y, z, std::sqrt(x * x + y * y + z * z) } };
      })));
}

template <typename T>
std::vector<T> SmallTriples(Id count)
{
  Random random(count);
  return Tabulate(3 * count,
    [&](Id) { return static_cast<T>(random.Below(200) - (std::is_signed_v<T> ? 100 : 0)); });
}

template <typename T>
void ExpectEachLayoutReads(Context& context, Id count)
{
  const std::vector<T> values = SmallTriples<T>(count);
  const std::vector<Array> layouts = InEachLayout(values, 3);
  for (const Array& array : layouts)
  {
    SCOPED_TRACE("layout " + std::to_string(&array - layouts.data()));
    ExpectPortalReads(context, Upload(context, array), { values.begin(), values.end() });
    const Span span{ count / 3, count - count / 4 };
    const std::vector<double> part(values.begin() + 3 * span.Begin, values.begin() + 3 * span.End);
    ExpectPortalReads(context, Upload(context, array, span), part);
    ExpectPortalReads(context, Upload(context, array).Slice(span), part);
  }
}

PRIMITIVE_TEST(ArrayPortal, ReadsEachTypeInEachLayout)
{
  for (int type = 0; type <= static_cast<int>(ValueType::Float64); ++type)
  {
    SCOPED_TRACE("type " + std::to_string(type));
    Dispatch(static_cast<ValueType>(type),
      [&](auto zero) { ExpectEachLayoutReads<decltype(zero)>(context, 301); });
  }
  // The last goes up in several pieces.
  for (const Id count : { 0, 1, 50001 })
  {
    ExpectEachLayoutReads<double>(context, count);
  }
}

PRIMITIVE_TEST(ArrayPortal, ReadsOneComponentTakenBeforeOrAfterTheUpload)
{
  constexpr Id count = 5001;
  const std::vector<int> values = SmallTriples<int>(count);
  for (const Array& array : InEachLayout(values, 3))
  {
    for (int component = 0; component < 3; ++component)
    {
      const auto expected =
        Tabulate(count, [&](Id tuple) { return values[3 * tuple + component]; });
      for (const Array& column : { Upload(context, array.Component(component)),
             Upload(context, array).Component(component) })
      {
        const ArrayPortal portal(context, column);
        Buffer<int> read(context, count);
        const auto output = read.Writer();
        Schedule(
          context, count, [=] WINNOW_HD(Id tuple) { output.Set(tuple, portal.Get<int>(tuple)); });
        EXPECT_TRUE(Holds(context, read, expected));
        EXPECT_TRUE(Same(ValuesIn<int>(Download(context, column)), expected));
      }
    }
  }
}

}
WINNOW_NAMESPACE_END

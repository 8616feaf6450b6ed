#include "Colouring.h"

#include <vtkDiscretizableColorTransferFunction.h>
#include <vtkDoubleArray.h>
#include <vtkLookupTable.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVersionMacros.h>

#include <algorithm>
#include <cstring>
#include <string_view>

using winnow::ColourScale, winnow::Filling, winnow::Id;

namespace vtkwinnow
{
namespace
{

constexpr Id MostColours = 65536;
constexpr Id MostCategories = 4096;

vtkDataArray* NumbersOf(const ColourRequest& request)
{
  auto* numbers = vtkDataArray::SafeDownCast(request.Scalars);
  return numbers && numbers->GetDataType() != VTK_BIT ? numbers : nullptr;
}

/// Nothing if the range is too narrow or too wide to divide, or is no range for a logarithm.
std::optional<ColourScale> ScaleOf(vtkScalarsToColors* table, Id colours, int component)
{
  const double* values = table->GetRange();
  double ends[] = { values[0], values[1] };
  const bool isLogarithmic = table->UsingLogScale() != 0;
  if (isLogarithmic)
  {
    vtkLookupTable::GetLogRange(values, ends);
  }
  const double width = ends[1] - ends[0];
  const double least = std::max({ 1e-9 * std::abs(ends[0]), 1e-9 * std::abs(ends[1]), 1e-100 });
  if (!(values[0] < values[1] && width > least && width < 1e100) || colours < 1 ||
    (isLogarithmic && values[0] <= 0 && values[1] >= 0))
  {
    return std::nullopt;
  }
  // That is an end of the range in VTK 9.7.0, and beyond it in 9.7.3.
  const double ofZero = isLogarithmic ? vtkLookupTable::ApplyLogScale(0, values, ends) : 0;
  return ColourScale{ component, ends[0], ends[1], colours, isLogarithmic, values[0], values[1],
    ofZero, VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0) };
}

/// The component that the table maps, or -1 for the magnitude. Nothing if it is neither.
std::optional<int> MappedComponent(const ColourRequest& request)
{
  const int last = request.Scalars->GetNumberOfComponents() - 1;
  vtkScalarsToColors* table = request.Table;
  if (last == 0 || request.ArrayComponent >= 0)
  {
    return std::clamp(request.ArrayComponent, 0, last);
  }
  if (table->GetVectorMode() == vtkScalarsToColors::COMPONENT)
  {
    return std::clamp(table->GetVectorComponent(), 0, last);
  }
  const bool isMagnitude =
    table->GetVectorMode() == vtkScalarsToColors::MAGNITUDE && table->GetVectorSize() <= 0;
  return isMagnitude ? std::optional(-1) : std::nullopt;
}

/// How many even steps the table has; 0 if it may map in another way.
Id StepsOf(vtkScalarsToColors* table)
{
  const std::string_view name = table->GetClassName();
  if (name == "vtkLookupTable")
  {
    return vtkLookupTable::SafeDownCast(table)->GetNumberOfColors();
  }
  auto* function = vtkDiscretizableColorTransferFunction::SafeDownCast(table);
  const bool isKnown = name == "vtkDiscretizableColorTransferFunction" ||
    name == "vtkPVDiscretizableColorTransferFunction";
  return isKnown && function->GetDiscretize() && !function->GetEnableOpacityMapping()
    ? function->GetNumberOfValues()
    : 0;
}

vtkSmartPointer<vtkUnsignedCharArray> MapByTable(
  const ColourRequest& request, vtkAbstractArray* values)
{
  const double alpha = request.Table->GetAlpha();
  request.Table->SetAlpha(request.Alpha);
  auto colours = vtk::TakeSmartPointer(
    request.Table->MapScalars(values, request.ColorMode, request.ArrayComponent));
  request.Table->SetAlpha(alpha);
  if (!colours || colours->GetNumberOfComponents() != 4 ||
    colours->GetNumberOfTuples() < values->GetNumberOfTuples())
  {
    throw winnow::InvalidInput("the lookup table gave no colours");
  }
  return colours;
}

std::vector<std::uint32_t> PaletteFor(const ColourRequest& request, vtkDataArray* samples)
{
  std::vector<std::uint32_t> palette(samples->GetNumberOfTuples());
  std::memcpy(palette.data(), MapByTable(request, samples)->GetPointer(0), 4 * palette.size());
  return palette;
}

/// Asks the table for the colour in the middle of each step.
std::vector<std::uint32_t> PaletteOfScale(const ColourRequest& request, const ColourScale& scale)
{
  const vtkNew<vtkDoubleArray> samples;
  const double sign = scale.LowValue < 0 ? -1 : 1;
  for (Id step = -1; step <= scale.Colours; ++step)
  {
    const double middle = scale.Low + (step + 0.5) * (scale.High - scale.Low) / scale.Colours;
    samples->InsertNextValue(scale.IsLogarithmic ? sign * std::pow(10, sign * middle) : middle);
  }
  samples->InsertNextValue(NAN);
  return PaletteFor(request, samples);
}

/// Asks the table for the colour of each value that occurs. False if there are too many.
bool UseCategories(const ColourRequest& request, Filling& filling)
{
  const auto categories = FindCategories(filling.Values, filling.Scale, MostCategories);
  if (!categories)
  {
    return false;
  }
  vtkDataArray* numbers = NumbersOf(request);
  const auto samples = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(numbers->GetDataType()));
  samples->SetNumberOfComponents(numbers->GetNumberOfComponents());
  for (const auto& [value, tuple] : *categories)
  {
    filling.Categories.push_back(value);
    samples->InsertNextTuple(tuple, numbers);
  }
  const std::vector<double> missing(
    numbers->GetNumberOfComponents(), IsFloatingPoint(filling.Values.Type) ? NAN : 0);
  samples->InsertNextTuple(missing.data());
  filling.What = Filling::CategoryColours;
  filling.Palette = PaletteFor(request, samples);
  return true;
}

}

Filling ColourCoordinates(Mesh& mesh, const ColourRequest& request)
{
  vtkScalarsToColors* table = request.Table;
  const int components = request.Scalars->GetNumberOfComponents();
  const bool isMagnitude = table->GetVectorComponent() >= components ||
    (table->GetVectorMode() == vtkScalarsToColors::MAGNITUDE && components > 1);
  const auto scale = ScaleOf(
    table, table->GetNumberOfAvailableColors(), isMagnitude ? -1 : table->GetVectorComponent());
  if (!NumbersOf(request) || !scale || request.OnCells)
  {
    throw winnow::InvalidInput(
      scale ? "the colours are not from numbers" : "the range of the colours cannot be divided");
  }
  Filling filling{ Filling::Coordinates, mesh.ReadForPoints(NumbersOf(request)) };
  filling.Scale = *scale;
  return filling;
}

Filling PlainColours(Mesh& mesh, const ColourRequest& request)
{
  Filling filling{ Filling::ScaleColours, {}, request.OnCells ? mesh.Polygons : winnow::IdLists{} };
  vtkDataArray* numbers = NumbersOf(request);
  const bool areColours = request.ColorMode == VTK_COLOR_MODE_DIRECT_SCALARS ||
    (request.ColorMode == VTK_COLOR_MODE_DEFAULT &&
      request.Scalars->GetDataType() == VTK_UNSIGNED_CHAR);
  if (const auto component = MappedComponent(request); component && numbers && !areColours)
  {
    filling.Values = request.OnCells ? mesh.ReadForPolygons(numbers) : mesh.ReadForPoints(numbers);
    filling.Scale.Component = *component;
    const Id steps = StepsOf(request.Table);
    if (request.Table->GetIndexedLookup())
    {
      if (UseCategories(request, filling))
      {
        return filling;
      }
    }
    else if (const auto scale = ScaleOf(request.Table, steps, *component);
      scale && steps <= MostColours)
    {
      filling.Scale = *scale;
      filling.Palette = PaletteOfScale(request, *scale);
      return filling;
    }
  }
  const vtkSmartPointer<vtkUnsignedCharArray> colours = MapByTable(request, request.Scalars);
  filling.What = Filling::GivenColours;
  filling.Values = winnow::Array::Of(reinterpret_cast<const std::uint32_t*>(colours->GetPointer(0)),
    request.OnCells ? mesh.Polygons.Count : mesh.Polygons.Limit);
  filling.Values.Owner = std::make_shared<vtkSmartPointer<vtkUnsignedCharArray>>(colours);
  return filling;
}

}

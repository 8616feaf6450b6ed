// Every cell is sampled on a grid of Gauss points in a cube, which is collapsed where the cell has
// fewer corners. Along the grid's lines the shape functions are polynomials, so their values give
// their derivatives exactly. Those that VTK computes follow no one convention.
#include "ShapeTables.h"

#include <winnow/Fork.h>
#include <winnow/HostBuffer.h>

#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkGenericCell.h>
#include <vtkIntArray.h>
#include <vtkMath.h>
#include <vtkPoints.h>
#include <vtkUnstructuredGrid.h>

#include <map>
#include <numeric>
#include <utility>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

/// Gauss and Legendre's rule on 0..1.
struct GaussRule
{
  explicit GaussRule(int count)
  {
    for (int index = 0; index < count; ++index)
    {
      // Newton's method, on Legendre's polynomial.
      double root = -std::cos(vtkMath::Pi() * (index + 0.75) / (count + 0.5));
      double slope = 1;
      for (int step = 0; step < 8; ++step)
      {
        double lower = 1;
        double value = root;
        for (int degree = 2; degree <= count; ++degree)
        {
          lower =
            std::exchange(value, ((2 * degree - 1) * root * value - (degree - 1) * lower) / degree);
        }
        slope = count * (root * value - lower) / (root * root - 1);
        root -= value / slope;
      }
      this->Places.push_back((1 + root) / 2);
      this->Weights.push_back(1 / ((1 - root * root) * slope * slope));
      this->Slopes.push_back(slope);
    }
  }

  int Count() const { return static_cast<int>(this->Places.size()); }
  /// At one place, the derivative of the polynomial that is 1 at another, and 0 at the rest.
  double Derivative(int at, int other) const
  {
    return this->Slopes[at] / this->Slopes[other] / (this->Places[at] - this->Places[other]);
  }

  std::vector<double> Places;
  std::vector<double> Weights;
  std::vector<double> Slopes;
};

/// Only a data set tells a cell its degrees alike in every VTK.
void MakeCell(const CurvedKind& kind, vtkGenericCell* cell)
{
  std::vector<vtkIdType> ids(kind.Nodes);
  std::iota(ids.begin(), ids.end(), 0);
  const vtkNew<vtkPoints> points;
  points->SetNumberOfPoints(kind.Nodes);
  points->GetData()->Fill(0);
  const vtkNew<vtkIntArray> degrees;
  degrees->SetNumberOfComponents(3);
  degrees->InsertNextTypedTuple(kind.Order.data());
  const vtkNew<vtkUnstructuredGrid> grid;
  grid->SetPoints(points);
  grid->AllocateExact(1, kind.Nodes);
  grid->InsertNextCell(kind.Type, kind.Nodes, ids.data());
  grid->GetCellData()->SetHigherOrderDegrees(degrees);
  grid->GetCell(0, cell);
}

bool Fits(const CurvedKind& kind)
{
  return HasAnyDegree(kind.Type) ? kind.Order[0] > 0
                                 : kind.Nodes ==
      vtk::TakeSmartPointer(vtkGenericCell::InstantiateCell(kind.Type))->GetNumberOfPoints();
}

/// From the cube to the cell's parametric coordinates.
std::array<double, 3> Collapse(vtkCell* cell, double u, double v, double w)
{
  const int type = cell->GetCellType();
  if (type == VTK_CUBIC_LINE)
  {
    return { 2 * u - 1, 0, 0 };
  }
  if (type == VTK_TRIQUADRATIC_PYRAMID)
  {
    return { 0.5 + (u - 0.5) * (1 - w), 0.5 + (v - 0.5) * (1 - w), 0.5 + w / 2 };
  }
  switch (cell->GetNumberOfEdges())
  {
    case 3: // a triangle
    case 9: // a wedge
      return { u * (1 - v), v, w };
    case 6: // a tetrahedron
      return { u * (1 - v) * (1 - w), v * (1 - w), w };
    default:
      return { u, v, w };
  }
}

/// Enough for the size of any polynomial solid up to degree 4, and for the square of a field on a
/// straight one. Lengths, areas and rational cells have no exact rule, and get more.
int CountSamples(const CurvedKind& kind, int dimension, int axis)
{
  if (axis >= dimension)
  {
    return 1;
  }
  const bool hasBubbles =
    kind.Nodes == 7 || kind.Nodes == 15 || kind.Nodes == 19 || kind.Nodes == 21;
  const int degree = HasAnyDegree(kind.Type) ? kind.Order[axis] : 2;
  const int more[] = { 0, 24, 6, 2 };
  return degree + (hasBubbles ? 1 : 0) + more[dimension] + (kind.IsRational ? 5 : 0);
}

std::vector<double> Tabulate(const CurvedKind& kind)
{
  if (!Fits(kind))
  {
    return {};
  }
  const vtkNew<vtkGenericCell> cell;
  MakeCell(kind, cell);
  const int dimension = cell->GetCellDimension();
  const GaussRule rules[] = { GaussRule(CountSamples(kind, dimension, 0)),
    GaussRule(CountSamples(kind, dimension, 1)), GaussRule(CountSamples(kind, dimension, 2)) };
  const Id strides[] = { 1, rules[0].Count(), Id{ rules[0].Count() } * rules[1].Count() };
  const Id samples = strides[2] * rules[2].Count();
  const auto placeOf = [&](Id sample, int axis)
  { return static_cast<int>(sample / strides[axis] % rules[axis].Count()); };

  const Id width = 1 + 4 * kind.Nodes;
  winnow::RequireHostBytes(2 * samples * width * Id{ sizeof(double) }, "the shape functions");
  std::vector<double> table(samples * width);
  std::vector<double> values(kind.Nodes);
  for (Id sample = 0; sample < samples; ++sample)
  {
    double* row = &table[sample * width];
    double at[3]{};
    row[0] = 1;
    for (int axis = 0; axis < dimension; ++axis)
    {
      at[axis] = rules[axis].Places[placeOf(sample, axis)];
      row[0] *= rules[axis].Weights[placeOf(sample, axis)];
    }
    cell->InterpolateFunctions(Collapse(cell, at[0], at[1], at[2]).data(), values.data());
    for (Id node = 0; node < kind.Nodes; ++node)
    {
      row[1 + 4 * node] = values[node];
    }
  }
  for (Id sample = 0; sample < samples; ++sample)
  {
    double* own = &table[sample * width + 1];
    for (int axis = 0; axis < dimension; ++axis)
    {
      const int place = placeOf(sample, axis);
      for (int other = 0; other < rules[axis].Count(); ++other)
      {
        const double* theirs = own + (other - place) * strides[axis] * width;
        const double factor = other != place ? rules[axis].Derivative(place, other) : 0;
        for (Id node = 0; node < kind.Nodes; ++node)
        {
          own[4 * node + 1 + axis] += factor * (theirs[4 * node] - own[4 * node]);
        }
      }
    }
  }
  return table;
}

}

std::shared_ptr<const std::vector<double>> TableOf(const CurvedKind& kind)
{
  struct Known
  {
    winnow::ForkSafeMutex Mutex;
    std::map<CurvedKind, std::shared_ptr<const std::vector<double>>> Tables;
  };
  Known& known = winnow::Once([] { return Known(); });
  std::unique_lock lock(known.Mutex);
  if (const auto found = known.Tables.find(kind); found != known.Tables.end())
  {
    return found->second;
  }
  lock.unlock();
  auto table = std::make_shared<const std::vector<double>>(Tabulate(kind));
  lock.lock();
  return known.Tables.emplace(kind, std::move(table)).first->second;
}

}

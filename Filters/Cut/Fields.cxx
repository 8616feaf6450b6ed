#include "Fields.h"

#include "../Read/Geometry.h"

#include <winnow/Transfer.h>

#include <vtkBox.h>
#include <vtkCylinder.h>
#include <vtkDataSet.h>
#include <vtkLinearTransform.h>
#include <vtkMatrix4x4.h>
#include <vtkPlane.h>
#include <vtkSphere.h>

using winnow::Id, winnow::Shape;

namespace vtkwinnow
{
namespace
{

winnow::Position PositionOf(const double* at, double divisor = 1)
{
  return { at[0] / divisor, at[1] / divisor, at[2] / divisor };
}

double LengthOfDirection(const double* direction, const std::string& what)
{
  const double length = std::hypot(direction[0], direction[1], direction[2]);
  if (length == 0 || !std::isfinite(length))
  {
    throw winnow::InvalidInput(what + " must be finite and not zero");
  }
  return length;
}

std::optional<Shape> ShapeOfFunction(vtkImplicitFunction* function)
{
  auto* turn = vtkLinearTransform::SafeDownCast(function->GetTransform());
  if (function->GetTransform() && !turn)
  {
    return std::nullopt;
  }
  // Asking the plane itself takes in its transform, and the offset that some VTKs give it.
  if (auto* plane = vtkPlane::SafeDownCast(function))
  {
    double normal[3];
    plane->FunctionGradient(plane->GetOrigin(), normal);
    const double length = LengthOfDirection(normal, "the plane's normal");
    return Shape{ Shape::Kind::Plane, PositionOf(plane->GetOrigin()), PositionOf(normal, length),
      -plane->FunctionValue(plane->GetOrigin()) / length };
  }
  Shape shape;
  if (auto* sphere = vtkSphere::SafeDownCast(function))
  {
    shape = { Shape::Kind::Sphere, PositionOf(sphere->GetCenter()), {}, sphere->GetRadius() };
  }
  else if (auto* cylinder = vtkCylinder::SafeDownCast(function))
  {
    const double* axis = cylinder->GetAxis();
    shape = { Shape::Kind::Cylinder, PositionOf(cylinder->GetCenter()),
      PositionOf(axis, LengthOfDirection(axis, "the cylinder's axis")), cylinder->GetRadius() };
  }
  else if (auto* box = vtkBox::SafeDownCast(function))
  {
    const double* ends = box->GetBounds();
    shape = { Shape::Kind::Box,
      { (ends[1] + ends[0]) / 2, (ends[3] + ends[2]) / 2, (ends[5] + ends[4]) / 2 },
      { (ends[1] - ends[0]) / 2, (ends[3] - ends[2]) / 2, (ends[5] - ends[4]) / 2 } };
  }
  else
  {
    return std::nullopt;
  }
  if (shape.Radius < 0 ||
    (shape.Is == Shape::Kind::Box && std::min({ shape.Axis.X, shape.Axis.Y, shape.Axis.Z }) < 0))
  {
    throw winnow::InvalidInput("the shape to cut by has a negative size");
  }
  if (turn)
  {
    shape.IsTurned = true;
    std::copy_n(turn->GetMatrix()->GetData(), 12, shape.Turn);
  }
  return shape;
}

}

winnow::Field ReadField(Block& block, const FoundArray& found, int component)
{
  if (found.Association != OnPoints)
  {
    throw winnow::InvalidInput("cells can be cut only by a point array, and " +
      Describe(found.Array) + " is not one; apply Cell Data to Point Data first");
  }
  const int chosen = ChooseComponent(found.Array, component);
  return { block.ReadInPlace(found.Array, found.Tuples, chosen),
    MeansMagnitude(found.Array, component) };
}

FunctionField::FunctionField(vtkImplicitFunction* function)
  : Function(function)
{
  if (!function)
  {
    throw winnow::InvalidInput("there is no function to cut by, such as a plane");
  }
  this->Known = ShapeOfFunction(function);
  for (Id axis = 0; this->Known && this->Known->Is == Shape::Kind::Box && axis < 3; ++axis)
  {
    double along[3] = {};
    along[axis] = 1;
    Shape plane = *this->Known;
    plane.Is = Shape::Kind::Plane;
    plane.Centre = {};
    plane.Axis = PositionOf(along);
    const double* ends = vtkBox::SafeDownCast(function)->GetBounds() + 2 * axis;
    this->Bands.push_back({ { {}, false, plane }, { ends[0], ends[1] } });
    // ParaView's box is a unit cube that is stretched. Its distances must not be.
    Shape& box = *this->Known;
    double* row = box.Turn + 4 * axis;
    if (const double scale = std::hypot(row[0], row[1], row[2]); box.IsTurned && scale > 0)
    {
      std::transform(row, row + 4, row, [scale](double entry) { return entry / scale; });
      const auto member =
        std::array{ &winnow::Position::X, &winnow::Position::Y, &winnow::Position::Z }[axis];
      box.Centre.*member /= scale;
      box.Axis.*member /= scale;
    }
  }
}

winnow::Field FunctionField::Read(Block& block) const
{
  if (this->Known)
  {
    return { {}, false, *this->Known };
  }
  winnow::Context host(winnow::Location::Host);
  const winnow::Array points = winnow::Convert<double>(Upload(host, ReadPoints(block)));
  const auto values = winnow::Array::Allocate(winnow::ValueType::Float64, points.Tuples);
  const std::lock_guard lock(this->Evaluating);
  for (Id point = 0; point < points.Tuples; ++point)
  {
    values.Data<double>()[point] = this->Function->FunctionValue(points.Data<double>() + 3 * point);
  }
  return { values };
}

}

// Takes the image; and the background as a sum of two doubles, the connectivity or NaN, and the
// periodic flags: one for all axes, or one for each. Gives the labels and their number.
#include "Call.h"

#include <winnow/operations/Regions.h>

using winnow::Id, winnow::InvalidInput, winnow::Tensor;

namespace vtkwinnow
{
namespace
{

winnow::Touching TouchingIn(const Tensor& image, double connectivity, std::vector<double> periodic)
{
  const std::size_t axes = image.Shape.size();
  if (connectivity < 1 || connectivity > static_cast<double>(axes))
  {
    throw InvalidInput("connectivity must be from 1 to " + std::to_string(axes));
  }
  if (periodic.size() != 1 && periodic.size() != axes)
  {
    throw InvalidInput("periodic needs one flag, or one for each axis of " + DescribeShape(image));
  }
  periodic.resize(axes, double{ periodic.front() });
  winnow::Touching lattice{ { 1, 1, 1 }, connectivity < 3 ? static_cast<int>(connectivity) : 3 };
  std::size_t used = 0;
  for (std::size_t axis = axes; axis-- > 0;)
  {
    if (image.Shape[axis] != 1 && used == 3)
    {
      throw InvalidInput("image has more than 3 dimensions: " + DescribeShape(image));
    }
    if (image.Shape[axis] != 1)
    {
      lattice.Size[used] = image.Shape[axis];
      lattice.Periodic[used++] = periodic[axis] != 0;
    }
  }
  return lattice;
}

}

void LabelImage(ArrayCall& call)
{
  const Tensor& image = call.Arrays.at(0).value();
  const std::vector<double>& numbers = call.Numbers;
  if (image.Shape.empty())
  {
    throw InvalidInput("image must have at least one dimension");
  }
  const winnow::Touching lattice =
    TouchingIn(image, numbers.at(2), { numbers.begin() + 3, numbers.end() });
  const long double background = static_cast<long double>(numbers[0]) + numbers[1];
  const winnow::LabelOptions options{ background,
    image.Stored == Tensor::Coding::Boolean && (background == 0 || background == 1) };
  const winnow::Array values = call.Read(image);

  call.Do({ winnow::Job::ThresholdLattice, values.Tuples },
    [&](winnow::Context& context)
    {
      const winnow::LatticeLabels labels = LabelLattice(context, values, lattice, options);
      call.Give(context, labels.Ids, image.Shape);
      call.Give(labels.Count);
    });
}

}

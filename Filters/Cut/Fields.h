// What a filter cuts by, as Core takes it: a point array or an implicit function.
#pragma once

#include "../Bridge/Block.h"
#include "../Read/ArrayChoice.h"

#include <winnow/operations/Cut.h>

#include <mutex>

class vtkImplicitFunction;

namespace vtkwinnow
{

/// One component or, for the number of them, the magnitude. Throws InvalidInput for a cell array.
winnow::Field ReadField(Block& block, const FoundArray& found, int component);

/// Planes, spheres, cylinders and boxes give their distance. Any other function is evaluated here,
/// on one thread.
class FunctionField
{
public:
  /// Throws InvalidInput if the function is null, or has no direction or a negative size.
  explicit FunctionField(vtkImplicitFunction* function);

  winnow::Field Read(Block& block) const;
  /// For a box: the three bands that it is within, which keep its edges sharp. Otherwise none.
  const std::vector<winnow::Band>& BandsOfBox() const { return this->Bands; }

private:
  vtkImplicitFunction* Function;
  std::optional<winnow::Shape> Known;
  std::vector<winnow::Band> Bands;
  mutable std::mutex Evaluating;
};

}

// A named array that is nowhere in the input.
#pragma once

#include <winnow/Errors.h>

#include <string>

class vtkDataObject;

namespace vtkwinnow
{

/// The filter adds ListArrays of its input to the message.
class MissingArray : public winnow::InvalidInput
{
public:
  using InvalidInput::InvalidInput;
};

/// Such as "Point arrays: 'U', 'p'. Cell arrays: 'id'.", from all blocks.
std::string ListArrays(vtkDataObject* input);

}

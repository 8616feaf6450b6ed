// Core reports every failure by throwing one of these.
#pragma once

#include <winnow/Types.h>

#include <stdexcept>

namespace winnow
{

class WINNOW_CORE_EXPORT Error : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// The data or the arguments are wrong; trying again will not help.
class WINNOW_CORE_EXPORT InvalidInput : public Error
{
public:
  using Error::Error;
};

/// Host or device memory ran out, or the device memory limit was reached.
class WINNOW_CORE_EXPORT OutOfMemory : public Error
{
public:
  using Error::Error;
};

/// There is no usable GPU, or CUDA or Thrust failed.
class WINNOW_CORE_EXPORT DeviceError : public Error
{
public:
  using Error::Error;
};

/// A functor called ErrorSink::Raise.
class WINNOW_CORE_EXPORT FunctorError : public InvalidInput
{
public:
  using InvalidInput::InvalidInput;
};

/// For a Monitor to throw when the user wants to stop.
class WINNOW_CORE_EXPORT Aborted : public Error
{
public:
  Aborted()
    : Error("aborted")
  {
  }
};

/// Throws the typed exception for a cudaError_t other than success.
WINNOW_CORE_EXPORT void CheckCuda(int status, const char* action);

}

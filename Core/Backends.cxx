#include "Backends.h"

namespace winnow
{

#if WINNOW_HAS_CUDA
namespace on_cuda
{
struct Compiled
{
  WINNOW_OPERATIONS(WINNOW_DECLARE)
};
}
#else
// There is never a CUDA context.
namespace on_cuda = on_cpu;
#endif

#define WINNOW_DEFINE(Result, Name, Parameters, Arguments)                                         \
  Result Name(Context& context, WINNOW_LIST Parameters)                                            \
  {                                                                                                \
    const bool cuda = context.GetBackend() == Backend::CUDA;                                       \
    return (cuda ? on_cuda::Compiled::Name : on_cpu::Compiled::Name)(                              \
      context, WINNOW_LIST Arguments);                                                             \
  }

WINNOW_OPERATIONS(WINNOW_DEFINE)

}

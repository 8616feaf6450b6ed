#include <winnow/AutoBackend.h>
#include <winnow/Runtime.h>

namespace winnow
{

Backend ChooseBackend(Job /*job*/, Id items, bool /*repeated*/)
{
  return items >= 1000000 && WhyNoCuda().empty() ? Backend::CUDA : Backend::CPU;
}

}

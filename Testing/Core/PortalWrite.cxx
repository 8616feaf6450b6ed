// Must compile if PORTAL is writable, and must not if it is read-only.
#include <winnow/Portal.h>

void Write(winnow::PORTAL<float> portal)
{
#if BY_ITERATOR
  *portal.begin() = 1;
#else
  portal.Set(0, 1);
#endif
}

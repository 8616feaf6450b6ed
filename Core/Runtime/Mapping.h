// A block of the host pool: fresh pages from the system, as many of them huge as pays.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

constexpr Id HugePage = Id{ 2 } << 20;

struct Mapping
{
  /// Starts at a huge page's border; or at null, if the system refuses.
  static Mapping Make(Id capacity);
  void Unmap() const;

  /// Readies so many bytes for a new user.
  void Use(Id bytes);
  /// Gives back all that lies beyond this user's bytes.
  void CutToUse();

  char* Start = nullptr;
  Id Capacity = 0;
  Id Used = 0;
  /// The most that its users can have made resident. The pages beyond cost nothing.
  Id Touched = 0;
};

}

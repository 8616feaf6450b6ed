// Writes a long output past the cache. An ordinary store first reads the line that it goes to,
// which on a server more than halves the rate.
#pragma once

#include <winnow/Types.h>

#include <array>

namespace winnow
{

class WINNOW_CORE_EXPORT StreamWriter
{
public:
  /// The most that may be written between two calls of Advance.
  static constexpr Id MostBytes = 8192;

  /// `wholeBytes` is the size of the output that this is a part of; a small one stays in the cache.
  StreamWriter(void* destination, Id wholeBytes)
    : Destination(static_cast<char*>(destination))
    , Streams(wholeBytes >= Id{ 8 } << 20)
  {
  }
  ~StreamWriter();
  StreamWriter(const StreamWriter&) = delete;
  StreamWriter& operator=(const StreamWriter&) = delete;

  /// Where the next bytes go.
  char* Room() { return this->Streams ? this->Held.data() + this->HeldBytes : this->Destination; }
  void Advance(Id bytes)
  {
    if (!this->Streams)
    {
      this->Destination += bytes;
    }
    else if (this->HeldBytes += bytes; this->HeldBytes >= FlushBytes)
    {
      this->FlushLines();
    }
  }

private:
  static constexpr Id FlushBytes = 2048;
  void FlushLines();

  char* Destination;
  bool Streams;
  Id HeldBytes = 0;
  alignas(64) std::array<char, FlushBytes + MostBytes> Held;
};

}

#include <winnow/StreamWriter.h>

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace winnow
{

StreamWriter::~StreamWriter()
{
  if (this->Streams)
  {
    std::memcpy(this->Destination, this->Held.data(), this->HeldBytes);
#ifdef __SSE2__
    _mm_sfence();
#endif
  }
}

void StreamWriter::FlushLines()
{
  constexpr Id line = 64;
  const auto lead = static_cast<Id>(-reinterpret_cast<std::uintptr_t>(this->Destination) % line);
  const Id end = lead + (this->HeldBytes - lead) / line * line;
  const char* from = this->Held.data();
  char* to = this->Destination;
#ifdef __SSE2__
  std::memcpy(to, from, lead);
  for (Id byte = lead; byte < end; byte += sizeof(__m128i))
  {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + byte),
      _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + byte)));
  }
#else
  std::memcpy(to, from, end);
#endif
  this->Destination += end;
  this->HeldBytes -= end;
  std::memcpy(this->Held.data(), from + end, this->HeldBytes);
}

}

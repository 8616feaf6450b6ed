// A StreamWriter that finds the ranges of the tuples before they leave the cache.
#pragma once

#include <winnow/StreamWriter.h>
#include <winnow/ValueRanges.h>

#include <mutex>

namespace winnow
{

struct SharedRanges
{
  void Add(const ValueRanges& part)
  {
    const std::lock_guard lock(this->Mutex);
    this->Total.Add(part);
  }

  std::mutex Mutex;
  ValueRanges Total;
};

class MeasuringWriter
{
public:
  /// Writes a packed array from the tuple `first` on. `ranges` may be null.
  MeasuringWriter(const Array& output, Id first, SharedRanges* ranges)
    : Writer(output.Data<char>() + first * output.TupleBytes(), output.Bytes())
    , TupleBytes(output.TupleBytes())
    , Held{ output.Type, 0, output.Components, output.Components, nullptr, {}, output.Where, {},
      {} }
    , Shared(ranges)
  {
  }

  /// Where the next 64 tuples or fewer go. That many must fit in StreamWriter::MostBytes.
  char* Room() { return this->Writer.Room() + this->Held.Tuples * this->TupleBytes; }
  void Advance(Id tuples)
  {
    this->Held.Tuples += tuples;
    if ((this->Held.Tuples + WordBits) * this->TupleBytes > StreamWriter::MostBytes)
    {
      this->Flush();
    }
  }
  void Finish()
  {
    this->Flush();
    if (this->Shared)
    {
      this->Shared->Add(this->Own);
    }
  }

private:
  void Flush()
  {
    if (this->Shared)
    {
      this->Held.First = this->Writer.Room();
      this->Own.Add(this->Held);
    }
    this->Writer.Advance(this->Held.Tuples * this->TupleBytes);
    this->Held.Tuples = 0;
  }

  StreamWriter Writer;
  Id TupleBytes;
  Array Held;
  ValueRanges Own;
  SharedRanges* Shared;
};

}

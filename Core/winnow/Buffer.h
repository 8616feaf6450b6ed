// Owning, uninitialised backend memory.
#pragma once

#include <winnow/Context.h>
#include <winnow/HostBuffer.h>
#include <winnow/Portal.h>

#include <limits>
#include <string>
#include <utility>
#include <vector>

WINNOW_NAMESPACE_BEGIN

template <typename T>
class Buffer
{
public:
  Buffer() = default;
  Buffer(Context& context, Id count)
    : Storage(context.Allocate(Bytes(count)))
    , Count(count)
  {
  }
  /// A copy of host values.
  Buffer(Context& context, const T* host, Id count)
    : Buffer(context, count)
  {
    context.Upload(this->begin(), host, Bytes(count));
  }
  Buffer(Context& context, const std::vector<T>& host)
    : Buffer(context, host.data(), static_cast<Id>(host.size()))
  {
  }
  ~Buffer() = default;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  Id size() const { return this->Storage ? this->Count : 0; }
  T* begin() const { return static_cast<T*>(this->Storage.get()); }
  T* end() const { return this->begin() + this->size(); }
  ReadPortal<T> Reader() const { return { this->begin(), this->size() }; }
  WritePortal<T> Writer() { return { this->begin(), this->size() }; }
  const Memory& GetMemory() const { return this->Storage; }

  /// Forgets the values from `count` on, as after a compaction. Frees nothing.
  void Truncate(Id count) { this->Count = count < this->Count ? count : this->Count; }

  /// One value, once queued work is done.
  T Read(Context& context, Id index) const
  {
    T value;
    context.Download(&value, this->begin() + index, sizeof(T));
    return value;
  }
  HostBuffer<T> ToHost(Context& context) const
  {
    HostBuffer<T> host(this->size());
    context.Download(host.data(), this->begin(), Bytes(this->size()));
    return host;
  }

private:
  static std::size_t Bytes(Id count)
  {
    if (count < 0 || count > std::numeric_limits<Id>::max() / static_cast<Id>(sizeof(T)))
    {
      throw InvalidInput("a buffer cannot hold " + std::to_string(count) + " values");
    }
    return static_cast<std::size_t>(count) * sizeof(T);
  }

  Memory Storage;
  Id Count = 0;
};

WINNOW_NAMESPACE_END

// Portals: small typed handles on backend memory, passed to functors by value.
#pragma once

#include <winnow/Compilation.h>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstring>
#include <type_traits>

WINNOW_NAMESPACE_BEGIN

namespace detail
{

constexpr std::size_t WidestLoad = 16;

/// The largest power of two that divides `bytes`, up to the widest load.
WINNOW_HD constexpr std::size_t LoadWidth(std::size_t bytes)
{
  const std::size_t lowest = bytes & (~bytes + 1);
  return lowest < WidestLoad ? lowest : WidestLoad;
}

/// On the GPU: through the read-only cache, in the widest pieces that T's alignment allows.
template <typename T>
WINNOW_HD T LoadReadOnly(const T* address)
{
#ifdef __CUDA_ARCH__
  constexpr std::size_t width = LoadWidth(alignof(T));
  using Piece = std::conditional_t<width == 16, uint4,
    std::conditional_t<width == 8, unsigned long long,
      std::conditional_t<width == 4, unsigned,
        std::conditional_t<width == 2, unsigned short, unsigned char>>>>;
  Piece pieces[sizeof(T) / width];
  for (std::size_t piece = 0; piece < sizeof(T) / width; ++piece)
  {
    pieces[piece] = __ldg(reinterpret_cast<const Piece*>(address) + piece);
  }
  T value;
  memcpy(&value, pieces, sizeof(T));
  return value;
#else
  return *address;
#endif
}

struct TimesStride
{
  Id Stride;
  WINNOW_HD Id operator()(Id index) const { return index * this->Stride; }
};

template <typename T>
struct StridedLoad
{
  const T* Values;
  Id Stride;
  WINNOW_HD T operator()(Id index) const
  {
    return LoadReadOnly(this->Values + index * this->Stride);
  }
};

}

/// A small vector without padding, aligned so that it loads in as few pieces as its size allows.
template <typename T, int N>
struct alignas(detail::LoadWidth(sizeof(T) * N)) Vec
{
  T Components[N];

  WINNOW_HD T& operator[](int component) { return this->Components[component]; }
  WINNOW_HD const T& operator[](int component) const { return this->Components[component]; }
  WINNOW_HD bool operator==(const Vec& other) const
  {
    bool equal = true;
    for (int component = 0; component < N; ++component)
    {
      equal = equal && (*this)[component] == other[component];
    }
    return equal;
  }
  WINNOW_HD bool operator!=(const Vec& other) const { return !(*this == other); }
};

/// Contiguous values that no one writes while a functor reads them.
template <typename T>
class ReadPortal
{
public:
  ReadPortal() = default;
  WINNOW_HD ReadPortal(const T* values, Id count)
    : Values(values)
    , Count(count)
  {
  }

  WINNOW_HD Id size() const { return this->Count; }
  WINNOW_HD T Get(Id index) const { return detail::LoadReadOnly(this->Values + index); }
  WINNOW_HD const T* begin() const { return this->Values; }
  WINNOW_HD const T* end() const { return this->Values + this->Count; }
  WINNOW_HD ReadPortal Slice(Span span) const { return { this->Values + span.Begin, span.Size() }; }

private:
  const T* Values = nullptr;
  Id Count = 0;
};

/// Contiguous values to read and write.
template <typename T>
class WritePortal
{
public:
  WritePortal() = default;
  WINNOW_HD WritePortal(T* values, Id count)
    : Values(values)
    , Count(count)
  {
  }

  WINNOW_HD Id size() const { return this->Count; }
  WINNOW_HD T Get(Id index) const { return this->Values[index]; }
  WINNOW_HD void Set(Id index, const T& value) const { this->Values[index] = value; }
  WINNOW_HD T* begin() const { return this->Values; }
  WINNOW_HD T* end() const { return this->Values + this->Count; }
  WINNOW_HD WritePortal Slice(Span span) const
  {
    return { this->Values + span.Begin, span.Size() };
  }

private:
  T* Values = nullptr;
  Id Count = 0;
};

/// One component of interleaved tuples, read-only. The stride counts values, not bytes.
template <typename T>
class StridedReadPortal
{
public:
  WINNOW_HD StridedReadPortal(const T* first, Id count, Id stride)
    : Load{ first, stride }
    , Count(count)
  {
  }

  WINNOW_HD Id size() const { return this->Count; }
  WINNOW_HD T Get(Id index) const { return this->Load(index); }
  WINNOW_HD auto begin() const
  {
    return thrust::make_transform_iterator(thrust::counting_iterator<Id>(0), this->Load);
  }
  WINNOW_HD auto end() const { return this->begin() + this->Count; }

private:
  detail::StridedLoad<T> Load;
  Id Count;
};

/// One component of interleaved tuples, to read and write.
template <typename T>
class StridedWritePortal
{
public:
  WINNOW_HD StridedWritePortal(T* first, Id count, Id stride)
    : Values(first)
    , Count(count)
    , Stride(stride)
  {
  }

  WINNOW_HD Id size() const { return this->Count; }
  WINNOW_HD T Get(Id index) const { return this->Values[index * this->Stride]; }
  WINNOW_HD void Set(Id index, const T& value) const { this->Values[index * this->Stride] = value; }
  WINNOW_HD auto begin() const
  {
    return thrust::make_permutation_iterator(this->Values,
      thrust::make_transform_iterator(
        thrust::counting_iterator<Id>(0), detail::TimesStride{ this->Stride }));
  }
  WINNOW_HD auto end() const { return this->begin() + this->Count; }

private:
  T* Values;
  Id Count;
  Id Stride;
};

WINNOW_NAMESPACE_END

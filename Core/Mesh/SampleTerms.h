// The terms of ReduceByKey for a column of samples.
#pragma once

#include "Columns/SampleBatch.h"
#include "Faces.h"
#include "RunSums.h"

#include <winnow/Sums.h>
#include <winnow/primitives/KeyedRows.h>

// Keeps the rare cases out of the loops.
#ifdef __CUDACC__
#define WINNOW_APART __noinline__ WINNOW_HD
#else
#define WINNOW_APART __attribute__((noinline))
#endif

WINNOW_NAMESPACE_BEGIN

/// 64-bit integers keep all their digits.
WINNOW_APART inline CompensatedSum ExactValue(const SamplePortal& samples, Id tuple)
{
  if (samples.Magnitude)
  {
    return { samples.Values.Magnitude(tuple), 0 };
  }
  return Dispatch(samples.Values.Type,
    [&](auto zero) { return CompensatedSum::Of(samples.Values.Get<decltype(zero)>(tuple)); });
}

/// A SampleSet for each component of Summed. One that the block lacks has no Values.
inline std::vector<SampleSet> SummedColumns(const SampleSet& samples)
{
  std::vector<SampleSet> columns;
  for (const Array& array : samples.Summed)
  {
    for (int component = 0; component < std::max(array.Components, 1); ++component)
    {
      columns.emplace_back().Values = array ? array.Component(component) : Array{};
    }
  }
  return columns;
}

struct SampleColumn : BatchedTerms
{
  static constexpr Id LongestRun = 16;

  /// It takes the values of the first, and the weights of the second.
  SampleColumn(const Context& context, const SampleSet& values, const SampleSet& weights)
    : Values(context, values)
    , Weights(context, weights)
    , Exact(
        SizeOf(values.Values.Type) == 8 && !IsFloatingPoint(values.Values.Type) && !values.Magnitude
          ? 0x1p+53
          : Total::Huge)
  {
  }

  SamplePortal Values;
  WeightPortal Weights;
  /// Values below this size are whole as doubles.
  double Exact;
};

/// For rows of Total.
struct TotalTerms : SampleColumn
{
  /// But for the last, each leaves out the samples whose value is NaN.
  enum Term : std::uint8_t
  {
    FiniteValue,
    Value,
    Product,
    WeightOfValue,
    Weight
  };

  WINNOW_HD void operator()(Total& row, Span run) const
  {
    for (Id tuple = run.Begin; this->Exists() && tuple < run.End; ++tuple)
    {
      const double value = this->Kind == Weight ? 1 : this->Values.Get(tuple);
      const double weight = this->Kind < Product ? 1 : this->Weights.Get(tuple);
      if (!row.TryAdd(this->TermOf(value, weight), this->Exact))
      {
        row = this->WithOddOne(row, tuple);
      }
    }
  }

  template <typename Use>
  void ForBatch(Span batch, const Use& use) const
  {
    if (!this->Exists())
    {
      return;
    }
    double valueRoom[KeyBatch];
    double room[KeyBatch];
    const double* terms = this->Kind < Product ? ReadDoubles(this->Values, batch, valueRoom)
                                               : ReadWeights(this->Weights, batch, room);
    if (this->Kind == Product || this->Kind == WeightOfValue)
    {
      const double* values = ReadDoubles(this->Values, batch, valueRoom);
      for (Id index = 0; index < batch.Size(); ++index)
      {
        room[index] = this->TermOf(values[index], terms[index]);
      }
      terms = room;
    }
    use(
      [this, terms, first = batch.Begin, exact = this->Exact](Total& row, Id index)
      {
        if (!row.TryAdd(terms[index], exact))
        {
          row = this->WithOddOne(row, first + index);
        }
      },
      [terms, exact = this->Exact](Total& row, Span run)
      { return TryAddRun(row, terms + run.Begin, run.Size(), exact); });
  }

  WINNOW_HD bool Exists() const { return this->Kind == Weight || this->Values.Values.Exists(); }
  WINNOW_HD double TermOf(double value, double weight) const
  {
    return this->Kind == WeightOfValue && !std::isnan(value) ? weight : value * weight;
  }

  WINNOW_APART Total WithOddOne(Total row, Id tuple) const
  {
    const CompensatedSum one{ 1, 0 };
    const CompensatedSum value = this->Kind == Weight ? one : ExactValue(this->Values, tuple);
    if (std::isnan(value.Sum) || (this->Kind == FiniteValue && std::isinf(value.Sum)))
    {
      return row;
    }
    const double weight = this->Kind < Product ? 1 : this->Weights.Get(tuple);
    return row + Total::Of(this->Kind == WeightOfValue ? one : value, weight);
  }

  Term Kind;
};

/// For rows of Moments. The samples have the dimension of their cell type.
struct MomentTerms : SampleColumn
{
  WINNOW_HD void operator()(Moments& row, Span run) const
  {
    for (Id tuple = run.Begin; this->Values.Values.Exists() && tuple < run.End; ++tuple)
    {
      const double value = this->Values.Get(tuple);
      const bool isAdded = std::fabs(value) < this->Exact &&
        (this->Weights.Exists
            ? row.TryAdd(value, this->Weights.Get(tuple), this->DimensionOf(tuple))
            : row.TryAdd(value));
      if (!isAdded)
      {
        row = this->WithOddOne(row, tuple);
      }
    }
  }

  template <typename Use>
  void ForBatch(Span batch, const Use& use) const
  {
    if (!this->Values.Values.Exists())
    {
      return;
    }
    double valueRoom[KeyBatch];
    const double* values = ReadDoubles(this->Values, batch, valueRoom);
    const auto useWith = [&](auto tryAdd, auto addRun)
    {
      use(
        [this, values, tryAdd, first = batch.Begin, exact = this->Exact](Moments& row, Id index)
        {
          if (!(std::fabs(values[index]) < exact && tryAdd(row, values[index], index)))
          {
            row = this->WithOddOne(row, first + index);
          }
        },
        addRun);
    };
    if (!this->Weights.Exists)
    {
      useWith([](Moments& row, double value, Id /*index*/) { return row.TryAdd(value); },
        [this, values](Moments& row, Span run)
        { return TryAddRun(row, values + run.Begin, run.Size(), this->Exact, this->Dimension); });
      return;
    }
    double room[KeyBatch];
    const double* weights = ReadWeights(this->Weights, batch, room);
    useWith([this, weights, first = batch.Begin](Moments& row, double value, Id index)
      { return row.TryAdd(value, weights[index], this->DimensionOf(first + index)); },
      [](Moments& /*row*/, Span /*run*/) { return false; });
  }

  WINNOW_HD int DimensionOf(Id tuple) const
  {
    return this->Types ? FacesOf(this->Types[tuple]).Dimension : this->Dimension;
  }
  WINNOW_APART Moments WithOddOne(Moments row, Id tuple) const
  {
    return row +
      Moments::Of(
        ExactValue(this->Values, tuple), this->Weights.Get(tuple), this->DimensionOf(tuple));
  }

  const CellType* Types = nullptr;
  int Dimension = 0;
};

WINNOW_NAMESPACE_END

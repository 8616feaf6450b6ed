#include "Backends.h"
#include "Driver/SampleChunks.h"
#include "GroupKeys.h"
#include "Mesh/SampleTerms.h"
#include "Runtime/SortPairs.h"

WINNOW_NAMESPACE_BEGIN
namespace
{

struct LabelSurvey
{
  WINNOW_HD LabelSurvey operator+(const LabelSurvey& more) const
  {
    return { Minimum{}(this->Least, more.Least), Maximum{}(this->Greatest, more.Greatest),
      this->Samples + more.Samples };
  }

  Word Least = ~Word{ 0 };
  Word Greatest = 0;
  Id Samples = 0;
};

struct SurveyLabels
{
  WINNOW_HD LabelSurvey operator()(Id step) const
  {
    const Span tuples = TuplesOfStep(step, this->Count);
    LabelSurvey survey;
#ifndef __CUDACC__
    Id room[BatchSize];
    if (const Id* labels = this->Reader.Read(tuples, room))
    {
      int hidden[BatchSize]{};
      KeySkipped(this->Reader.Samples, tuples, -1, hidden);
      return Vectorised(
        [labels, masks = &hidden[0], count = tuples.Size(), flip = this->Reader.Flip(),
          least = this->Reader.Floor]
        {
          LabelSurvey own;
          for (Id index = 0; index < count; ++index)
          {
            const Word key = static_cast<Word>(labels[index]) ^ flip;
            const auto mask = static_cast<Word>(Id{ masks[index] } | -static_cast<Id>(key < least));
            own = own + LabelSurvey{ key | mask, key & ~mask, 1 + Id{ masks[index] } };
          }
          return own;
        });
    }
#endif
    for (Id tuple = tuples.Begin; tuple < tuples.End; ++tuple)
    {
      Word key = 0;
      survey = survey +
        (this->Reader.Read(tuple, key)
            ? LabelSurvey{ key, key, 1 }
            : LabelSurvey{ ~Word{ 0 }, 0, this->Reader.Samples.IsSkipped(tuple) ? 0 : 1 });
    }
    return survey;
  }

  LabelReader Reader;
  Id Count;
};

struct TakeSlotsOfStep
{
  WINNOW_HD void operator()(Id step) const
  {
    if (this->AreAllTaken())
    {
      return;
    }
    const Span tuples = TuplesOfStep(step, this->Count);
    int slots[StepSize];
    this->Slots.Find(tuples, slots, this->Full);
    const WritePortal<Word> flags = this->Flags;
    // Repeats and gaps are dropped first, with no branch to mispredict.
    Id count = 0;
    int last = SlotFinder::None;
    for (Id index = 0; index < tuples.Size(); ++index)
    {
      const int slot = slots[index];
      slots[count] = slot;
      count += static_cast<int>(slot != SlotFinder::None) & static_cast<int>(slot != last);
      last = slot;
    }
    for (Id index = 0; index < count; ++index)
    {
      SetFlag(flags, slots[index]);
    }
  }

  /// It looks only if that is far less work than the step.
  WINNOW_HD bool AreAllTaken() const
  {
    bool areAll = !this->Slots.Table && this->Flags.size() <= StepSize / 4;
    for (Id word = 0; areAll && word < this->Flags.size(); ++word)
    {
      const Id held = AtomicLoad(reinterpret_cast<const Id*>(this->Flags.begin() + word));
      areAll = static_cast<Word>(held) == LowBits(this->Slots.Count - word * WordBits);
    }
    return areAll;
  }

  SlotFinder Slots;
  Id Count;
  WritePortal<Word> Flags;
  Id* Full;
};

/// Fills in Taken for so many slots. False if the Table is too full.
bool TakeSlots(Context& context, const SamplePieces& pieces, Id slots, Groups& groups)
{
  const Array flags = CombineFlags(context, slots, Logic::None);
  const auto taken = WriterOf<Word>(context, flags);
  const Buffer<Id> full(context, 1);
  Fill(context, full, 0);
  groups.Taken.SourceCount = slots;
  ForEachChunk(context, pieces, { { 0.1, 0.2 }, 0, true },
    [&](Context& own, const SampleSet& samples)
    {
      Schedule(own, DivideUp(samples.Count(), StepSize),
        TakeSlotsOfStep{ { own, groups, samples }, samples.Count(), taken, full.begin() });
    });
  groups.Taken = Compact(context, flags, slots);
  return !groups.Table || full.Read(context, 0) == 0;
}

void HashLabels(Context& context, const SamplePieces& pieces, Groups& groups)
{
  Id slots = 512;
  do
  {
    // No table needs to be more than a quarter full.
    slots = std::max(2 * slots, std::min(16 * slots, Id{ 4 } << BitWidth(groups.Samples)));
    if (slots > Id{ 1 } << 30)
    {
      throw InvalidInput("there are too many different labels");
    }
    RequireHostBytes(context.SharesHostMemory() ? 8 * slots : 0, "finding the labels");
    const Buffer<Word> table(context, slots + 1);
    Fill(context, table, groups.Least);
    groups.Table = ArrayOf(context, table);
  } while (!TakeSlots(context, pieces, slots + 1, groups));

  const Id count = groups.Taken.Count;
  groups.Labels = Gather(context, groups.Table, groups.Taken);
  groups.Order = Array::Allocate(context, ValueType::UInt64, count);
  Buffer<Word> places(context, count);
  Copy(context, Counting<Word>(count), places);
  SortPairs(context, WriterOf<Word>(context, groups.Labels), places.Writer(), 0, WordBits);
  Copy(context, Counting<Word>(count), Permuted(WriterOf<Word>(context, groups.Order), places));
}

template <typename Row, typename Terms, typename Make>
Array SumColumns(Context& context, const Groups& groups, const SamplePieces& pieces, Id columns,
  const Make& termsOf)
{
  const Stage stage(context, "reduce", 0.2);
  const Array rows = EmptyRowsFor<Row>(context, groups, columns);
  ForEachChunk(context, pieces, { { 0.2, 0.5 }, KeyedRowsScratch },
    [&](Context& own, const SampleSet& samples)
    {
      std::vector<Terms> terms{ termsOf({ own, samples, samples }) };
      for (const SampleSet& values : SummedColumns(samples))
      {
        terms.push_back(termsOf({ own, values, samples }));
      }
      AddByLabel<Row>(own, groups, samples, terms, rows);
    });
  return rows;
}

}

Groups Compiled::FindGroups(
  Context& context, const SamplePieces& pieces, bool unsignedLabels, bool positiveOnly)
{
  const Stage stage(context, "make keys", 0);
  SamplePieces bare(pieces.size());
  std::transform(pieces.begin(), pieces.end(), bare.begin(), LabelsOf);
  Groups groups;
  groups.Unsigned = unsignedLabels;
  groups.Floor = positiveOnly ? (unsignedLabels ? 0 : SignBit) + 1 : 0;
  LabelSurvey survey;
  ForEachChunk(context, bare, { { 0, 0.1 } },
    [&](Context& own, const SampleSet& samples)
    {
      const SurveyLabels ofStep{ { own, samples, groups }, samples.Count() };
      survey = Reduce(own, Generated(DivideUp(samples.Count(), StepSize), ofStep), survey);
      own.Synchronize();
    });
  groups.Samples = survey.Samples;
  groups.Least = survey.Least;
  // A bit for each whole number between the ends, unless that is over a byte for each sample.
  const Word span = survey.Least <= survey.Greatest ? survey.Greatest - survey.Least : 0;
  if (span >= static_cast<Word>(std::min(8 * survey.Samples + 65536, Id{ 1 } << 30)))
  {
    HashLabels(context, bare, groups);
    return groups;
  }
  const auto slots = static_cast<Id>(span) + 1;
  TakeSlots(context, bare, slots, groups);
  groups.Labels = Array::Allocate(context, ValueType::UInt64, groups.Taken.Count);
  CopyMapped(context, Counting<Word>(slots, survey.Least), groups.Taken,
    WriterOf<Word>(context, groups.Labels));
  return groups;
}

Array Compiled::SumValues(
  Context& context, const Groups& groups, const SamplePieces& pieces, Id columns)
{
  return SumColumns<Total, TotalTerms>(context, groups, pieces, columns,
    [](const SampleColumn& column) { return TotalTerms{ column, TotalTerms::FiniteValue }; });
}

Array Compiled::GroupStatistics(
  Context& context, const Groups& groups, const SamplePieces& pieces, Id columns)
{
  return SumColumns<Moments, MomentTerms>(context, groups, pieces, columns,
    [](const SampleColumn& column) { return MomentTerms{ column }; });
}

WINNOW_NAMESPACE_END

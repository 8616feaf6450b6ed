// Operations take arrays wherever they are. Their steps refuse those that are not where the context
// works.
#include <winnow/operations/GroupStatistics.h>
#include <winnow/operations/Histogram.h>

#include "Routes.h"

namespace winnow::test
{
namespace
{

/// Makes the inputs of an operation on four points and two cells, and misplaces one of them.
class Inputs
{
public:
  Inputs(Context& context, int stray)
    : Right(context)
    , Wrong(context.SharesHostMemory() ? Location::MockGpu : Location::Host)
    , Stray(stray)
  {
  }

  bool HasStray() const { return this->Made > this->Stray; }

  Array Values() { return Upload(this->Next(), ToHostArray<float>({ 1, 2, 3, 4 })); }
  Array Bytes() { return Upload(this->Next(), ToHostArray<std::uint8_t>({ 0, 1, 0, 1 })); }
  Array Points() { return Upload(this->Next(), ToHostArray(std::vector<float>(12, 1), 3)); }
  Array Flags(Word word) { return Upload(this->Next(), ToHostArray<Word>({ word })); }
  GatherMap Subset(Word word, Id count)
  {
    Context& where = this->Next();
    return Compact(where, Upload(where, ToHostArray<Word>({ word })), count);
  }
  GatherMap Reversed(Id count)
  {
    const Ids ids = Tabulate(count, [count](Id id) { return count - 1 - id; });
    return GatherMap::Of(Upload(this->Next(), ToHostArray(ids)), count);
  }
  IdLists Corners() { return this->Listed({ { 0, 1, 2 }, { 0, 1, 2, 3 } }, 4); }
  CellSet Cells()
  {
    CellSet cells = CellSet::Of(this->Corners());
    cells.Types = Upload(this->Next(), ToHostArray<std::uint8_t>({ 42, 9 }));
    cells.Faces = { this->Listed({ { 0 }, {} }, 1), this->Listed({ { 0, 1, 2 } }, 4) };
    return cells;
  }
  SampleSet Samples() { return { this->Values(), false, this->Bytes(), 1, {}, {}, {} }; }

private:
  Context& Next() { return this->Made++ == this->Stray ? this->Wrong : this->Right; }
  IdLists Listed(const Lists& lists, Id limit)
  {
    return Upload(this->Next(), ToIdLists(lists, limit), { 0, static_cast<Id>(lists.size()) });
  }

  Context& Right;
  Context Wrong;
  int Stray;
  int Made = 0;
};

void ExpectEachStrayRefused(
  Context& context, const char* name, const std::function<void(Inputs&)>& operation)
{
  // The last round misplaces nothing, and so shows that nothing else is wrong with the call.
  for (int stray = 0;; ++stray)
  {
    SCOPED_TRACE(name + (" with input " + std::to_string(stray) + " misplaced"));
    Inputs inputs(context, stray);
    const std::string message = MessageOf<InvalidInput>([&] { operation(inputs); });
    if (!inputs.HasStray())
    {
      EXPECT_EQ(message, "nothing was thrown");
      EXPECT_GT(stray, 0);
      return;
    }
    EXPECT_PRED2(Contains, message, "not where the context works");
  }
}

TEST_ON(RunsOn::Both, Location, GathersRefuseArraysFromElsewhere)
{
  ExpectEachStrayRefused(context, "Compact", [&](Inputs& in) { Compact(context, in.Flags(5), 4); });
  ExpectEachStrayRefused(
    context, "JoinFlags", [&](Inputs& in) { JoinFlags(context, { in.Flags(1), in.Flags(2) }); });
  ExpectEachStrayRefused(
    context, "Gather by flags", [&](Inputs& in) { Gather(context, in.Values(), in.Subset(5, 4)); });
  ExpectEachStrayRefused(
    context, "Gather by ids", [&](Inputs& in) { Gather(context, in.Values(), in.Reversed(4)); });
  ExpectEachStrayRefused(
    context, "SourceIds", [&](Inputs& in) { SourceIds(context, in.Reversed(4)); });
  ExpectEachStrayRefused(context, "NewIds", [&](Inputs& in) { NewIds(context, in.Subset(5, 4)); });
  ExpectEachStrayRefused(context, "GatherLists",
    [&](Inputs& in) { GatherLists(context, in.Corners(), in.Subset(1, 2), in.Subset(7, 4)); });
}

/// Each input in turn stays on the host, and the result is that with all of them uploaded.
void ExpectEachStrayTaken(Context& context, const std::function<Extraction(Inputs&)>& operation)
{
  Inputs placed(context, INT32_MAX);
  const Extraction expected = Download(context, operation(placed));
  ASSERT_GT(expected.NewCells.Count(), 0);
  for (int stray = 0;; ++stray)
  {
    Inputs inputs(context, stray);
    const Extraction kept = Download(context, operation(inputs));
    EXPECT_EQ(SourcesIn(kept.Points), SourcesIn(expected.Points)) << stray;
    EXPECT_EQ(ListsIn(kept.NewCells.Corners), ListsIn(expected.NewCells.Corners)) << stray;
    if (!inputs.HasStray())
    {
      return;
    }
  }
}

TEST_ON(RunsOn::SeparateMemory, Location, ThresholdAndMergeTakeArraysWhereverTheyAre)
{
  ExpectEachStrayTaken(context,
    [&](Inputs& in)
    {
      const Rule low = Rule::On(in.Values(), Between{ 1, 3 });
      const Rule rule = Rule::Of(Rule::Kind::AllOf,
        { Rule::Of(Rule::Kind::AllCorners, { low }), Rule::Flagged(in.Flags(3)) });
      return Threshold(context, in.Cells(), rule);
    });
  ExpectEachStrayTaken(context, [&](Inputs& in) -> Extraction
    { return Merge(context, in.Points(), in.Cells(), {}, in.Bytes()); });
}

TEST_ON(RunsOn::SeparateMemory, Location, TablesTakeArraysWhereverTheyAre)
{
  // The last round leaves nothing on the host.
  for (int stray = 0; stray <= 5; ++stray)
  {
    SCOPED_TRACE(stray);
    Inputs in(context, stray);
    SampleSet samples = in.Samples();
    samples.Labels = in.Bytes();
    samples.Weights = in.Values();
    samples.Summed = { in.Values() };
    EXPECT_EQ(FindRange(context, samples, false).Upper, 3);
    const BinTotals bins =
      Download(context, Histogram(context, samples, Binning::Linear({ 0, 4 }, 2, false)));
    EXPECT_EQ(bins.SumOf(0, 1).Value(), 3);
    const Array rows =
      Download(context, GroupStatistics(context, FindGroups(context, samples), samples, 2));
    EXPECT_EQ(rows.Data<Moments>()[1].Mean(), 2.5);
  }
}

TEST_ON(RunsOn::SeparateMemory, Location, AHostContextCannotTransferADeviceArray)
{
  const Array onDevice = Upload(context, ToHostArray(Indices(4)));
  Context host(Location::Host);
  EXPECT_THROW(Upload(host, onDevice), InvalidInput);
  EXPECT_THROW(Download(host, onDevice), InvalidInput);
  EXPECT_THROW(DownloadIds(host, onDevice), InvalidInput);
}

}
}

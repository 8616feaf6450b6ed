// The device cache: what it keeps, what that saves, and when it lets go.
#include <winnow/Cache.h>

#include "ArrayHarness.h"

namespace winnow::test
{
namespace
{

constexpr Id CachedTuples = 1000;
constexpr Id CachedBytes = CachedTuples * sizeof(int);

Array WithEntry(Word seed, CacheEntry::Lifetime lasts = CacheEntry::BetweenRuns)
{
  Array array = ToHostArray(RandomInts(CachedTuples, 1 << 30, seed));
  array.Entry = std::make_shared<CacheEntry>(lasts);
  return array;
}

/// Uploads, checks the values, and returns the bytes that went up.
Id BytesSentFor(Context& context, const Array& host, Span span = { 0, CachedTuples })
{
  const Id before = GetCounters().BytesUploaded;
  const Array copy = Upload(context, host, span);
  EXPECT_TRUE(Same(ValuesIn<int>(Download(context, copy)), ValuesIn<int>(host.Slice(span))));
  return GetCounters().BytesUploaded - before;
}

void ExpectDeviceHolds(Id cacheBytes, Id bytesInUse)
{
  EXPECT_EQ(GetCounters().DeviceCacheBytes, cacheBytes);
  EXPECT_EQ(GetCounters().DeviceBytesInUse, bytesInUse);
}

TEST_ON(RunsOn::SeparateMemory, Cache, AWholeUploadServesLaterOnesInAnyContext)
{
  const Array host = WithEntry(1);
  EXPECT_EQ(BytesSentFor(context, host, { 10, 20 }), 40);
  EXPECT_FALSE(FindCopy(context, host));
  EXPECT_EQ(BytesSentFor(context, host), CachedBytes);
  EXPECT_EQ(BytesSentFor(context, host), 0);
  EXPECT_EQ(BytesSentFor(context, host, { 10, 20 }), 0);
  Context other(context.GetBackend());
  EXPECT_EQ(BytesSentFor(other, host), 0);
  ExpectDeviceHolds(CachedBytes, CachedBytes);
}

TEST_ON(RunsOn::SeparateMemory, Cache, KeepsNothingWithoutAnEntry)
{
  const Array host = ToHostArray(Indices(CachedTuples));
  EXPECT_EQ(BytesSentFor(context, host), CachedBytes);
  EXPECT_EQ(BytesSentFor(context, host), CachedBytes);
  ExpectDeviceHolds(0, 0);
}

TEST_ON(RunsOn::SeparateMemory, Cache, AHostContextNeitherFindsNorStores)
{
  const Array host = WithEntry(1);
  Context inPlace(Location::Host);
  StoreCopy(inPlace, host, Upload(inPlace, host));
  ExpectDeviceHolds(0, 0);
  Upload(context, host);
  EXPECT_FALSE(FindCopy(inPlace, host));
  EXPECT_EQ(Upload(inPlace, host).First, host.First);
}

TEST_ON(RunsOn::SeparateMemory, Cache, FindsTheCopyStoredLastWithoutReadingTheHost)
{
  Array host = Array::Of<int>(nullptr, CachedTuples);
  host.Entry = std::make_shared<CacheEntry>(CacheEntry::BetweenRuns);
  for (const Word seed : { 1, 2 })
  {
    const std::vector<int> values = RandomInts(CachedTuples, 1000, seed);
    StoreCopy(context, host, Upload(context, ToHostArray(values)));
    EXPECT_TRUE(Same(ValuesIn<int>(Download(context, FindCopy(context, host))), values));
    ExpectDeviceHolds(CachedBytes, CachedBytes);
  }
}

TEST_ON(RunsOn::SeparateMemory, Cache, MissesAnArrayThatHasGrownAndAPartOfOne)
{
  const Array grown = WithEntry(1);
  Array shorter = grown;
  shorter.Tuples = 600;
  Upload(context, shorter);
  EXPECT_EQ(BytesSentFor(context, grown), CachedBytes);
  ExpectDeviceHolds(CachedBytes, CachedBytes);
  EXPECT_FALSE(FindCopy(context, grown.Slice({ 0, CachedTuples })));
  EXPECT_FALSE(FindCopy(context, grown.Component(0)));
}

TEST_ON(RunsOn::SeparateMemory, Cache, ADownloadCanLeaveItsSource)
{
  const auto source = [&] { return Upload(context, ToHostArray(Indices(CachedTuples))); };
  const Array uncached = Download(context, source());
  const Array cached = Download(context, source(), true);
  EXPECT_EQ(BytesSentFor(context, uncached), CachedBytes);
  EXPECT_EQ(BytesSentFor(context, cached), 0);
}

TEST_ON(RunsOn::SeparateMemory, Cache, ListsAreKeptWithTheirOffsets)
{
  const Lists lists{ { 0, 1, 2 }, {}, { 9, 3 } };
  IdLists host = ToIdLists(lists, 10);
  host.Ids.Entry = std::make_shared<CacheEntry>(CacheEntry::BetweenRuns);
  EXPECT_FALSE(IsCached(context, host));
  Upload(context, host, { 0, 3 });
  EXPECT_TRUE(IsCached(context, host));
  const Id before = GetCounters().BytesUploaded;
  EXPECT_EQ(ListsIn(Download(context, Upload(context, host, { 0, 3 }))), lists);
  EXPECT_EQ(GetCounters().BytesUploaded, before);

  // The ids were checked against the old limit alone.
  host.Limit = 9;
  EXPECT_THROW(Upload(context, host, { 0, 3 }), InvalidInput);
}

TEST_ON(RunsOn::SeparateMemory, Cache, TheBytesGoWithTheEntryOrWithTheLastReader)
{
  Array host = WithEntry(1);
  Upload(context, host);
  host.Entry.reset();
  ExpectDeviceHolds(0, 0);

  host = WithEntry(2);
  Upload(context, host);
  Array found = FindCopy(context, host);
  host.Entry.reset();
  ExpectDeviceHolds(0, CachedBytes);
  EXPECT_TRUE(Same(ValuesIn<int>(Download(context, found)), ValuesIn<int>(host)));
  found = {};
  ExpectDeviceHolds(0, 0);
}

TEST_ON(RunsOn::SeparateMemory, Cache, OverTheBudgetTheLeastRecentlyUsedGoes)
{
  SetDeviceCacheBudget(2 * CachedBytes);
  const Array first = WithEntry(1);
  const Array second = WithEntry(2);
  const Array third = WithEntry(3);
  for (const Array& host : { first, second, first, third })
  {
    Upload(context, host);
  }
  ExpectDeviceHolds(2 * CachedBytes, 2 * CachedBytes);
  EXPECT_FALSE(FindCopy(context, second));
  EXPECT_TRUE(FindCopy(context, third));
  EXPECT_TRUE(FindCopy(context, first));

  SetDeviceCacheBudget(2 * CachedBytes - 1);
  ExpectDeviceHolds(CachedBytes, CachedBytes);
  EXPECT_TRUE(FindCopy(context, first));
  ClearDeviceCache();
  ExpectDeviceHolds(0, 0);
  EXPECT_EQ(BytesSentFor(context, first), CachedBytes);
}

TEST_ON(RunsOn::SeparateMemory, Cache, ACopyLargerThanTheBudgetEvictsNothing)
{
  SetDeviceCacheBudget(CachedBytes - 1);
  Array small = WithEntry(1);
  small.Tuples = 10;
  Upload(context, small);
  const Array large = WithEntry(2);
  EXPECT_EQ(BytesSentFor(context, large), CachedBytes);
  EXPECT_FALSE(FindCopy(context, large));
  ExpectDeviceHolds(small.Bytes(), small.Bytes());
}

TEST_ON(RunsOn::SeparateMemory, Cache, ACopyForOneRunIsOutsideTheBudget)
{
  SetDeviceCacheBudget(0);
  Array host = WithEntry(1, CacheEntry::OneRun);
  Upload(context, host);
  ClearDeviceCache();
  EXPECT_EQ(BytesSentFor(context, host), 0);
  ExpectDeviceHolds(0, CachedBytes);
  host = {};
  ExpectDeviceHolds(0, 0);
}

TEST_ON(RunsOn::SeparateMemory, Cache, AnAllocationAtTheLimitEvictsOnlyIdleCopies)
{
  SetDeviceMemoryLimit(3 * CachedBytes);
  const Array read = WithEntry(1);
  const Array older = WithEntry(2);
  const Array newer = WithEntry(3);
  const Array reading = Upload(context, read);
  Upload(context, older);
  Upload(context, newer);
  EXPECT_EQ(context.Affordable(3 * CachedBytes), 2 * CachedBytes);

  context.Allocate(1);
  EXPECT_FALSE(FindCopy(context, older));
  EXPECT_TRUE(FindCopy(context, newer));
  EXPECT_THROW(context.Allocate(2 * CachedBytes + 1), OutOfMemory);
  EXPECT_EQ(BytesSentFor(context, read), 0);
  ExpectDeviceHolds(CachedBytes, CachedBytes);
}

}
}

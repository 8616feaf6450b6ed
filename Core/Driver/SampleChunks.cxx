#include "SampleChunks.h"

#include "Batch.h"

#include <winnow/Cache.h>
#include <winnow/HostParallel.h>
#include <winnow/Joined.h>
#include <winnow/Transfer.h>

namespace winnow
{
namespace
{

bool IsSmall(const Context& context, const SampleSet& piece)
{
  // A joined upload is not kept, which pays only for the smallest of pieces that would be.
  const auto& entry = (piece.Values ? piece.Values : piece.Labels).Entry;
  const bool isKept =
    entry && entry->Lasts == CacheEntry::BetweenRuns && !context.SharesHostMemory();
  return piece.Count() <= Id{ 1 } << (isKept ? 15 : 19) && !piece.Sizes && piece.IsOnHost();
}

bool AreAlike(const SampleSet& a, const SampleSet& b)
{
  return HaveOneForm(a.Values, b.Values) && HaveOneForm(a.Weights, b.Weights) &&
    HaveOneForm(a.Labels, b.Labels) && a.Magnitude == b.Magnitude &&
    a.SkippedBits == b.SkippedBits && a.WeighsSummed == b.WeighsSummed &&
    std::equal(a.Summed.begin(), a.Summed.end(), b.Summed.begin(), b.Summed.end(), HaveOneForm);
}

/// The pieces from `first` on that go through as one. Of a few pieces, each goes alone.
Span NextBatch(const Context& context, const SamplePieces& pieces, Id first, Id room, Id scratch)
{
  constexpr Id many = 16;
  const auto count = static_cast<Id>(pieces.size());
  Id end = first;
  for (; count >= many && end < count && IsSmall(context, pieces[end]) &&
    AreAlike(pieces[first], pieces[end]);
    ++end)
  {
    room -= pieces[end].Count() * (pieces[end].CheckedTupleBytes() + scratch + 1);
    if (room < 0)
    {
      break;
    }
  }
  return { first, std::max(end, first + 1) };
}

SampleSet UploadJoined(Context& context, const SamplePieces& pieces, Span batch)
{
  const auto join = [&](const std::function<Array(const SampleSet&)>& arrayOf)
  {
    std::vector<Array> parts(batch.Size());
    std::transform(
      &pieces[batch.Begin], &pieces[batch.Begin] + batch.Size(), parts.begin(), arrayOf);
    const Array like = parts.front();
    return Upload(context, Join(std::move(parts), like.Type, like.Components));
  };
  SampleSet joined = pieces[batch.Begin];
  joined.Values = join(&SampleSet::Values);
  joined.Labels = join(&SampleSet::Labels);
  joined.Weights = join(&SampleSet::Weights);
  for (std::size_t index = 0; index < joined.Summed.size(); ++index)
  {
    joined.Summed[index] = join([index](const SampleSet& piece) { return piece.Summed[index]; });
  }
  if (std::any_of(&pieces[batch.Begin], &pieces[batch.Begin] + batch.Size(),
        [](const SampleSet& piece) { return static_cast<bool>(piece.Ghosts); }))
  {
    joined.Ghosts = join([](const SampleSet& piece)
      { return piece.Ghosts ? piece.Ghosts : Blank(ValueType::UInt8, piece.Count(), 1); });
  }
  return joined;
}

}

void ForEachChunk(Context& context, const SamplePieces& pieces, const ChunkPlan& plan,
  const std::function<void(Context&, const SampleSet&)>& visit)
{
  const auto count = static_cast<Id>(pieces.size());
  const Id room = count > 1 ? context.Affordable(Id{ 256 } << 20) / 2 : 0;
  for (Span batch; batch.End < count;)
  {
    batch = NextBatch(context, pieces, batch.End, room, plan.ScratchBytes);
    const SampleSet& first = pieces[batch.Begin];
    const double done = static_cast<double>(batch.Begin) / static_cast<double>(count);
    const double progress =
      plan.Progress.Lower + (plan.Progress.Upper - plan.Progress.Lower) * done;
    context.Progress(progress);
    if (batch.Size() == 1)
    {
      const Id bytes = first.CheckedTupleBytes() + plan.ScratchBytes;
      for (const Span chunk : PlanChunks(context, first.Count(), bytes))
      {
        context.Progress(progress);
        visit(context, Upload(context, first, chunk));
      }
    }
    else if (context.SharesHostMemory() && plan.SideBySide)
    {
      ForEachToTheEnd(batch.Size(),
        [&](Id index)
        {
          Context host(Location::Host);
          visit(host, pieces[batch.Begin + index]);
        });
    }
    else
    {
      visit(context, UploadJoined(context, pieces, batch));
    }
  }
}

}

// A lattice's candidates are where extents overlap, or flagged; another piece's have an id.
// Each then marks a slot in a table of bits, first by its id alone and then with its position. One
// whose slot nobody else has marked, on any rank, has no copy.
#include "Candidates.h"

#include "Overlaps.h"

#include <winnow/primitives/Compact.h>

#include <algorithm>
#include <atomic>
#include <numeric>

namespace winnow
{
namespace
{

IndexBox BoxOf(const PointsOfPiece& piece)
{
  return IndexBox::Of(piece.Extent.value_or(std::array<Id, 6>{}), piece.Mesh);
}

Word MeshOf(const PointsOfPiece& piece)
{
  return 2 * static_cast<Word>(piece.Mesh) + (piece.Extent ? 1 : 0);
}

Word PlaceInLattice(const IndexBox& box, Id point)
{
  const Id row = point / box.Length(0);
  return Mix(Mix(0, box.Low[2] + row / box.Length(1)), box.Low[1] + row % box.Length(1)) +
    box.Low[0] + point % box.Length(0);
}

Word IdOf(const PointsOfPiece& piece, Id point)
{
  return piece.Extent ? PlaceInLattice(BoxOf(piece), point) : piece.GlobalIds.IdAt(point);
}

Word Fold(Word hash, const std::array<Word, 3>& place)
{
  return std::accumulate(place.begin(), place.end(), hash, Mix);
}

bool IsDuplicate(const PointsOfPiece& piece, Id point)
{
  return (GhostFlagsOf(piece, point) & DuplicatePoint) != 0;
}

}

PointKey::PointKey(const PointsOfPiece& piece, Id point, Identity identity)
{
  const auto key = [](double coordinate) { return std::isnan(coordinate) ? 1 : KeyOf(coordinate); };
  const Position at = piece.PositionOf(point);
  this->Place = { key(at.X), key(at.Y), key(at.Z) };
  const bool isNamed = identity == Identity::Name;
  this->Name = isNamed ? IdOf(piece, point) : TopBits(Fold(0, this->Place), 63);
  this->Mesh = isNamed ? MeshOf(piece) : 0;
}

Word PointKey::Hash() const
{
  return TopBits(Fold(Mix(Mix(0, this->Name), this->Mesh), this->Place), 63);
}

template <typename Test>
void Candidates::KeepIf(const Test& test)
{
  this->ForEachStretch(
    [&](const Stretch& stretch)
    {
      const PointsOfPiece& piece = this->Pieces[stretch.Piece];
      for (Id word = stretch.Words.Begin; word < stretch.Words.End; ++word)
      {
        Word kept = 0;
        this->ForEachPoint({ stretch.Piece, { word, word + 1 } },
          [&](Id point) { kept |= Word{ test(piece, point) } << (point - word * WordBits); });
        this->Flags[stretch.Piece][word] = kept;
      }
    });
}

template <typename NameOf, typename Test>
SlotTable Candidates::Mark(
  const Ranks& ranks, Id room, const NameOf& nameOf, const Test& test) const
{
  SlotTable table;
  ranks.Together([&] { table = SlotTable(room); });
  this->ForEachStretch(
    [&](const Stretch& stretch)
    {
      const PointsOfPiece& piece = this->Pieces[stretch.Piece];
      table.Mark(
        [&](const auto& mark)
        {
          this->ForEachPoint(stretch,
            [&](Id point)
            {
              if (test(piece, point))
              {
                mark(nameOf(piece, point));
              }
            });
        });
    });
  table.AddOverRanks(ranks);
  return table;
}

Candidates::Candidates(const Ranks& ranks, const std::vector<PointsOfPiece>& pieces,
  Identity identity, const std::vector<Array>& among)
  : Pieces(pieces)
{
  ranks.Together([&] { this->Start(identity); });
  if (identity == Identity::Position)
  {
    this->KeepAmong(among);
    this->KeepFlaggedPositions(ranks);
    return;
  }
  this->AddOverlapsOfLattices(ranks);
  this->KeepAmong(among);
  this->KeepIf(
    [](const PointsOfPiece& piece, Id point) { return piece.Extent || HasGlobalId(piece, point); });
  // Every rank has whole tables, so from some number on, it is cheaper to send the points.
  if (constexpr int mostRanks = 32; ranks.Count() <= mostRanks)
  {
    this->KeepRepeatedNames(ranks);
  }
}

void Candidates::Start(Identity identity)
{
  constexpr Id stretchWords = LightGrain / WordBits;
  for (int index = 0; index < static_cast<int>(this->Pieces.size()); ++index)
  {
    const PointsOfPiece& piece = this->Pieces[index];
    const Id words = WordCount(piece.Count);
    std::vector<Word>& flags = this->Flags.emplace_back(words);
    if (identity == Identity::Position || (piece.GlobalIds && !piece.Extent))
    {
      this->Add(index, { 0, piece.Count });
    }
    else if (piece.Extent && HasAnyBits(piece.Ghosts, DuplicatePoint))
    {
      Context host(Location::Host);
      const Array flagged =
        FlagsWhere(host, piece.Count, [&](Id point) { return IsDuplicate(piece, point); });
      std::copy_n(flagged.Data<Word>(), words, flags.begin());
    }
    for (Id first = 0; first < words; first += stretchWords)
    {
      this->Stretches.push_back({ index, { first, std::min(words, first + stretchWords) } });
    }
  }
}

void Candidates::KeepAmong(const std::vector<Array>& among)
{
  for (std::size_t piece = 0; piece < among.size(); ++piece)
  {
    std::vector<Word>& flags = this->Flags[piece];
    std::transform(
      flags.begin(), flags.end(), among[piece].Data<Word>(), flags.begin(), std::bit_and<>());
  }
}

void Candidates::KeepRepeatedNames(const Ranks& ranks)
{
  const Id withFlags = ranks.Total(std::count_if(this->Pieces.begin(), this->Pieces.end(),
    [](const PointsOfPiece& piece) { return static_cast<bool>(piece.Ghosts); }));
  const SlotTable flagged =
    withFlags > 0 ? this->Mark(ranks, ranks.Total(this->Count()), IdOf, IsDuplicate) : SlotTable();
  const auto keepRepeated = [&](const auto& nameOf)
  {
    const SlotTable all = this->Mark(
      ranks, ranks.Total(this->Count()), nameOf, [](const PointsOfPiece&, Id) { return true; });
    this->KeepIf([&](const PointsOfPiece& piece, Id point)
      { return all.MayRepeat(nameOf(piece, point)) || flagged.MayOccur(IdOf(piece, point)); });
  };
  keepRepeated(IdOf);
  keepRepeated([](const PointsOfPiece& piece, Id point)
    { return PointKey(piece, point, Identity::Name).Hash(); });
}

void Candidates::KeepFlaggedPositions(const Ranks& ranks)
{
  std::atomic<Id> duplicates{ 0 };
  this->ForEachStretch(
    [&](const Stretch& stretch)
    {
      Id count = 0;
      this->ForEachPoint(
        stretch, [&](Id point) { count += IsDuplicate(this->Pieces[stretch.Piece], point); });
      duplicates += count;
    });
  const auto place = [](const PointsOfPiece& piece, Id point)
  { return PointKey(piece, point, Identity::Position).Name; };
  // Far more points are looked up than marked, so the table must be sparse.
  constexpr Id sparseness = 8;
  const SlotTable flagged =
    this->Mark(ranks, sparseness * ranks.Total(duplicates), place, IsDuplicate);
  this->KeepIf(
    [&](const PointsOfPiece& piece, Id point) { return flagged.MayOccur(place(piece, point)); });
}

void Candidates::Add(int piece, Span points)
{
  for (Id first = points.Begin, count = 0; first < points.End; first += count)
  {
    count = std::min(points.End - first, WordBits - first % WordBits);
    this->Flags[piece][first / WordBits] |= LowBits(count) << first % WordBits;
  }
}

void Candidates::AddOverlapsOfLattices(const Ranks& ranks)
{
  std::vector<int> lattices;
  std::vector<IndexBox> boxes;
  for (int piece = 0; piece < static_cast<int>(this->Pieces.size()); ++piece)
  {
    if (this->Pieces[piece].Extent)
    {
      lattices.push_back(piece);
      boxes.push_back(BoxOf(this->Pieces[piece]));
    }
  }
  const BoxTree tree(ranks.Gather(boxes));
  ForEachSpan(static_cast<Id>(boxes.size()), 1,
    [&](Span one)
    {
      const IndexBox& own = boxes[one.Begin];
      for (const IndexBox& part : tree.OverlapsOf(own))
      {
        part.ForEachRowIn(own, [&](Span row) { this->Add(lattices[one.Begin], row); });
      }
    });
}

Id Candidates::Count() const
{
  std::atomic<Id> count{ 0 };
  this->ForEachStretch(
    [&](const Stretch& stretch)
    {
      const Word* flags = this->Flags[stretch.Piece].data();
      count += std::accumulate(flags + stretch.Words.Begin, flags + stretch.Words.End, Id{ 0 },
        [](Id sum, Word word) { return word == 0 ? sum : sum + PopCount(word); });
    });
  return count;
}

void Candidates::ForEachStretch(const std::function<void(const Stretch&)>& work) const
{
  ForEachSpan(static_cast<Id>(this->Stretches.size()), 1,
    [&](Span one) { work(this->Stretches[one.Begin]); });
}

}

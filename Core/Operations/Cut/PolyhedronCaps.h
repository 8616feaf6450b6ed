// The faces that a level gives a polyhedron.
#pragma once

#include "Batch.h"

WINNOW_NAMESPACE_BEGIN

/// They are the contour's triangles. But through corners at the level, one of those could lie in a
/// face, where the cell beyond may have it too. So such a loop is a fan about a hub.
class PolyhedronCaps
{
public:
  /// A level that is not there has none.
  WINNOW_HD PolyhedronCaps(const CutBatch& batch, Id id, const LevelNamer& level)
    : Level(level)
    , All(level.Level.Exists() ? level.Level.LoopsOf(id) : Loops{})
    , IsPlane(batch.IsPlane)
  {
  }

  WINNOW_HD void MakeHubs(CellWriter& output)
  {
    this->All.ForEachLoop(
      [&](const Loops& loop)
      {
        if (this->HasHub(loop))
        {
          this->GoRound(loop, [&](Word vertex) { output.AddMember(vertex); });
          this->FirstHub = output.EndMean() - this->Hubs++;
        }
      });
  }

  /// Calls visit(three vertices) for the triangles, which face away from what is above.
  template <typename Visit>
  WINNOW_HD void ForEachTriangle(const Visit& visit) const
  {
    Word hub = this->FirstHub;
    this->All.ForEachLoop(
      [&](const Loops& loop)
      {
        if (!this->HasHub(loop))
        {
          loop.Fan(this->Level, [&](Id /*number*/, Word a, Word b, Word c) { visit(a, b, c); });
          return;
        }
        for (const Chord* chord = loop.Chords; chord < loop.Chords + loop.Count; ++chord)
        {
          visit(this->On(chord->Rising), this->On(chord->Falling), hub);
        }
        ++hub;
      });
  }

  /// As cells. Two that lie on each other are left out, as they are of a polyhedron.
  WINNOW_HD void Add(bool reversed, CellWriter& output) const
  {
    this->ForEachTriangle(
      [&](Word a, Word b, Word c)
      {
        bool hasTwin = false;
        if (!output.IsNew(a) || !output.IsNew(b))
        {
          const Word twin[] = { c, b, a };
          this->ForEachTriangle(
            [&](Word d, Word e, Word f) { hasTwin |= IsTriangle(twin, d, e, f); });
        }
        if (!hasTwin)
        {
          output.AddTriangle(a, b, c, reversed);
        }
      });
  }

  WINNOW_HD Id CountWithArea() const
  {
    Id count = 0;
    this->All.ForEachLoop(
      [&](const Loops& loop) { count += this->GoRound(loop, [](Word /*vertex*/) {}) > 0 ? 1 : 0; });
    return count;
  }

  LevelNamer Level;
  Loops All;
  Word FirstHub = UncountedMeans;
  Id Hubs = 0;

private:
  WINNOW_HD Word On(const Id* edge) const { return this->Level.On(edge[0], edge[1]); }

  /// As a Ring of three or more.
  template <typename Put>
  WINNOW_HD Id GoRound(const Loops& loop, const Put& put) const
  {
    Ring ring(3, put);
    for (Id chord = 0; chord < loop.Count; ++chord)
    {
      ring.Add(this->On(loop.Chords[chord].Rising));
    }
    return ring.Close();
  }

  WINNOW_OUTLINED bool HasHub(const Loops& loop) const
  {
    bool hasCorner = false;
    for (Id chord = 0; chord < loop.Count && !this->IsPlane; ++chord)
    {
      hasCorner |=
        !this->Level.Level.Splits(loop.Chords[chord].Rising[0], loop.Chords[chord].Rising[1]);
    }
    return hasCorner && this->GoRound(loop, [](Word /*vertex*/) {}) > 3;
  }

  bool IsPlane;
};

WINNOW_NAMESPACE_END

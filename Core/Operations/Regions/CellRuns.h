// A run is a row of present cells, with consecutive ids, that are known to be of one region. It is
// one node of the forest, and has one label until that is spread over its cells.
#pragma once

#include "Forest.h"

#include <winnow/operations/Regions.h>
#include <winnow/primitives/Compact.h>

WINNOW_NAMESPACE_BEGIN

struct RunPortal
{
  /// `heads` maps the first cell of each run.
  RunPortal(const Context& context, const GatherMap& heads)
    : Heads(ReaderOf<Word>(context, heads.Flags))
    , Starts(ReaderOf<Id>(context, heads.Starts))
  {
  }

  /// The last run that begins at this cell or before it.
  WINNOW_HD Id Of(Id cell) const
  {
    const Id word = WordOf(cell);
    return this->Starts.Get(word) + PopCount(this->Heads.Get(word) << (~cell & 63)) - 1;
  }

  ReadPortal<Word> Heads;
  ReadPortal<Id> Starts;
};

/// The values that must be equal for cells to join. All NaNs are one value.
struct LabelPortal
{
  LabelPortal(const Context& context, const Array& labels)
    : Values(context, labels)
  {
  }

  /// Equal for equal labels.
  WINNOW_HD Word KeyAt(Id cell) const
  {
    const Word key = this->Values.Key(cell);
    return IsFloatingPoint(this->Values.Type) && std::isnan(BitCast<double>(key)) ? NoLabel : key;
  }
  /// The same among arrays of different types.
  WINNOW_HD Word CommonKeyAt(Id cell) const
  {
    const double value = this->Values.AsDouble(cell);
    const bool isWhole =
      IsFloatingPoint(this->Values.Type) && std::abs(value) < 0x1p63 && value == std::trunc(value);
    return isWhole ? KeyOf(static_cast<Id>(value)) : this->KeyAt(cell);
  }
  /// All are, if there are no labels.
  WINNOW_HD bool AreAlike(Id a, Id b) const
  {
    return !this->Values.Exists() || this->KeyAt(a) == this->KeyAt(b);
  }

  ArrayPortal Values;
};

struct JoinedRuns
{
  GatherMap Heads;
  /// Of their forest.
  Array Parents;
};

/// Finds the runs of a lattice, and joins those that touch. `labels` is optional.
JoinedRuns JoinOnLattice(
  Context& context, const Touching& given, const Array& present, const Array& labels);

WINNOW_NAMESPACE_END

// What the arrays of one name in several data sets agree on, and the type that holds them all.
#pragma once

#include "../Bridge/Roles.h"

#include <winnow/Ranks.h>

#include <optional>

namespace vtkwinnow
{

struct Signature
{
  /// In place of a type: the components differ, or text meets numbers.
  static constexpr int Clash = -1;

  static Signature Of(int type, int components, Roles roles, bool wasFilled);
  void Add(const Signature& other);
  bool IsNumeric() const;
  /// A VTK type that has the filler and each value on all ranks exactly, if there is one.
  /// holdsOwn(type) is asked only where the types alone cannot tell. Collective.
  std::optional<int> ExactType(const winnow::Ranks& ranks, double filler,
    const std::function<bool(winnow::ValueType)>& holdsOwn) const;

  /// The widest.
  int Type = Clash;
  int Components = 0;
  Roles Has = 0;
  int Holders = 0;
  bool HasLongIntegers = false;
  bool HasReals = false;
  bool WasFilled = false;
};

}

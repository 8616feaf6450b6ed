// The shape functions of VTK's curved cells, at the samples of a quadrature rule.
#pragma once

#include "../Bridge/CurvedDegrees.h"

#include <memory>
#include <tuple>
#include <vector>

namespace vtkwinnow
{

struct CurvedKind
{
  auto Tied() const { return std::tie(this->Type, this->Nodes, this->Order, this->IsRational); }
  bool operator<(const CurvedKind& other) const { return this->Tied() < other.Tied(); }

  int Type;
  winnow::Id Nodes;
  /// For a Lagrange or Bezier cell; all 0 if its nodes do not fit.
  Degrees Order;
  bool IsRational;
};

/// As in winnow::CurvedCells::Tables. It is empty if the nodes do not fit the type.
std::shared_ptr<const std::vector<double>> TableOf(const CurvedKind& kind);

}

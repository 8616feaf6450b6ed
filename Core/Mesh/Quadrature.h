// Quadrature on straight shapes. Each rule calls visit(size, node) for some places in the shape, so
// that the sizes add up to the shape's, and a polynomial of that degree, up to 3, to its integral.
// The size of a solid has the sign of its winding.
#pragma once

#include "Vectors.h"

namespace winnow
{

/// Numbers that are interpolated together. Where there is a position, it is the first three.
template <int N>
struct Node
{
  WINNOW_HD Position At() const { return { this->Part[0], this->Part[1], this->Part[2] }; }

  // These take references, since GCC would really copy a wide node.
  WINNOW_HD friend Node operator+(const Node& a, const Node& b)
  {
    Node sum;
    for (int part = 0; part < N; ++part)
    {
      sum.Part[part] = a.Part[part] + b.Part[part];
    }
    return sum;
  }
  WINNOW_HD friend Node operator-(const Node& a, const Node& b)
  {
    Node gap;
    for (int part = 0; part < N; ++part)
    {
      gap.Part[part] = a.Part[part] - b.Part[part];
    }
    return gap;
  }
  WINNOW_HD friend Node operator*(double factor, const Node& a)
  {
    Node product;
    for (int part = 0; part < N; ++part)
    {
      product.Part[part] = a.Part[part] * factor;
    }
    return product;
  }

  double Part[N];
};

template <typename T>
WINNOW_HD inline T Blend(const T& from, const T& to, double share)
{
  return from + share * (to - from);
}

struct GaussPoint
{
  double At;
  double Weight;
};

/// Of the rule on 0..1 that has 2, 3 or 5 points.
WINNOW_HD inline GaussPoint Gauss(int count, int index)
{
  constexpr double ofTwo = 0.78867513459481288;
  constexpr double ofThree = 0.88729833462074169;
  static constexpr GaussPoint rules[] = { { 1 - ofTwo, 0.5 }, { ofTwo, 0.5 },
    { 1 - ofThree, 5.0 / 18 }, { 0.5, 4.0 / 9 }, { ofThree, 5.0 / 18 },
    { 0.046910077030668004, 0.11846344252809454 }, { 0.23076534494715845, 0.23931433524968323 },
    { 0.5, 64.0 / 225 }, { 0.76923465505284155, 0.23931433524968323 },
    { 0.953089922969332, 0.11846344252809454 } };
  return rules[(count == 2 ? 0 : (count == 3 ? 2 : 5)) + index];
}

/// A segment, a triangle or a tetrahedron of this size.
template <typename T, int Corners, typename Visit>
WINNOW_HD inline void OnSimplex(const T (&at)[Corners], double size, int degree, const Visit& visit)
{
  T sum = at[0];
  for (int corner = 1; corner < Corners; ++corner)
  {
    sum = sum + at[corner];
  }
  if (degree <= 1)
  {
    visit(size, 1.0 / Corners * sum);
    return;
  }
  // Hammer and Stroud's rule. The middle takes the rest, so that the size stays exact.
  const double each = size * ((Corners + 2.0) * (Corners + 2) / (4 * Corners * (Corners + 1)));
  double rest = size;
  for (const T& corner : at)
  {
    visit(each, 1.0 / (Corners + 2) * (sum + 2 * corner));
    rest -= each;
  }
  visit(rest, 1.0 / Corners * sum);
}

template <typename T, typename Visit>
WINNOW_HD inline void OnTetrahedron(const T (&at)[4], int degree, const Visit& visit)
{
  const Position apex = at[0].At();
  OnSimplex(
    at, Dot(at[1].At() - apex, Cross(at[2].At() - apex, at[3].At() - apex)) / 6, degree, visit);
}

/// Calls visit(area as a vector, node). The corners go round.
template <typename T, typename Visit>
WINNOW_HD inline void OnBilinear(const T (&at)[4], int count, const Visit& visit)
{
  for (int row = 0; row < count; ++row)
  {
    const GaussPoint s = Gauss(count, row);
    const T left = Blend(at[0], at[3], s.At);
    const T alongR = Blend(at[1] - at[0], at[2] - at[3], s.At);
    for (int column = 0; column < count; ++column)
    {
      const GaussPoint r = Gauss(count, column);
      const Position alongS = Blend((at[3] - at[0]).At(), (at[2] - at[1]).At(), r.At);
      visit(r.Weight * s.Weight * Cross(alongR.At(), alongS), left + r.At * alongR);
    }
  }
}

/// Where a concave one folds over, it counts against the rest.
template <typename T, typename Visit>
WINNOW_HD inline void OnQuadrilateral(const T (&at)[4], int degree, const Visit& visit)
{
  const Position whole = Cross((at[2] - at[0]).At(), (at[3] - at[1]).At());
  // The area of a warped one is no polynomial.
  const double warp = Dot(whole, (at[0] - at[1] + at[2] - at[3]).At());
  const double square = Dot(whole, whole);
  const bool isWarped = warp * warp > 1e-3 * square * std::sqrt(square);
  OnBilinear(at, isWarped ? 5 : (degree > 2 ? 3 : 2), [&](const Position& area, const T& node)
    { visit(Dot(area, whole) < 0 ? -Length(area) : Length(area), node); });
}

/// The cone from an apex over a bilinear face.
template <typename T, typename Visit>
WINNOW_HD inline void OnCone(const T& apex, const T (&base)[4], int degree, const Visit& visit)
{
  OnBilinear(base, degree > 2 ? 3 : 2,
    [&](const Position& area, const T& node)
    {
      const T ray = node - apex;
      const double size = Dot(area, ray.At()) / 3;
      if (degree <= 1)
      {
        visit(size, apex + 0.75 * ray);
        return;
      }
      // Gauss and Jacobi's two points, for a section that grows with the square of the distance.
      constexpr double inner = 0.45584815598877471;
      constexpr double outer = 0.87748517734455862;
      const double most = (0.75 - inner) / (outer - inner) * size;
      visit(most, apex + outer * ray);
      visit(size - most, apex + inner * ray);
    });
}

/// Calls visit(weight, node, its three derivatives) on the unit cube, with a voxel's corners.
template <typename T, typename Visit>
WINNOW_HD inline void OnTrilinear(const T (&at)[8], int degree, const Visit& visit)
{
  const int count = degree > 2 ? 3 : 2;
  const T up[] = { at[4] - at[0], at[5] - at[1], at[6] - at[2], at[7] - at[3] };
  for (int layer = 0; layer < count; ++layer)
  {
    const GaussPoint t = Gauss(count, layer);
    const T first = at[0] + t.At * up[0];
    const T front = at[1] - at[0] + t.At * (up[1] - up[0]);
    const T left = at[2] - at[0] + t.At * (up[2] - up[0]);
    const T twist = at[3] - at[1] + t.At * (up[3] - up[1]) - left;
    for (int row = 0; row < count; ++row)
    {
      const GaussPoint s = Gauss(count, row);
      const T start = first + s.At * left;
      const T alongR = front + s.At * twist;
      const T upLeft = Blend(up[0], up[2], s.At);
      const T upRight = Blend(up[1], up[3], s.At);
      for (int column = 0; column < count; ++column)
      {
        const GaussPoint r = Gauss(count, column);
        visit(r.Weight * s.Weight * t.Weight, start + r.At * alongR, alongR, left + r.At * twist,
          Blend(upLeft, upRight, r.At));
      }
    }
  }
}

}

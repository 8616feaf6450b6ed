// Positions as vectors.
#pragma once

#include <winnow/Types.h>

namespace winnow
{

WINNOW_HD inline Position operator+(const Position& a, const Position& b)
{
  return { a.X + b.X, a.Y + b.Y, a.Z + b.Z };
}

WINNOW_HD inline Position operator-(const Position& a, const Position& b)
{
  return { a.X - b.X, a.Y - b.Y, a.Z - b.Z };
}

WINNOW_HD inline Position operator*(double factor, const Position& a)
{
  return { factor * a.X, factor * a.Y, factor * a.Z };
}

WINNOW_HD inline Position Cross(const Position& a, const Position& b)
{
  return { a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X };
}

WINNOW_HD inline double Dot(const Position& a, const Position& b)
{
  return a.X * b.X + a.Y * b.Y + a.Z * b.Z;
}

WINNOW_HD inline double Length(const Position& a)
{
  return std::sqrt(Dot(a, a));
}

}

// Filling an output table.
#pragma once

#include "Arrays.h"

#include <winnow/HostParallel.h>

#include <string>

class vtkTable;

namespace vtkwinnow
{

/// Throws InvalidInput if the table has a column of that name already.
void AppendColumn(vtkTable* table, vtkDataArray* column);

/// The column holds valueAt(row, component), and has its type.
template <typename ValueAt>
void AddColumn(
  vtkTable* table, const std::string& name, winnow::Id rows, int components, const ValueAt& valueAt)
{
  winnow::HostBuffer<decltype(valueAt(0, 0))> values(rows * components);
  winnow::ForEachIndex(values.size(), [&](winnow::Id index)
    { values[index] = valueAt(index / components, static_cast<int>(index % components)); });
  AppendColumn(table, Adopt(std::move(values), name.c_str(), components));
}

template <typename ValueAt>
void AddColumn(vtkTable* table, const std::string& name, winnow::Id rows, const ValueAt& valueAt)
{
  AddColumn(table, name, rows, 1, [&](winnow::Id row, int /*component*/) { return valueAt(row); });
}

/// A field array of one value.
void AddCount(vtkTable* table, const char* name, winnow::Id count);

}

// Filling a table, one column at a time.
#pragma once

#include "../Bridge/Arrays.h"
#include "../Bridge/Protected.h"

#include <winnow/HostParallel.h>

#include <vtkDataSetAttributes.h>
#include <vtkTable.h>

#include <set>

namespace vtkwinnow
{

/// Throws InvalidInput if two columns would have one name.
class Columns
{
public:
  Columns(vtkTable* table, winnow::Id rows)
    : Table(table)
    , Rows(rows)
  {
  }

  /// The column holds valueAt(index of the value), and has its type.
  template <typename ValueAt>
  void Add(const std::string& name, const ValueAt& valueAt, int components = 1)
  {
    using T = decltype(valueAt(0));
    const winnow::Array column =
      winnow::Array::Allocate(winnow::ValueTypeOf<T>(), this->Rows, components);
    winnow::ForEachIndex(
      this->Rows * components, [&](winnow::Id index) { column.Data<T>()[index] = valueAt(index); });
    this->AddArray(name, Adopt(column));
  }

  void AddArray(const std::string& name, vtkAbstractArray* column)
  {
    if (!this->Names.insert(name).second)
    {
      throw winnow::InvalidInput("two columns would have the name '" + name + "'");
    }
    column->SetName(name.c_str());
    AppendArray(this->Table->GetRowData(), column);
  }

private:
  vtkTable* Table;
  winnow::Id Rows;
  std::set<std::string> Names;
};

/// As a field array.
inline void AddCount(vtkTable* table, const char* name, winnow::Id count)
{
  const auto value = winnow::Array::Allocate(winnow::ValueType::Int64, 1);
  *value.Data<winnow::Id>() = count;
  table->GetFieldData()->AddArray(Adopt(value, name));
}

}

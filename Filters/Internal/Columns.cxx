#include "Columns.h"

#include <winnow/Errors.h>

#include <vtkFieldData.h>
#include <vtkTable.h>

namespace vtkwinnow
{

void AppendColumn(vtkTable* table, vtkDataArray* column)
{
  if (table->GetColumnByName(column->GetName()))
  {
    throw winnow::InvalidInput(
      "two columns would have the name '" + std::string(column->GetName()) + "'");
  }
  table->AddColumn(column);
}

void AddCount(vtkTable* table, const char* name, winnow::Id count)
{
  winnow::HostBuffer<winnow::Id> value(1);
  value[0] = count;
  table->GetFieldData()->AddArray(Adopt(std::move(value), name));
}

}

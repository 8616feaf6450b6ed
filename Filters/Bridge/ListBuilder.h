// IdLists that are made one list at a time, on the host.
#pragma once

#include <winnow/IdLists.h>

#include <vtkIdList.h>

namespace vtkwinnow
{

template <typename T>
winnow::Array CopyOf(const std::vector<T>& values)
{
  auto copy =
    winnow::Array::Allocate(winnow::ValueTypeOf<T>(), static_cast<winnow::Id>(values.size()));
  std::copy(values.begin(), values.end(), copy.template Data<T>());
  return copy;
}

class ListBuilder
{
public:
  winnow::Id Count() const { return static_cast<winnow::Id>(this->Offsets.size()) - 1; }

  template <typename IdAt>
  void Add(winnow::Id size, const IdAt& idAt)
  {
    for (winnow::Id index = 0; index < size; ++index)
    {
      this->Ids.push_back(idAt(index));
    }
    this->Offsets.push_back(static_cast<winnow::Id>(this->Ids.size()));
  }
  void Add(vtkIdList* ids)
  {
    this->Add(ids->GetNumberOfIds(), [ids](winnow::Id index) { return ids->GetId(index); });
  }
  void Add(const winnow::IdLists& lists, winnow::Id list)
  {
    const winnow::Id first = lists.OffsetOf(list);
    this->Add(lists.OffsetOf(list + 1) - first,
      [&](winnow::Id index) { return lists.Ids.IdAt(first + index); });
  }

  winnow::IdLists Finish(winnow::Id limit) const
  {
    return { this->Count(), 0, limit, CopyOf(this->Ids), CopyOf(this->Offsets), true };
  }

private:
  std::vector<winnow::Id> Ids;
  std::vector<winnow::Id> Offsets{ 0 };
};

}

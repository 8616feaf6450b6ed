// Views of one block's arrays, each with the place where its device copy lives.
#pragma once

#include "ArrayChoice.h"
#include "DeviceCopies.h"

#include <winnow/ArrayView.h>

#include <map>
#include <optional>
#include <vector>

class vtkDataSet;

namespace vtkwinnow
{

/// What a run knows about keeping its input on the device.
struct Keeping
{
  bool Wanted = false;
  bool FromWinnow = false;
  /// When the whole input, which may be composite, was last modified.
  vtkMTimeType InputChanged = 0;
};

class BlockReader
{
public:
  BlockReader(vtkDataObject* block, Keeping keeping);

  /// Null for a table.
  vtkDataSet* GetDataSet() const;
  bool KeepsOnDevice() const { return this->Keep.Wanted; }

  /// One component, or all. An array that has to be copied is copied once.
  winnow::ArrayView View(vtkDataArray* array, winnow::Id tuples, int component = WholeArray);
  winnow::ArrayView View(const FoundArray& found, int component = WholeArray)
  {
    return this->View(found.Array, found.Tuples, component);
  }
  /// For host code alone.
  const winnow::ArrayView& HostView(vtkDataArray* array, winnow::Id tuples);
  /// The ghost flags as bytes, whatever type they were saved in.
  std::optional<winnow::ArrayView> ViewGhosts(vtkFieldData* fields, winnow::Id tuples);

  /// For data that is computed from `key` and from other things, the last of them modified at
  /// `changed`.
  std::shared_ptr<winnow::Residence> HomeOf(vtkObject* key, Part part, vtkMTimeType changed = 0);

  /// Notes for the next filter that `output` holds the tuples of `input` that the flags in
  /// `selected` keep, or all of them if that is null.
  void NoteDerived(vtkObject* output, vtkObject* input, winnow::Id tuples = 0,
    std::shared_ptr<winnow::Residence> selected = nullptr);
  /// Notes that the cells filed under `key` are on the device.
  void NoteCells(vtkObject* key, std::shared_ptr<winnow::Residence> home);
  std::vector<Derivation> TakeNotes() { return std::move(this->Notes); }

private:
  std::shared_ptr<Record> RecordOf(vtkObject* object, vtkMTimeType changed = 0) const;

  vtkDataObject* Block;
  Keeping Keep;
  std::map<vtkDataArray*, winnow::ArrayView> HostViews;
  std::map<std::pair<vtkObject*, int>, std::shared_ptr<winnow::Residence>> RunHomes;
  std::vector<Derivation> Notes;
};

}

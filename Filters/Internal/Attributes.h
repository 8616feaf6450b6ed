// Carrying point and cell data to the output, with names, component names and roles.
#pragma once

#include <winnow/Selection.h>

#include <vtkSmartPointer.h>

class vtkAbstractArray;
class vtkDataArray;
class vtkDataSetAttributes;

namespace vtkwinnow
{

struct BlockRun;

/// Which input tuples the output has, and in what order. It refers to what it was made from.
struct Picks
{
  static Picks All(winnow::Id count) { return { count, count }; }
  static Picks Of(const winnow::Selection& kept) { return { kept.Items(), kept.Count(), &kept }; }
  static Picks Listed(const winnow::HostBuffer<winnow::Id>& ids, winnow::Id items)
  {
    return { items, ids.size(), nullptr, &ids };
  }
  /// Each picked tuple becomes the mean of its group, where a mean makes sense.
  Picks Averaging(const winnow::Groups& groups) const
  {
    return { this->Items, this->Count, this->Kept, this->List, &groups };
  }

  bool IsEverything() const { return !this->List && this->Count == this->Items; }
  /// The input id of each output tuple.
  winnow::HostBuffer<winnow::Id> Ids() const;
  /// Not for picks of everything.
  winnow::HostBuffer<char> Gather(const winnow::ArrayView& view) const;

  winnow::Id Items = 0;
  winnow::Id Count = 0;
  const winnow::Selection* Kept = nullptr;
  const winnow::HostBuffer<winnow::Id>* List = nullptr;
  const winnow::Groups* Means = nullptr;
};

/// The array itself if everything is picked; else a new one, which takes `gathered` as its values
/// unless that is empty.
vtkSmartPointer<vtkAbstractArray> CarryArray(BlockRun& block, vtkAbstractArray* array,
  const Picks& picks, winnow::HostBuffer<char> gathered = {});

void CarryArrays(
  BlockRun& block, vtkDataSetAttributes* input, const Picks& picks, vtkDataSetAttributes* output);

/// Adds vtkOriginalPointIds or vtkOriginalCellIds.
void AddOriginalIds(vtkDataSetAttributes* output, const Picks& picks);

}

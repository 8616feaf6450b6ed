#include "Composites.h"

#include <vtkMultiBlockDataSet.h>
#if WINNOW_VTK_AMR_APART
#include <vtkMultiPieceDataSet.h>
#include <vtkUniformGridAMR.h>
#include <vtkUniformGridAMRDataIterator.h>
#endif

namespace vtkwinnow
{

bool IsAmr(vtkDataObject* data)
{
  return data->IsA("vtkUniformGridAMR") || data->IsA("vtkAMRDataObject");
}

void CopyStructure(vtkCompositeDataSet* input, vtkCompositeDataSet* output)
{
#if WINNOW_VTK_AMR_APART
  // AMR is no tree yet, and CopyStructure would lose its levels.
  auto* amr = vtkUniformGridAMR::SafeDownCast(input);
  if (auto* levels = vtkMultiBlockDataSet::SafeDownCast(output); amr && levels)
  {
    for (unsigned level = 0; level < amr->GetNumberOfLevels(); ++level)
    {
      vtkNew<vtkMultiPieceDataSet> pieces;
      pieces->SetNumberOfPieces(amr->GetNumberOfDataSets(level));
      levels->SetBlock(level, pieces);
    }
    return;
  }
#endif
  output->CopyStructure(input);
}

void SetBlock(vtkCompositeDataSet* output, vtkCompositeDataIterator* at, vtkDataObject* block)
{
#if WINNOW_VTK_AMR_APART
  auto* inAmr = vtkUniformGridAMRDataIterator::SafeDownCast(at);
  if (auto* levels = vtkMultiBlockDataSet::SafeDownCast(output); inAmr && levels)
  {
    vtkMultiPieceDataSet::SafeDownCast(levels->GetBlock(inAmr->GetCurrentLevel()))
      ->SetPiece(inAmr->GetCurrentIndex(), block);
    return;
  }
#endif
  output->SetDataSet(at, block);
}

}

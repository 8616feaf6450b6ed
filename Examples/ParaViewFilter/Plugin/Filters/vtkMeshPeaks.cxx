#include "vtkMeshPeaks.h"

#include "SelectPeaks.h"

#include <vtkwinnow/Pipeline/MapBlocks.h>
#include <vtkwinnow/Read/Geometry.h>
#include <vtkwinnow/Write/BlockWriter.h>
#include <vtkwinnow/Write/Outputs.h>
#include <winnow/Transfer.h>

#include <vtkDataSet.h>
#include <vtkObjectFactory.h>

using namespace vtkwinnow;
using winnow::Backend;

namespace
{

void ExtractPeaks(Block& block, const FoundArray& found)
{
  winnow::Context& context = block.Context;
  const winnow::CellSet cells = Upload(context, ReadCells(block).Bare());
  const winnow::Array values = Upload(context, block.Read(found.Array, found.Tuples, 0));

  auto select = SelectPeaks<Backend::CPU>;
#if HAS_CUDA
  select = context.GetBackend() == Backend::CUDA ? SelectPeaks<Backend::CUDA> : select;
#endif
  const winnow::GatherMap peaks =
    Download(context, select(context, cells, values), block.CachesOutput());

  BlockWriter output(block);
  output.SetPoints(peaks, vtkAlgorithm::DEFAULT_PRECISION);
  output.SetVertices();
  output.CarryArrays(vtkDataObject::POINT, peaks);
}

}

vtkStandardNewMacro(vtkMeshPeaks);

vtkSmartPointer<vtkDataObject> vtkMeshPeaks::NewOutput(vtkDataObject* input)
{
  return NewOutputLike(input, VTK_POLY_DATA);
}

void vtkMeshPeaks::Execute(Run& run, vtkDataObject* /*input*/, vtkDataObject* output)
{
  ArrayChoice heights = ArrayChoice::Of(*this, 0);
  heights.Association = vtkDataObject::FIELD_ASSOCIATION_POINTS;
  RequireArrays(run, { heights });

  MapBlocks(
    run, output, [](vtkDataSet* leaf)
    { return Workload{ winnow::Job::ThresholdListed, leaf->GetNumberOfCells() }; },
    [&](Block& block)
    {
      if (const FoundArray found = heights.Find(block.Input))
      {
        ExtractPeaks(block, found);
      }
    });
}

// Thresholds VTK's wavelet, merges close points, and prints a histogram of what is left.
#include <vtkWinnowHistogram.h>
#include <vtkWinnowMergePoints.h>
#include <vtkWinnowThreshold.h>

#include <vtkNew.h>
#include <vtkRTAnalyticSource.h>
#include <vtkTable.h>
#include <vtkUnstructuredGrid.h>

#include <cstdlib>
#include <iostream>

int main()
{
  const vtkNew<vtkRTAnalyticSource> wavelet;

  const vtkNew<vtkWinnowThreshold> threshold; // was vtkThreshold
  threshold->SetInputConnection(wavelet->GetOutputPort());
  threshold->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "RTData");
  threshold->SetLowerThreshold(150);
  threshold->SetUpperThreshold(250);

  const vtkNew<vtkWinnowMergePoints> merge; // was vtkStaticCleanUnstructuredGrid
  merge->SetInputConnection(threshold->GetOutputPort());
  merge->ToleranceIsAbsoluteOn();
  merge->SetAbsoluteTolerance(1);

  const vtkNew<vtkWinnowHistogram> histogram; // was vtkExtractHistogram
  histogram->SetInputConnection(merge->GetOutputPort());
  histogram->SetBinCount(5);
  histogram->Update();

  std::cout << "threshold: " << threshold->GetOutput()->GetNumberOfCells() << " cells; "
            << threshold->GetExecutionSummary() << "\n"
            << "merge: " << merge->GetOutput()->GetNumberOfPoints() << " points\n";
  vtkTable* table = histogram->GetOutput();
  for (vtkIdType bin = 0; bin < table->GetNumberOfRows(); ++bin)
  {
    std::cout << table->GetValueByName(bin, "bin_extents") << ": "
              << table->GetValueByName(bin, "bin_values") << "\n";
  }
  return table->GetNumberOfRows() > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

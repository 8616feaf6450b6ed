// Draws the crest of a simulated wave after every step. Winnow reads the simulation's own memory.
// Usage: TimeLoop [side [steps]]
#include "Wave.h"

#include <vtkWinnowDeviceArray.h>
#include <vtkWinnowMapper.h>
#include <vtkWinnowRuntime.h>
#include <vtkWinnowThreshold.h>

#include <vtkActor.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

int main(int argc, char** argv)
{
  const int side = std::clamp(argc > 1 ? std::atoi(argv[1]) : 256, 8, 1024);
  const int steps = argc > 2 ? std::atoi(argv[2]) : 1000;

  const vtkNew<vtkWinnowDeviceArray> heights;
  heights->SetName("height");
  const vtkNew<vtkImageData> image;
  image->SetDimensions(side, side, side);
  image->GetPointData()->SetScalars(heights);

  const vtkNew<vtkWinnowThreshold> crest;
  crest->SetInputData(image);
  crest->SetLowerThreshold(0.01);
  crest->SetOutputModeToSurface();
  crest->KeepOnDeviceOn(); // The mapper then takes the surface from the GPU.

  const vtkNew<vtkWinnowMapper> mapper;
  mapper->SetInputConnection(crest->GetOutputPort());
  mapper->SetScalarRange(0.01, 0.03);
  const vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);
  const vtkNew<vtkRenderer> renderer;
  renderer->AddActor(actor);
  renderer->ResetCamera(image->GetBounds());
  const vtkNew<vtkRenderWindow> window;
  window->AddRenderer(renderer);
  window->SetSize(800, 800);

  SimulateWave(side, steps,
    [&](const float* values)
    {
      heights->SetArray(values, VTK_FLOAT, image->GetNumberOfPoints());
      window->Render();
    });

  const vtkIdType faces = mapper->GetInput()->GetNumberOfCells();
  std::cout << faces << " faces; " << crest->GetExecutionSummary() << "\n"
            << "buffers filled by: " << mapper->GetLastPath() << "\n"
            << "host copies of the field: " << heights->GetNumberOfHostCopies() << "\n"
            << "bytes uploaded: " << vtkWinnowRuntime::GetBytesUploaded() << "\n";
  return faces > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// From VTK 9.6 on, any array can say that it is on the GPU.
#include <vtkVersionMacros.h>

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
#include <vtkWinnowThreshold.h>

#include <winnow/Context.h>

#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkUnstructuredGrid.h>

#include <gtest/gtest.h>

namespace
{

/// Its values on the mock GPU differ from those on the host, which shows which were read.
struct TwoSidedArray : vtkFloatArray
{
  TwoSidedArray() { this->InitializeObjectBase(); }
  MemorySpace GetMemorySpace() override { return CudaDeviceMemory; }
  void* GetDeviceVoidPointer(vtkIdType index) override { return this->OnDevice + index; }

  float OnDevice[3] = { 5, 0, 7 };
};

TEST(MemorySpaces, OnlyAStagingCPUReadsTheDevicePointer)
{
  const auto array = vtk::TakeSmartPointer(new TwoSidedArray);
  array->SetName("value");
  array->SetNumberOfValues(3);
  array->Fill(2);
  const vtkNew<vtkImageData> image;
  image->SetDimensions(4, 2, 2);
  image->GetCellData()->SetScalars(array);

  const vtkNew<vtkWinnowThreshold> threshold;
  threshold->SetBackend(vtkWinnowFilter::CPU);
  threshold->SetInputData(image);
  threshold->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "value");
  threshold->SetLowerThreshold(1);
  threshold->Update();
  const bool isStaged = !winnow::Context(winnow::Backend::CPU).SharesHostMemory();
  vtkUnstructuredGrid* kept = threshold->GetOutput();
  ASSERT_EQ(kept->GetNumberOfCells(), isStaged ? 2 : 3);
  EXPECT_EQ(kept->GetCellData()->GetArray("value")->GetTuple1(1), isStaged ? 7 : 2);
}

}
#endif

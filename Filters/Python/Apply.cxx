// One run of a filter for the Python functions, which call it through ctypes. That frees the GIL
// with any VTK.
#include "WinnowFiltersModule.h"

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationDoubleKey.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <atomic>
#include <csignal>
#include <string>
#include <vector>

namespace
{

std::atomic<vtkAlgorithm*> Running;
std::atomic<bool> WasInterrupted;

void Interrupt(int /*signal*/)
{
  WasInterrupted = true;
  Running.load()->AbortExecute = 1;
}

/// What a run leaves for Python. As an observer it lives as long as the filter, and keeps VTK from
/// printing the messages.
class RunRecord : public vtkCommand
{
public:
  static RunRecord* New() { return new RunRecord; }

  void Execute(vtkObject* /*caller*/, unsigned long event, void* text) override
  {
    if (event == vtkCommand::WarningEvent)
    {
      this->Warnings.append(static_cast<const char*>(text)).push_back('\f');
    }
  }

  std::string Warnings;
  vtkSmartPointer<vtkDataObject> Output;
};

/// Makes the two requests that matter. To build a pipeline, walk it and collect it again takes
/// several times as long as a small job.
vtkSmartPointer<vtkDataObject> ApplyWithoutPipeline(
  vtkAlgorithm* filter, vtkDataObject* input, vtkDataObject* output)
{
  using Keys = vtkStreamingDemandDrivenPipeline;
  const vtkNew<vtkInformationVector> firstInput;
  const vtkNew<vtkInformationVector> noInput;
  const vtkNew<vtkInformationVector> outputs;
  firstInput->SetNumberOfInformationObjects(1);
  outputs->SetNumberOfInformationObjects(1);
  std::vector<vtkInformationVector*> inputs(filter->GetNumberOfInputPorts(), noInput.Get());
  inputs.front() = firstInput;

  vtkInformation* inputInfo = firstInput->GetInformationObject(0);
  inputInfo->Set(vtkDataObject::DATA_OBJECT(), input);
  if (input->GetExtentType() == VTK_3D_EXTENT)
  {
    inputInfo->Set(
      Keys::WHOLE_EXTENT(), input->GetInformation()->Get(vtkDataObject::DATA_EXTENT()), 6);
  }
  outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), output);

  const vtkNew<vtkInformation> request;
  for (vtkInformationRequestKey* key : { Keys::REQUEST_DATA_OBJECT(), Keys::REQUEST_DATA() })
  {
    request->Set(key);
    filter->ProcessRequest(request, inputs.data(), outputs);
    request->Remove(key);
  }
  filter->UpdateProgress(1);
  output = vtkDataObject::GetData(outputs.Get());
  output->GetInformation()->CopyEntry(input->GetInformation(), vtkDataObject::DATA_TIME_STEP());
  output->DataHasBeenGenerated();
  return output;
}

vtkSmartPointer<vtkDataObject> ApplyOnce(
  vtkAlgorithm* filter, vtkDataObject* input, vtkDataObject* output)
{
  if (!filter->HasExecutive())
  {
    return ApplyWithoutPipeline(filter, input, output);
  }
  // An option has connected another port.
  filter->SetInputDataObject(input);
  if (output)
  {
    filter->GetExecutive()->SetOutputData(0, output);
  }
  filter->Update();
  return filter->GetOutputDataObject(0);
}

}

/// Gives the output, which is `output` if that is of the right type, and the warnings, each ended
/// by a form feed. The filter keeps both alive.
///
/// Python would see Ctrl-C only after the run. With `takesInterrupt`, which is for the main thread
/// alone, the signal stops the filter, and is then sent again.
extern "C" WINNOWFILTERS_EXPORT vtkDataObject* WinnowApply(vtkAlgorithm* filter,
  vtkDataObject* input, vtkDataObject* output, bool takesInterrupt, const char** warnings)
{
  const vtkNew<RunRecord> record;
  filter->AddObserver(vtkCommand::WarningEvent, record);
  filter->AddObserver(vtkCommand::ErrorEvent, record);
  struct sigaction pythons = {};
  if (takesInterrupt)
  {
    Running = filter;
    WasInterrupted = false;
    struct sigaction own = {};
    own.sa_handler = Interrupt;
    own.sa_flags = SA_RESTART;
    sigaction(SIGINT, &own, &pythons);
  }
  record->Output = ApplyOnce(filter, input, output);
  if (takesInterrupt)
  {
    sigaction(SIGINT, &pythons, nullptr);
    if (WasInterrupted)
    {
      std::raise(SIGINT);
    }
  }
  *warnings = record->Warnings.c_str();
  return record->Output;
}

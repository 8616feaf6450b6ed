#include "vtkWinnowFilter.h"

#include "Bridge/Abort.h"
#include "Bridge/MissingArray.h"
#include "Pipeline/DefaultBackend.h"
#include "Pipeline/Run.h"

#include <winnow/HostParallel.h>

#include <vtkDataSetAttributes.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTimerLog.h>

#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace
{

std::string Summarise(
  int backend, const std::string& device, const std::string& outcome, double seconds)
{
  std::ostringstream text;
  text << (backend == vtkWinnowFilter::CUDA ? "CUDA" : "CPU") << " (" << device << "), " << outcome
       << (outcome.empty() ? "" : ", ") << std::fixed << std::setprecision(1) << 1000 * seconds
       << " ms";
  return text.str();
}

}

vtkWinnowFilter::vtkWinnowFilter()
  : Backend(GetDefaultBackend())
  , Controller(vtkMultiProcessController::GetGlobalController())
{
  this->SetInputArrayToProcess(
    0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS, vtkDataSetAttributes::SCALARS);
}

vtkWinnowFilter::~vtkWinnowFilter() = default;

int vtkWinnowFilter::GetDefaultBackend()
{
  return std::max<int>(vtkwinnow::BackendFromEnvironment(), AUTO);
}

void vtkWinnowFilter::SetController(vtkMultiProcessController* controller)
{
  if (this->Controller != controller)
  {
    this->Controller = controller;
    this->Modified();
  }
}

vtkMultiProcessController* vtkWinnowFilter::GetController()
{
  return this->Controller;
}

vtkAlgorithm* vtkWinnowFilter::GetProducer()
{
  return this->GetNumberOfInputConnections(0) > 0 ? this->GetInputAlgorithm() : nullptr;
}

vtkAlgorithm* vtkWinnowFilter::GetPostFilter()
{
  vtkAlgorithm* producer = this->GetProducer();
  return producer && producer->IsA("vtkPVPostFilter") ? producer : nullptr;
}

vtkWinnowFilter* vtkWinnowFilter::GetWinnowProducer()
{
  vtkAlgorithm* post = this->GetPostFilter();
  return SafeDownCast(post ? post->GetInputAlgorithm() : this->GetProducer());
}

int vtkWinnowFilter::RequestDataObject(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const vtkSmartPointer<vtkDataObject> wanted = this->NewOutput(vtkDataObject::GetData(inputs[0]));
  vtkDataObject* present = vtkDataObject::GetData(outputs);
  if (!present || present->GetDataObjectType() != wanted->GetDataObjectType())
  {
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), wanted);
  }
  return 1;
}

int vtkWinnowFilter::RequestUpdateExtent(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* /*outputs*/)
{
  // A structured source could otherwise give a piece more than its share.
  inputs[0]->GetInformationObject(0)->Set(vtkStreamingDemandDrivenPipeline::EXACT_EXTENT(), 1);
  return 1;
}

int vtkWinnowFilter::RequestData(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const double start = vtkTimerLog::GetUniversalTime();
  vtkInformation* outputInfo = outputs->GetInformationObject(0);
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  // The pipeline has passed it the input's field data, which a table must not have.
  output->Initialize();
  this->LastRun = {};
  this->SetErrorCode(vtkErrorCode::NoError);
  if (vtkwinnow::BackendFromEnvironment() < 0)
  {
    vtkWarningMacro("WINNOW_BACKEND is ignored: it must be auto, cuda or cpu.");
  }

  vtkwinnow::Run run(*this, inputs[0]->GetInformationObject(0), outputInfo);
  const auto fail = [&](const std::string& summary, bool mayPassNextTime)
  {
    run.GetOutput()->Initialize();
    this->LastRun.Summary = summary;
    // The next Update then runs again. Not on one rank of several: the others would not join in.
    if (mayPassNextTime && run.Ranks.Count() == 1)
    {
      outputInfo->Set(vtkDemandDrivenPipeline::DATA_NOT_GENERATED(), 1);
    }
  };
  try
  {
    winnow::WithThreadLimit(
      [&]
      {
        run.FlagRefinedCells(output->IsA("vtkTable") || this->IsA("vtkWinnowConnectivity"));
        this->Execute(run, run.Input, output);
      });
    const vtkwinnow::Usage& usage = run.GetUsage();
    if (!usage.FallbackReason.empty())
    {
      vtkWarningMacro("Ran on the CPU instead of the GPU: " << usage.FallbackReason);
    }
    const double seconds = vtkTimerLog::GetUniversalTime() - start;
    const auto backend = static_cast<int>(usage.Backend);
    this->LastRun = { backend, usage.Device, seconds, usage.Times.Upload, usage.Times.Download,
      Summarise(backend, usage.Device, run.Outcome, seconds), "" };
  }
  catch (const winnow::Aborted&)
  {
    fail("Aborted", false);
    // Also where another rank gave up, or that one would run again alone.
    vtkwinnow::MarkAborted(*this);
  }
  catch (const std::exception& error)
  {
    const bool noMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::string cause = noMemory ? "out of host memory" : error.what();
    fail("Failed: " + cause, noMemory || dynamic_cast<const winnow::OutOfMemory*>(&error));
    if (dynamic_cast<const vtkwinnow::MissingArray*>(&error))
    {
      cause += ". " + vtkwinnow::ListArrays(input);
    }
    this->LastRun.Error = cause;
    this->SetErrorCode(vtkErrorCode::UserError);
    vtkErrorMacro(<< cause);
  }
  // Returning 0 would make the pipeline add an error of its own, which names no cause.
  return 1;
}

void vtkWinnowFilter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Backend: " << this->Backend << "\n"
     << indent << "KeepOnDevice: " << this->KeepOnDevice << "\n"
     << indent << "Controller: " << this->Controller.Get() << "\n"
     << indent << "Last run: " << this->LastRun.Summary << "\n";
}

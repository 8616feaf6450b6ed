// The executive of an overridden filter: it runs Winnow's filter in place of the stock one.
//
// The stock filter and its proxy stay, so names, defaults, panels and saved states are those of the
// ParaView at hand, and whatever Winnow does not take can go to the stock filter.

#include "../Wrapping.h"
#include "Bridge/Abort.h"
#include "CopyOptions.h"
#include "StandIns.h"

#include <vtkWinnowFilter.h>

#include <vtkCallbackCommand.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkPVCompositeDataPipeline.h>

#include <cstring>

// NOLINTNEXTLINE(readability-identifier-naming): ParaView's build generates it.
extern "C" void WinnowFiltersCS_Initialize(vtkClientServerInterpreter* interpreter);

namespace
{

/// This rank's objection or that another has one, since the ranks may have to work together.
std::string Agree(const std::string& objection)
{
  vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
  const int own = objection.empty() ? 0 : 1;
  int any = own;
  if (ranks && ranks->GetNumberOfProcesses() > 1)
  {
    ranks->AllReduce(&own, &any, 1, vtkCommunicator::MAX_OP);
  }
  return any > own ? "Winnow does not take the data of another rank" : objection;
}

class vtkWinnowOverrideExecutive : public vtkPVCompositeDataPipeline
{
public:
  static vtkWinnowOverrideExecutive* New();
  vtkTypeMacro(vtkWinnowOverrideExecutive, vtkPVCompositeDataPipeline);

  static bool Answer(
    vtkWinnowOverrideExecutive& self, const char* method, vtkClientServerStream& result)
  {
    result.Reset();
    result << vtkClientServerStream::Reply << self.Summary.c_str() << vtkClientServerStream::End;
    return std::strcmp(method, "GetExecutionSummary") == 0;
  }

protected:
  int ExecuteData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override
  {
    const StandIn* standIn = FindStandIn(this->Algorithm);
    const std::string objection =
      standIn ? this->RunWinnow(*standIn, request, inputs, outputs) : "Winnow does not know it";
    if (objection.empty())
    {
      return 1;
    }
    this->Summary = "Stock filter: " + objection;
    return this->Superclass::ExecuteData(request, inputs, outputs);
  }

private:
  /// Returns why the stock filter must run, or nothing.
  std::string RunWinnow(const StandIn& standIn, vtkInformation* request,
    vtkInformationVector** inputs, vtkInformationVector* outputs)
  {
    const vtkSmartPointer<vtkWinnowFilter> winnow = standIn.New();
    if (std::string objection = Agree(this->Prepare(standIn, winnow, inputs, outputs));
      !objection.empty())
    {
      return objection;
    }
    winnow->AddObserver(vtkCommand::ProgressEvent, this, &vtkWinnowOverrideExecutive::Progress);
    // Messages that have an observer are not shown. An error goes into the summary.
    const vtkNew<vtkCallbackCommand> silence;
    winnow->AddObserver(vtkCommand::ErrorEvent, silence);
    winnow->AddObserver(vtkCommand::WarningEvent, silence);

    this->ExecuteDataStart(request, inputs, outputs);
    winnow->ProcessRequest(request, inputs, outputs);
    std::string objection = Agree(winnow->GetLastError());
    if (objection.empty() && standIn.Finish)
    {
      standIn.Finish(vtkDataObject::GetData(outputs));
    }
    this->ExecuteDataEnd(request, inputs, outputs);
    this->Summary = std::string("Winnow: ") + winnow->GetExecutionSummary();
    return objection;
  }

  std::string Prepare(const StandIn& standIn, vtkWinnowFilter* winnow,
    vtkInformationVector** inputs, vtkInformationVector* outputs)
  {
    vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
    if (!input)
    {
      return "there is no input";
    }
    // Only to tell it where the input comes from, which keeps that on the GPU between runs.
    winnow->SetInputConnection(this->Algorithm->GetInputConnection(0, 0));
    winnow->KeepOnDeviceOn();
    std::string objection = CopyOptions(standIn, this->Algorithm, winnow);
    if (objection.empty() && standIn.Prepare)
    {
      objection = standIn.Prepare(winnow, input);
    }

    const vtkNew<vtkInformation> request;
    const vtkNew<vtkInformationVector> own;
    request->Set(REQUEST_DATA_OBJECT());
    own->SetNumberOfInformationObjects(1);
    winnow->ProcessRequest(request, inputs, own);
    vtkDataObject* wanted = vtkDataObject::GetData(outputs);
    if (objection.empty() &&
      vtkDataObject::GetData(own)->GetDataObjectType() != wanted->GetDataObjectType())
    {
      objection =
        std::string("Winnow does not make a ") + wanted->GetClassName() + " of this input";
    }
    return objection;
  }

  void Progress(vtkObject* winnow, unsigned long /*event*/, void* fraction)
  {
    this->Algorithm->UpdateProgress(*static_cast<double*>(fraction));
    static_cast<vtkAlgorithm*>(winnow)->SetAbortExecute(vtkwinnow::IsAborted(*this->Algorithm));
  }

  std::string Summary = "Not run yet";
};

vtkStandardNewMacro(vtkWinnowOverrideExecutive);

[[maybe_unused]] const bool IsWrapped = ForEveryInterpreter(
  [](vtkClientServerInterpreter* interpreter)
  {
    WinnowFiltersCS_Initialize(interpreter);
    Wrap<vtkWinnowOverrideExecutive, vtkWinnowOverrideExecutive::Answer>(
      interpreter, "vtkWinnowOverrideExecutive");
  });

}

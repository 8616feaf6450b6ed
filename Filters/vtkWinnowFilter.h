/**
 * @class vtkWinnowFilter
 * @brief What all of Winnow's filters share: the choice of backend, and the report of a run.
 *
 * A filter that fails reports one error, sets its ErrorCode and leaves an empty output. It never
 * writes to its input. Composite inputs are taken whole, so the filter sees every block.
 */
#ifndef vtkWinnowFilter_h
#define vtkWinnowFilter_h

#include "WinnowFiltersModule.h" // For export macro

#include <vtkDataObjectAlgorithm.h>
#include <vtkSmartPointer.h> // For members

#include <map>    // For members
#include <memory> // For members
#include <string> // For members

class vtkMultiProcessController;
namespace winnow
{
class CacheEntry;
}
namespace vtkwinnow
{
class Run;
}

class WINNOWFILTERS_EXPORT vtkWinnowFilter : public vtkDataObjectAlgorithm
{
public:
  vtkTypeMacro(vtkWinnowFilter, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum BackendType
  {
    AUTO = 0,
    CUDA = 1,
    CPU = 2
  };

  ///@{
  /**
   * Where to run. AUTO takes the GPU if there is one and the input is large enough to gain. CUDA
   * fails if it cannot use the GPU. The default is GetDefaultBackend().
   */
  vtkSetClampMacro(Backend, int, AUTO, CPU);
  vtkGetMacro(Backend, int);
  void SetBackendToAuto() { this->SetBackend(AUTO); }
  void SetBackendToCUDA() { this->SetBackend(CUDA); }
  void SetBackendToCPU() { this->SetBackend(CPU); }
  ///@}

  /**
   * What the variable WINNOW_BACKEND says (auto, cuda or cpu); AUTO if it is not set.
   */
  static int GetDefaultBackend();

  ///@{
  /**
   * Keep inputs and outputs on the GPU between runs. Off by default: with it on, whoever writes to
   * an array in place must call Modified() on the array or on its data set.
   */
  vtkSetMacro(KeepOnDevice, bool);
  vtkGetMacro(KeepOnDevice, bool);
  vtkBooleanMacro(KeepOnDevice, bool);
  ///@}

  ///@{
  /**
   * The ranks that hold the other pieces. The default is the global controller; nullptr makes the
   * filter work on its own piece alone.
   */
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController();
  ///@}

  /**
   * CUDA if any block of the last run used the GPU, else CPU. AUTO before a run, or if it failed.
   */
  int GetExecutedBackend() { return this->LastRun.Backend; }

  /**
   * The GPU's name, or the number of CPU threads.
   */
  const char* GetExecutedDevice() { return this->LastRun.Device.c_str(); }

  ///@{
  /**
   * Seconds that the last run took, and the parts of that spent reading the input and writing the
   * output, summed over blocks. The rest is compute.
   */
  double GetExecutionTime() { return this->LastRun.Seconds; }
  double GetUploadTime() { return this->LastRun.UploadSeconds; }
  double GetDownloadTime() { return this->LastRun.DownloadSeconds; }
  ///@}

  /**
   * The backend, the device, what the last run did and its time, as one line of text.
   */
  const char* GetExecutionSummary() { return this->LastRun.Summary.c_str(); }

  /**
   * Why the last run failed; empty if it did not.
   */
  const char* GetLastError() { return this->LastRun.Error.c_str(); }

protected:
  vtkWinnowFilter();
  ~vtkWinnowFilter() override;

  /**
   * An empty output of the type that this input gives.
   */
  virtual vtkSmartPointer<vtkDataObject> NewOutput(vtkDataObject* input) = 0;

  /**
   * Fills the output, or throws.
   */
  virtual void Execute(vtkwinnow::Run& run, vtkDataObject* input, vtkDataObject* output) = 0;

  /**
   * Whether the output's global ids tell which points the ranks share.
   */
  virtual bool JoinsRanks() { return false; }

  ///@{
  /**
   * What gives the input; that again if it is the filter that ParaView puts between any two; and
   * the Winnow filter that the input comes from, if any.
   */
  virtual vtkAlgorithm* GetProducer();
  vtkAlgorithm* GetPostFilter();
  vtkWinnowFilter* GetWinnowProducer();
  ///@}

  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

private:
  friend class vtkwinnow::Run;
  vtkWinnowFilter(const vtkWinnowFilter&) = delete;
  void operator=(const vtkWinnowFilter&) = delete;

  struct Report
  {
    int Backend = AUTO;
    std::string Device;
    double Seconds = 0;
    double UploadSeconds = 0;
    double DownloadSeconds = 0;
    std::string Summary = "Not run yet";
    std::string Error;
  };

  int Backend;
  bool KeepOnDevice = false;
  vtkSmartPointer<vtkMultiProcessController> Controller;
  Report LastRun;
  std::map<std::size_t, std::shared_ptr<winnow::CacheEntry>> HandedOn;
};

#endif

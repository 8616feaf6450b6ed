/**
 * @class vtkWinnowRuntime
 * @brief Settings and counters that all of Winnow's filters in a process share.
 *
 * Every method is static and thread-safe.
 */
#ifndef vtkWinnowRuntime_h
#define vtkWinnowRuntime_h

#include "WinnowFiltersModule.h" // For export macro

#include <vtkObject.h>

#include <string> // For return value

class WINNOWFILTERS_EXPORT vtkWinnowRuntime : public vtkObject
{
public:
  static vtkWinnowRuntime* New();
  vtkTypeMacro(vtkWinnowRuntime, vtkObject);

  ///@{
  /**
   * Whether the CUDA backend can run, and if not, why. Asking starts CUDA.
   */
  static bool IsCUDAAvailable();
  static std::string GetCUDAUnavailableReason();
  ///@}

  /**
   * Whether this process has tried to start CUDA.
   */
  static bool IsCUDAStarted();

  ///@{
  /**
   * Threads for host work. 0 restores the default: WINNOW_NUM_THREADS, or this process's share of
   * the cores among the MPI ranks on its node.
   */
  static void SetNumberOfThreads(int count);
  static int GetNumberOfThreads();
  ///@}

  ///@{
  /**
   * The most device memory to use, in bytes. 0 follows what is free on the card. The default comes
   * from WINNOW_DEVICE_MEMORY_LIMIT.
   */
  static void SetDeviceMemoryLimit(long long bytes);
  static long long GetDeviceMemoryLimit();
  ///@}

  ///@{
  /**
   * The most that KeepOnDevice may keep, in bytes. Below 0, the default: a quarter of the card.
   */
  static void SetDeviceCacheBudget(long long bytes);
  static long long GetDeviceCacheBudget();
  ///@}

  /**
   * Drops all that KeepOnDevice has kept.
   */
  static void ClearDeviceCache();

  /**
   * Clears the device cache, and hands idle host and device memory back to the system.
   */
  static void ReleaseMemory();

  ///@{
  /**
   * Bytes that have crossed the link since the process began.
   */
  static long long GetBytesUploaded();
  static long long GetBytesDownloaded();
  ///@}

  ///@{
  /**
   * Device memory: kept in the cache, in use (the cache included), and the most that was in use.
   */
  static long long GetDeviceCacheBytes();
  static long long GetDeviceBytesInUse();
  static long long GetPeakDeviceBytes();
  static void ResetPeakDeviceBytes();
  ///@}

  /**
   * Idle host memory that is held for the next output.
   */
  static long long GetHostPoolBytes();

protected:
  vtkWinnowRuntime() = default;
  ~vtkWinnowRuntime() override = default;

private:
  vtkWinnowRuntime(const vtkWinnowRuntime&) = delete;
  void operator=(const vtkWinnowRuntime&) = delete;
};

#endif

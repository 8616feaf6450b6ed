/**
 * @class vtkWinnowDeviceArray
 * @brief A read-only array on values that a simulation or another library keeps on the GPU.
 *
 * Winnow's filters read the values where they are. Any other reader gets a host copy, which is made
 * at its first read, and again after Modified(). NewInstance gives an ordinary array.
 */
#ifndef vtkWinnowDeviceArray_h
#define vtkWinnowDeviceArray_h

#include "WinnowFiltersModule.h" // For export macro

#include <vtkDataArray.h>

class WINNOWFILTERS_EXPORT vtkWinnowDeviceArray : public vtkDataArray
{
public:
  static vtkWinnowDeviceArray* New();
  vtkAbstractTypeMacroWithNewInstanceType(
    vtkWinnowDeviceArray, vtkDataArray, vtkDataArray, "vtkWinnowDeviceArray");

  /**
   * Interleaved values of a type such as VTK_FLOAT, on the GPU or the host. They stay the caller's,
   * and must last as long as this array is read. False, with an error, if they cannot be taken.
   */
  bool SetArray(const void* values, int dataType, vtkIdType tuples, int components = 1);

  /**
   * The cudaStream_t on which the values are written. Each read first waits for it or, if none was
   * set, for all work on the GPU.
   */
  void SetStream(void* stream);

  /**
   * How often the values have been copied to the host.
   */
  vtkIdType GetNumberOfHostCopies();

protected:
  vtkWinnowDeviceArray() = default;
  ~vtkWinnowDeviceArray() override = default;

private:
  vtkWinnowDeviceArray(const vtkWinnowDeviceArray&) = delete;
  void operator=(const vtkWinnowDeviceArray&) = delete;
};

#endif

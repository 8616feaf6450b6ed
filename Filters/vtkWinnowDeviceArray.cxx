#include "vtkWinnowDeviceArray.h"

#include "Bridge/DeviceValues.h"

#include <vtkVariant.h>

using vtkwinnow::DeviceValues;

namespace
{

/// It is not in the header, since VTK's versions differ in the methods that an array must have.
class ReadOnlyArray final
  : public vtkWinnowDeviceArray
  , public DeviceValues
{
public:
  void SetValues(const winnow::Array& values, int dataType) override
  {
    this->DeviceValues::SetValues(values, dataType);
    this->NumberOfComponents = values.Components;
    this->MaxId = values.Tuples * values.Components - 1;
#if WINNOW_VTK_RESERVES
    this->Capacity = this->MaxId + 1;
#else
    this->Size = this->MaxId + 1;
#endif
    this->Modified();
  }

  void Modified() override
  {
    this->IsCopied = false;
    this->vtkWinnowDeviceArray::Modified();
  }
  void DataChanged() override { this->IsCopied = false; }
  void Initialize() override { this->SetValues(winnow::Array::Of<float>(nullptr, 0), VTK_FLOAT); }
  int GetDataType() const override { return this->DataType; }
  int GetDataTypeSize() const override { return static_cast<int>(SizeOf(this->Values.Type)); }
  bool HasStandardMemoryLayout() const override { return false; }
  void Squeeze() override {}
  void ClearLookup() override {}
#if WINNOW_VTK_MEMORY_SPACES
  MemorySpace GetMemorySpace() override
  {
    const bool isThere = this->Values.Where == winnow::Location::Gpu && this->Values.IsPacked();
    return isThere ? CudaDeviceMemory : HostMemory;
  }
  void* GetDeviceVoidPointer(vtkIdType index) override
  {
    return this->GetMemorySpace() == HostMemory
      ? nullptr
      : this->GetValues().Data<char>() + index * this->GetDataTypeSize();
  }
#endif

  // Reads go to the host copy.
  double* GetTuple(vtkIdType at) override { return this->Host()->GetTuple(at); }
  void GetTuple(vtkIdType at, double* tuple) override { this->Host()->GetTuple(at, tuple); }
  double GetComponent(vtkIdType at, int in) override { return this->Host()->GetComponent(at, in); }
  void GetTuples(vtkIdList* ids, vtkAbstractArray* to) override
  {
    this->Host()->GetTuples(ids, to);
  }
  void GetTuples(vtkIdType first, vtkIdType last, vtkAbstractArray* to) override
  {
    this->Host()->GetTuples(first, last, to);
  }
  vtkVariant GetVariantValue(vtkIdType at) override { return this->Host()->GetVariantValue(at); }
  vtkIdType LookupValue(vtkVariant value) override { return this->Host()->LookupValue(value); }
  void LookupValue(vtkVariant of, vtkIdList* ids) override { this->Host()->LookupValue(of, ids); }
  void* GetVoidPointer(vtkIdType at) override { return this->Host()->GetVoidPointer(at); }
  // From VTK 9.7 on it is deprecated, and still required.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  vtkArrayIterator* NewIterator() override { return this->Host()->NewIterator(); }
#pragma GCC diagnostic pop

  // Writes are refused.
  using vtkDataArray::DeepCopy, vtkDataArray::InsertNextTuple, vtkDataArray::InsertTuple,
    vtkDataArray::SetTuple, vtkDataArray::SetVoidArray;
  void SetTuple(vtkIdType, const float*) override { this->Refuse(); }
  void SetTuple(vtkIdType, const double*) override { this->Refuse(); }
  void SetComponent(vtkIdType, int, double) override { this->Refuse(); }
  void FillComponent(int, double) override { this->Refuse(); }
  void InsertTuple(vtkIdType, const float*) override { this->Refuse(); }
  void InsertTuple(vtkIdType, const double*) override { this->Refuse(); }
  vtkIdType InsertNextTuple(const float*) override { return this->Refuse(-1); }
  vtkIdType InsertNextTuple(const double*) override { return this->Refuse(-1); }
  void RemoveTuple(vtkIdType) override { this->Refuse(); }
  void SetVariantValue(vtkIdType, vtkVariant) override { this->Refuse(); }
  void InsertVariantValue(vtkIdType, vtkVariant) override { this->Refuse(); }
  void DeepCopy(vtkDataArray*) override { this->Refuse(); }
  void SetNumberOfComponents(int) override { this->Refuse(); }
  void SetNumberOfTuples(vtkIdType) override { this->Refuse(); }
  bool SetNumberOfValues(vtkIdType) override { return this->Refuse() != 0; }
  void SetVoidArray(void*, vtkIdType, int) override { this->Refuse(); }
  void SetArrayFreeFunction(void (*)(void*)) override { this->Refuse(); }
  void* WriteVoidPointer(vtkIdType, vtkIdType) override { return this->Refuse<void*>(); }
#if WINNOW_VTK_RESERVES
  vtkTypeBool ReserveTuples(vtkIdType) override { return this->Refuse(); }
#else
  vtkTypeBool Allocate(vtkIdType, vtkIdType) override { return this->Refuse(); }
  vtkTypeBool Resize(vtkIdType) override { return this->Refuse(); }
#endif

protected:
  vtkObjectBase* NewInstanceInternal() const override { return CreateDataArray(this->DataType); }

  using Ghosts = const unsigned char*;
  bool ComputeScalarRange(double* to, Ghosts ghosts, unsigned char skipped) override
  {
    for (int component = 0; component < this->NumberOfComponents; ++component)
    {
      this->Host()->GetRange(to + 2 * component, component, ghosts, skipped);
    }
    return this->Values.Tuples > 0;
  }
  bool ComputeFiniteScalarRange(double* to, Ghosts ghosts, unsigned char skipped) override
  {
    for (int component = 0; component < this->NumberOfComponents; ++component)
    {
      this->Host()->GetFiniteRange(to + 2 * component, component, ghosts, skipped);
    }
    return this->Values.Tuples > 0;
  }
  bool ComputeVectorRange(double* to, Ghosts ghosts, unsigned char skipped) override
  {
    this->Host()->GetRange(to, -1, ghosts, skipped);
    return this->Values.Tuples > 0;
  }
  bool ComputeFiniteVectorRange(double* to, Ghosts ghosts, unsigned char skipped) override
  {
    this->Host()->GetFiniteRange(to, -1, ghosts, skipped);
    return this->Values.Tuples > 0;
  }
  bool ComputeScalarRange(double* to) override { return this->ComputeScalarRange(to, nullptr, 0); }
  bool ComputeVectorRange(double* to) override { return this->ComputeVectorRange(to, nullptr, 0); }
  bool ComputeFiniteScalarRange(double* to) override
  {
    return this->ComputeFiniteScalarRange(to, nullptr, 0);
  }
  bool ComputeFiniteVectorRange(double* to) override
  {
    return this->ComputeFiniteVectorRange(to, nullptr, 0);
  }

private:
  vtkDataArray* Host()
  {
    if (this->IsCopied)
    {
      return this->Copy;
    }
    if (const std::string failure = this->Refresh(); !failure.empty())
    {
      vtkErrorMacro(<< "The values could not be copied to the host: " << failure << ".");
    }
    return this->Copy;
  }

  template <typename Answer = int>
  Answer Refuse(Answer answer = {})
  {
    vtkErrorMacro(<< "This array is read-only.");
    return answer;
  }
};

}

vtkWinnowDeviceArray* vtkWinnowDeviceArray::New()
{
  auto* array = new ReadOnlyArray;
  array->InitializeObjectBase();
  return array;
}

bool vtkWinnowDeviceArray::SetArray(
  const void* values, int dataType, vtkIdType tuples, int components)
{
  try
  {
    winnow::Array array = winnow::Array::Of<double>(nullptr, tuples, components);
    array.First = values;
    switch (dataType)
    {
      vtkTemplateMacro(array.Type = winnow::ValueTypeOf<VTK_TT>());
      default:
        throw winnow::InvalidInput("the data type must be one of numbers, such as VTK_FLOAT");
    }
    if (tuples < 0 || components < 1 || (tuples > 0 && !values) ||
      reinterpret_cast<std::uintptr_t>(values) % SizeOf(array.Type) != 0)
    {
      throw winnow::InvalidInput("it needs an aligned pointer, 0 or more tuples, and a component");
    }
    array.Where = values ? winnow::LocationOf(values) : winnow::Location::Host;
    DeviceValues::Of(this)->SetValues(array, dataType);
    return true;
  }
  catch (const winnow::Error& error)
  {
    vtkErrorMacro(<< "The values cannot be taken: " << error.what() << ".");
    return false;
  }
}

void vtkWinnowDeviceArray::SetStream(void* stream)
{
  DeviceValues::Of(this)->Stream = static_cast<CUstream_st*>(stream);
}

vtkIdType vtkWinnowDeviceArray::GetNumberOfHostCopies()
{
  return DeviceValues::Of(this)->HostCopies;
}

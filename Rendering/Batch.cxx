#include "Batch.h"

#include "Quick.h"

#include <vtkObjectFactory.h>
#include <vtkOpenGLCellToVTKCellMap.h>
#if WINNOW_VTK_HAS_DELEGATORS
#include <vtkOpenGLBatchedPolyDataMapper.h>
#include <vtkOpenGLCompositePolyDataMapperDelegator.h>
#else
#include <vtkCompositeMapperHelper2.h>
#endif

namespace vtkwinnow
{
namespace
{

#if WINNOW_VTK_HAS_DELEGATORS
using StockBatch = vtkOpenGLBatchedPolyDataMapper;
#else
using StockBatch = vtkCompositeMapperHelper2;
#endif

class QuickBatch final : public Quick<StockBatch>
{
public:
  static QuickBatch* New() { VTK_STANDARD_NEW_BODY(QuickBatch); }

  std::shared_ptr<Report> LastBuild;
  std::shared_ptr<const Origins> Known;

protected:
  std::vector<Slot> GetSlots() override
  {
    std::vector<Slot> slots;
    const auto add = [&slots](vtkPolyData*& data, auto& block)
    {
      slots.push_back({ &data, block.CellCellMap, &block.StartVertex, &block.NextVertex,
        block.StartIndex, block.NextIndex });
    };
#if WINNOW_VTK_HAS_DELEGATORS
    for (auto& [address, block] : this->VTKPolyDataToGLBatchElement)
    {
      add(block->Parent.PolyData, *block);
    }
#else
    for (auto& [address, block] : this->Data)
    {
      add(block->Data, *block);
    }
#endif
    return slots;
  }
  const Origins* GetOrigins() override { return this->Known.get(); }
  void NoteBuild(const Report& report) override
  {
    if (this->LastBuild)
    {
      *this->LastBuild = report;
    }
  }
};

#if WINNOW_VTK_HAS_DELEGATORS
class QuickDelegator final : public vtkOpenGLCompositePolyDataMapperDelegator
{
public:
  explicit QuickDelegator(QuickBatch* batch)
  {
    this->GLDelegate = batch;
    this->Delegate.TakeReference(batch);
    this->InitializeObjectBase();
  }
};
#endif

}

Batch* NewBatch(std::shared_ptr<Report> report, std::shared_ptr<const Origins> origins)
{
  QuickBatch* batch = QuickBatch::New();
  batch->LastBuild = std::move(report);
  batch->Known = std::move(origins);
#if WINNOW_VTK_HAS_DELEGATORS
  return new QuickDelegator(batch);
#else
  return batch;
#endif
}

}

#include "vtkWinnowMapper.h"

#include "Quick.h"

#include <winnow/Fork.h>

#include <vtkObjectFactory.h>
#include <vtkOpenGLCellToVTKCellMap.h>

#include <mutex>

using vtkwinnow::Report;

namespace
{

class QuickMapper final : public vtkwinnow::Quick<vtkWinnowMapper>
{
protected:
  std::vector<vtkwinnow::Slot> GetSlots() override
  {
    return { { &this->CurrentInput, this->CellCellMap } };
  }
  void NoteBuild(const Report& report) override { *this->LastBuild = report; }
};

struct LatestReport
{
  winnow::ForkSafeMutex Mutex;
  Report Value;
};

}

Report Report::Latest(const Report* newer)
{
  LatestReport& latest = winnow::Once([] { return LatestReport(); });
  const std::lock_guard lock(latest.Mutex);
  if (newer)
  {
    latest.Value = *newer;
  }
  return latest.Value;
}

vtkWinnowMapper* vtkWinnowMapper::New()
{
  VTK_STANDARD_NEW_BODY(QuickMapper);
}

vtkWinnowMapper::vtkWinnowMapper()
  : LastBuild(std::make_shared<Report>())
{
}

std::string vtkWinnowMapper::GetLastPath()
{
  return this->LastBuild->Name();
}

std::string vtkWinnowMapper::GetLastReason()
{
  return this->LastBuild->Reason;
}

std::string vtkWinnowMapper::GetLatestPath()
{
  return Report::Latest().Name();
}

std::string vtkWinnowMapper::GetLatestReason()
{
  return Report::Latest().Reason;
}

void vtkWinnowMapper::ComputeBounds()
{
  vtkwinnow::FindCellBounds(this->GetInput(), nullptr);
  this->Superclass::ComputeBounds();
}

void vtkWinnowMapper::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "LastPath: " << this->GetLastPath() << "\n"
     << indent << "LastReason: " << this->GetLastReason() << "\n";
}

#include "vtkWinnowCompositeMapper.h"

#include "Batch.h"
#include "Mesh.h"
#include "Report.h"

#include <vtkObjectFactory.h>

#include <algorithm>

using vtkwinnow::Report;

vtkStandardNewMacro(vtkWinnowCompositeMapper);

vtkWinnowCompositeMapper::vtkWinnowCompositeMapper()
  : Origins(std::make_shared<vtkwinnow::Origins>())
{
}

std::shared_ptr<Report> vtkWinnowCompositeMapper::NewReport()
{
  this->Builds.erase(std::remove_if(this->Builds.begin(), this->Builds.end(),
                       [](const auto& build) { return build.expired(); }),
    this->Builds.end());
  auto report = std::make_shared<Report>();
  this->Builds.push_back(report);
  return report;
}

#if WINNOW_VTK_HAS_DELEGATORS
vtkwinnow::Batch* vtkWinnowCompositeMapper::CreateADelegator()
#else
vtkwinnow::Batch* vtkWinnowCompositeMapper::CreateHelper()
#endif
{
  return vtkwinnow::NewBatch(this->NewReport(), this->Origins);
}

Report vtkWinnowCompositeMapper::SlowestBuild() const
{
  Report slowest;
  for (const std::weak_ptr<Report>& build : this->Builds)
  {
    if (const auto report = build.lock(); report && report->Path > slowest.Path)
    {
      slowest = *report;
    }
  }
  return slowest;
}

std::string vtkWinnowCompositeMapper::GetLastPath()
{
  return this->SlowestBuild().Name();
}

std::string vtkWinnowCompositeMapper::GetLastReason()
{
  return this->SlowestBuild().Reason;
}

void vtkWinnowCompositeMapper::ComputeBounds()
{
  vtkDataObject* input = this->GetInputDataObject(0, 0);
  if (input && input->GetMTime() > this->BoundsMTime)
  {
    vtkwinnow::FindCellBounds(input, this->Origins.get());
  }
  this->Superclass::ComputeBounds();
}

void vtkWinnowCompositeMapper::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "LastPath: " << this->GetLastPath() << "\n"
     << indent << "LastReason: " << this->GetLastReason() << "\n";
}

// Winnow's mappers in the places of those that others make, such as PyVista's.
#include "Batch.h"
#include "vtkWinnowMapper.h"

#include <winnow/Fork.h>

#include <vtkObjectFactory.h>
#include <vtkObjectFactoryCollection.h>
#include <vtkSmartPointer.h>
#include <vtkVersion.h>
#if WINNOW_VTK_HAS_DELEGATORS
#include <vtkCompositePolyDataMapperDelegator.h>
#endif

#include <string_view>
#include <utility>

namespace
{

class MapperFactory : public vtkObjectFactory
{
public:
  /// Never destroyed, as VTK may ask it while the process exits.
  static MapperFactory& Get()
  {
    return *winnow::Once(
      []
      {
        auto* factory = new MapperFactory;
        factory->InitializeObjectBase();
        RegisterFactory(factory);
        return factory;
      });
  }

  const char* GetVTKSourceVersion() VTK_FUTURE_CONST override
  {
    return vtkVersion::GetVTKSourceVersion();
  }
  const char* GetDescription() VTK_FUTURE_CONST override { return "Winnow's mappers"; }

  void Switch(bool isOn)
  {
    if (std::exchange(this->IsOn, isOn) == isOn)
    {
      return;
    }
    for (int own = 0; own < this->GetNumberOfOverrides(); ++own)
    {
      const char* replaced = this->GetClassOverrideName(own);
      this->SetEnableFlag(isOn, replaced, this->GetClassOverrideWithName(own));
      if (isOn)
      {
        this->SilenceOthers(replaced);
      }
    }
    for (; !isOn && !this->Silenced.empty(); this->Silenced.pop_back())
    {
      const auto& [factory, index] = this->Silenced.back();
      factory->SetEnableFlag(
        true, factory->GetClassOverrideName(index), factory->GetClassOverrideWithName(index));
    }
  }

  bool IsOn = false;

private:
  MapperFactory()
  {
    this->RegisterOverride("vtkPolyDataMapper", "vtkWinnowMapper", "Winnow's mapper", false,
      []() -> vtkObject* { return vtkWinnowMapper::New(); });
#if WINNOW_VTK_HAS_DELEGATORS
    this->RegisterOverride("vtkCompositePolyDataMapperDelegator", "vtkWinnowDelegator",
      "Winnow's mapper for blocks", false,
      []() -> vtkObject* { return vtkwinnow::NewBatch(nullptr, nullptr); });
#endif
  }

  /// The first factory wins, and that of VTK's OpenGL classes came first.
  void SilenceOthers(std::string_view replaced)
  {
    vtkObjectFactoryCollection* factories = GetRegisteredFactories();
    vtkCollectionSimpleIterator place = nullptr;
    factories->InitTraversal(place);
    while (vtkObjectFactory* other = factories->GetNextObjectFactory(place))
    {
      for (int index = 0; index < other->GetNumberOfOverrides(); ++index)
      {
        const char* with = other->GetClassOverrideWithName(index);
        if (replaced == other->GetClassOverrideName(index) && other->GetEnableFlag(index) &&
          std::string_view(with).rfind("vtkOpenGL", 0) == 0)
        {
          other->SetEnableFlag(false, other->GetClassOverrideName(index), with);
          this->Silenced.emplace_back(other, index);
        }
      }
    }
  }

  std::vector<std::pair<vtkSmartPointer<vtkObjectFactory>, int>> Silenced;
};

}

void vtkWinnowMapper::SetOverridesVTK(bool overrides)
{
  MapperFactory::Get().Switch(overrides);
}

bool vtkWinnowMapper::GetOverridesVTK()
{
  return MapperFactory::Get().IsOn;
}

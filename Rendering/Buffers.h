// A mapper's OpenGL buffers. They outlive its surfaces and only grow, since allocating them takes
// longer than filling them.
#pragma once

#include "Mesh.h"
#include "Report.h"

#include <winnow/operations/Drawing.h>

#include <vtkOpenGLBufferObject.h>
#include <vtkTextureObject.h>

#include <functional>
#include <map>

class vtkOpenGLIndexBufferObject;
class vtkOpenGLRenderWindow;
class vtkOpenGLVertexBufferObjectGroup;

namespace vtkwinnow
{

/// What one buffer is to hold: a part for each block, with its first byte.
struct Contents
{
  winnow::Id Bytes = 0;
  std::vector<std::pair<winnow::Filling, winnow::Id>> Parts;
  /// Likewise, but written over the parts.
  std::vector<std::pair<winnow::Filling, winnow::Id>> Patches{};
};

class Buffers
{
public:
  /// `onRelease` is called before they go, with their context current.
  explicit Buffers(std::function<void()> onRelease);
  ~Buffers();
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;

  /// Releases those of another window. Throws if this one lacks what they need.
  void Begin(vtkOpenGLRenderWindow* window);
  /// The window also does so before its context goes.
  void Release();

  /// These three make room, and note the contents for Fill.
  vtkOpenGLIndexBufferObject* UseIndices(Contents contents);
  /// Each attribute of the group gets a buffer like its own, for `tuples` points.
  void ReplaceAttributes(vtkOpenGLVertexBufferObjectGroup* group, winnow::Id tuples,
    const std::function<Contents(const std::string&)>& contentsOf);
  void ReplaceTexels(const std::string& name, vtkTextureObject* texture, Contents contents);

  Report Fill(Contexts& contexts, bool isOnDevice);

private:
  struct Buffer
  {
    vtkSmartPointer<vtkOpenGLBufferObject> Object;
    winnow::Id Capacity = 0;
    /// CUDA's handle on it, if the device has filled it.
    winnow::Memory Shared;
    /// The host fills it through this one, which stays mapped.
    unsigned Stage = 0;
    void* Mapped = nullptr;
  };
  class Watch;

  static void DropStorage(Buffer& buffer);
  template <typename Class>
  Class* Use(const std::string& name, vtkOpenGLBufferObject::ObjectType type, Contents contents);
  void FillThroughStages(const std::function<void(const Contents&, char*)>& fill);
  void FillOnGpu(winnow::Context& context);
  void DropAll();

  vtkSmartPointer<Watch> Watcher;
  std::map<std::string, Buffer> ByName;
  std::vector<std::pair<Buffer*, Contents>> Wanted;
  /// Passes once the stages have been read.
  void* Fence = nullptr;
  std::optional<bool> HasStorage;
  std::optional<bool> DrawsOnGpu;
};

}

#include "Buffers.h"

#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#include <winnow/HostParallel.h>
#include <winnow/SharedBuffer.h>

#include <vtkObjectFactory.h>
#include <vtkOpenGLIndexBufferObject.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLVertexBufferObject.h>
#include <vtkOpenGLVertexBufferObjectGroup.h>

#include <string_view>
#include <utility>

using winnow::Id;

namespace vtkwinnow
{
namespace
{

class LikeAttribute : public vtkOpenGLVertexBufferObject
{
public:
  static LikeAttribute* New() { VTK_STANDARD_NEW_BODY(LikeAttribute); }
  vtkTypeMacro(LikeAttribute, vtkOpenGLVertexBufferObject);

  void Follow(vtkOpenGLVertexBufferObject* model, Id tuples)
  {
    this->SetDataType(model->GetDataType());
    this->NumberOfComponents = model->GetNumberOfComponents();
    this->NumberOfTuples = tuples;
    this->Stride = model->GetStride();
    this->CoordShiftAndScaleEnabled = model->GetCoordShiftAndScaleEnabled();
    this->Shift = model->GetShift();
    this->Scale = model->GetScale();
    this->Modified();
  }
};

struct GroupAccess : vtkOpenGLVertexBufferObjectGroup
{
  static auto& AttributesOf(vtkOpenGLVertexBufferObjectGroup* group)
  {
    return group->*&GroupAccess::UsedVBOs;
  }
};

bool Mentions(const GLubyte* text, std::string_view word)
{
  return text &&
    std::string_view(reinterpret_cast<const char*>(text)).find(word) != std::string_view::npos;
}

bool HasBufferStorage()
{
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint index = 0; index < count; ++index)
  {
    if (Mentions(glGetStringi(GL_EXTENSIONS, index), "GL_ARB_buffer_storage"))
    {
      return glBufferStorage != nullptr;
    }
  }
  return false;
}

void RequireGlMemory(bool seemsThere = true)
{
  if (glGetError() == GL_OUT_OF_MEMORY || !seemsThere)
  {
    throw winnow::OutOfMemory("OpenGL has no memory for the buffers");
  }
}

void FillInTurn(winnow::Context& context, const Contents& contents, char* output)
{
  for (const auto* parts : { &contents.Parts, &contents.Patches })
  {
    for (const auto& [filling, first] : *parts)
    {
      FillBuffer(context, filling, output + first);
    }
  }
}

void FillSideBySide(const Contents& contents, char* output)
{
  for (const auto* parts : { &contents.Parts, &contents.Patches })
  {
    winnow::ForEachToTheEnd(static_cast<Id>(parts->size()),
      [&](Id part)
      {
        winnow::Context host(winnow::Location::Host);
        FillBuffer(host, (*parts)[part].first, output + (*parts)[part].second);
      });
  }
}

}

/// A texture with no contents. A window tells its textures before their context goes, but not the
/// parts of a composite mapper, and ParaView 5.11 lacks the header to ask for that.
class Buffers::Watch : public vtkTextureObject
{
public:
  static Watch* New() { VTK_STANDARD_NEW_BODY(Watch); }
  vtkTypeMacro(Watch, vtkTextureObject);

  void ReleaseGraphicsResources(vtkWindow* /*window*/) override { this->Call(); }

  std::function<void()> Call;
};

Buffers::Buffers(std::function<void()> onRelease)
  : Watcher(vtkSmartPointer<Watch>::New())
{
  this->Watcher->Call = [this, onRelease = std::move(onRelease)]
  {
    onRelease();
    this->DropAll();
  };
}

Buffers::~Buffers()
{
  this->Release();
}

void Buffers::Begin(vtkOpenGLRenderWindow* window)
{
  this->Watcher->SetContext(window);
  this->Wanted.clear();
  if (!this->HasStorage)
  {
    this->HasStorage = HasBufferStorage();
  }
  if (!*this->HasStorage)
  {
    throw winnow::DeviceError("OpenGL lacks ARB_buffer_storage");
  }
}

void Buffers::Release()
{
  this->Watcher->SetContext(nullptr);
}

void Buffers::DropStorage(Buffer& buffer)
{
  buffer.Shared = nullptr;
  if (buffer.Stage != 0)
  {
    glDeleteBuffers(1, &buffer.Stage);
  }
  buffer = { buffer.Object, 0, nullptr };
}

void Buffers::DropAll()
{
  this->Wanted.clear();
  for (auto& [name, buffer] : this->ByName)
  {
    DropStorage(buffer);
    buffer.Object->ReleaseGraphicsResources();
  }
  this->ByName.clear();
  if (this->Fence)
  {
    glDeleteSync(static_cast<GLsync>(std::exchange(this->Fence, nullptr)));
  }
  this->HasStorage = this->DrawsOnGpu = std::nullopt;
}

template <typename Class>
Class* Buffers::Use(
  const std::string& name, vtkOpenGLBufferObject::ObjectType type, Contents contents)
{
  Buffer& buffer = this->ByName[name];
  if (!buffer.Object)
  {
    buffer.Object = vtkSmartPointer<Class>::New();
    buffer.Object->GenerateBuffer(type);
  }
  if (contents.Bytes > buffer.Capacity)
  {
    DropStorage(buffer);
    const Id capacity = contents.Bytes + contents.Bytes / 2;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.Object->GetHandle());
    glBufferData(GL_COPY_WRITE_BUFFER, capacity, nullptr, GL_STATIC_DRAW);
    RequireGlMemory();
    buffer.Capacity = capacity;
  }
  this->Wanted.emplace_back(&buffer, std::move(contents));
  return static_cast<Class*>(buffer.Object.Get());
}

vtkOpenGLIndexBufferObject* Buffers::UseIndices(Contents contents)
{
  const Id count = contents.Bytes / Id{ sizeof(GLuint) };
  auto* indices = this->Use<vtkOpenGLIndexBufferObject>(
    "indices", vtkOpenGLBufferObject::ElementArrayBuffer, std::move(contents));
  indices->IndexCount = count;
  return indices;
}

void Buffers::ReplaceAttributes(vtkOpenGLVertexBufferObjectGroup* group, Id tuples,
  const std::function<Contents(const std::string&)>& contentsOf)
{
  for (auto& [name, theirs] : GroupAccess::AttributesOf(group))
  {
    auto* own =
      this->Use<LikeAttribute>(name, vtkOpenGLBufferObject::ArrayBuffer, contentsOf(name));
    own->Follow(theirs, tuples);
    own->Register(nullptr);
    std::exchange(theirs, own)->Delete();
  }
}

void Buffers::ReplaceTexels(const std::string& name, vtkTextureObject* texture, Contents contents)
{
  const int type = texture->GetVTKDataType();
  const int components = texture->GetComponents();
  const Id texels = contents.Bytes / components / vtkAbstractArray::GetDataTypeSize(type);
  texture->CreateTextureBuffer(texels, components, type,
    this->Use<vtkOpenGLBufferObject>(
      name, vtkOpenGLBufferObject::TextureBuffer, std::move(contents)));
}

void Buffers::FillThroughStages(const std::function<void(const Contents&, char*)>& fill)
{
  if (auto* fence = static_cast<GLsync>(std::exchange(this->Fence, nullptr)))
  {
    constexpr GLuint64 second = 1'000'000'000;
    if (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, second) == GL_TIMEOUT_EXPIRED)
    {
      glFinish();
    }
    glDeleteSync(fence);
  }
  for (auto& [buffer, contents] : this->Wanted)
  {
    if (!buffer->Mapped)
    {
      // The other ways to write to a buffer took three to five times as long.
      constexpr GLbitfield use = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
      glDeleteBuffers(1, &buffer->Stage);
      glGenBuffers(1, &buffer->Stage);
      glBindBuffer(GL_COPY_READ_BUFFER, buffer->Stage);
      glBufferStorage(GL_COPY_READ_BUFFER, buffer->Capacity, nullptr, use | GL_CLIENT_STORAGE_BIT);
      buffer->Mapped = glMapBufferRange(GL_COPY_READ_BUFFER, 0, buffer->Capacity, use);
      RequireGlMemory(buffer->Mapped != nullptr);
    }
    fill(contents, static_cast<char*>(buffer->Mapped));
    glBindBuffer(GL_COPY_READ_BUFFER, buffer->Stage);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->Object->GetHandle());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, contents.Bytes);
    // It travels while the next one is filled.
    glFlush();
  }
  this->Fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

void Buffers::FillOnGpu(winnow::Context& context)
{
  if (!this->DrawsOnGpu)
  {
    this->DrawsOnGpu = Mentions(glGetString(GL_VENDOR), "NVIDIA") && DrawsOnSameGpu(context);
  }
  if (!*this->DrawsOnGpu)
  {
    throw winnow::DeviceError("OpenGL does not draw on the GPU that has the surface");
  }
  std::vector<winnow::Memory> shared;
  for (auto& [buffer, contents] : this->Wanted)
  {
    if (!buffer->Shared)
    {
      buffer->Shared = ShareBuffer(context, buffer->Object->GetHandle());
    }
    shared.push_back(buffer->Shared);
  }
  WriteSharedBuffers(context, shared,
    [&](const std::vector<void*>& addresses)
    {
      for (std::size_t index = 0; index < addresses.size(); ++index)
      {
        FillInTurn(context, this->Wanted[index].second, static_cast<char*>(addresses[index]));
      }
      context.Synchronize();
    });
}

Report Buffers::Fill(Contexts& contexts, bool isOnDevice)
{
  Report report{ Report::Host, contexts.WhyOnHost };
  try
  {
    if (isOnDevice && contexts.Device->GetLocation() == winnow::Location::Gpu)
    {
      this->FillOnGpu(*contexts.Device);
    }
    else if (isOnDevice)
    {
      this->FillThroughStages([&](const Contents& contents, char* output)
        { FillInTurn(*contexts.Device, contents, output); });
    }
    report = isOnDevice ? Report{ Report::Device, "" } : report;
  }
  catch (const winnow::Error& error)
  {
    report.Reason = error.what();
  }
  if (report.Path == Report::Host)
  {
    this->FillThroughStages(FillSideBySide);
  }
  this->Wanted.clear();
  return report;
}

}

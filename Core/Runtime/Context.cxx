#include "DeviceMemory.h"
#include "Environment.h"
#include "Link.h"

#include <winnow/Context.h>

#include <cstring>

namespace winnow
{

Context::Context(Backend backend, Monitor* monitor)
  : Context(backend == Backend::CUDA ? Location::Gpu : CpuLocation(), monitor)
{
}

Context::Context(Location location, Monitor* monitor)
  : Where(location == Location::Gpu ? Backend::CUDA : Backend::CPU)
  , Listener(monitor)
  , Work(location == Location::Gpu ? MakeCudaQueue() : MakeCpuQueue(location))
{
}

Context::~Context() = default;

std::string Context::GetDeviceName() const
{
  return this->Work->GetDeviceName();
}

CUstream_st* Context::GetStream() const
{
  return this->Work->GetStream();
}

Location Context::GetLocation() const
{
  return this->Work->GetLocation();
}

bool Context::SharesHostMemory() const
{
  return this->GetLocation() == Location::Host;
}

Memory Context::Allocate(std::size_t bytes)
{
  return this->SharesHostMemory() ? this->Work->TryAllocate(bytes)
                                  : DeviceMemory::Get().Allocate(*this->Work, bytes);
}

Id Context::Affordable(Id wanted) const
{
  return this->SharesHostMemory() ? wanted : DeviceMemory::Get().Affordable(*this->Work, wanted);
}

void Context::Upload(void* destination, const void* host, std::size_t bytes)
{
  Send(*this, destination, static_cast<Id>(bytes), 1, [host](void* slot, Span span)
    { std::memcpy(slot, static_cast<const char*>(host) + span.Begin, span.Size()); });
}

void Context::Download(void* host, const void* source, std::size_t bytes)
{
  Receive(*this, source, static_cast<Id>(bytes), 1, [host](const void* slot, Span span)
    { std::memcpy(static_cast<char*>(host) + span.Begin, slot, span.Size()); });
}

void Context::Synchronize()
{
  this->Work->Synchronize();
  ThrowIfRaised(*this->Work);
}

ErrorSink Context::GetErrorSink()
{
  return this->Work->GetErrorSink();
}

void Context::Progress(double fraction)
{
  if (this->Listener)
  {
    this->Listener->Progress(fraction);
  }
}

Stage::Stage(Context& context, const char* name, double progress)
  : Owner(context)
  , Name(name)
{
  context.Progress(progress);
  if (context.GetMonitor())
  {
    context.GetMonitor()->BeginStage(name);
  }
  PushProfilerRange(name);
}

Stage::~Stage()
{
  PopProfilerRange();
  if (this->Owner.GetMonitor())
  {
    this->Owner.GetMonitor()->EndStage(this->Name);
  }
}

}

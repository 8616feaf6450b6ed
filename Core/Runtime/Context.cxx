#include "DeviceLedger.h"
#include "Transfer.h"

#include <winnow/Context.h>

#include <cstring>

namespace winnow
{

Context::Context(Backend backend, Monitor* monitor)
  : Where(backend)
  , Listener(monitor)
  , Work(backend == Backend::CUDA ? MakeCudaQueue() : MakeCpuQueue())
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

bool Context::SharesHostMemory() const
{
  return this->Work->SharesHostMemory();
}

Memory Context::Allocate(std::size_t bytes)
{
  return this->SharesHostMemory() ? this->Work->TryAllocate(bytes)
                                  : DeviceLedger::Get().Allocate(*this->Work, bytes);
}

Id Context::Affordable(Id wanted) const
{
  return this->SharesHostMemory() ? wanted : DeviceLedger::Get().Affordable(*this->Work, wanted);
}

void Context::Upload(void* destination, const void* host, std::size_t bytes)
{
  winnow::Upload(*this, destination, static_cast<Id>(bytes), 1, [host](void* staging, Span span)
    { std::memcpy(staging, static_cast<const char*>(host) + span.Begin, span.Size()); });
}

void Context::Download(void* host, const void* source, std::size_t bytes)
{
  winnow::Download(*this, source, static_cast<Id>(bytes), 1, [host](const void* staging, Span span)
    { std::memcpy(static_cast<char*>(host) + span.Begin, staging, span.Size()); });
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

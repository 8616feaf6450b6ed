#include <winnow/Driver.h>

namespace winnow
{

void Driver::Do(const std::function<void(Context&)>& work)
{
  const std::optional<Backend>& given = this->Options.Where;
  std::string reason;
  try
  {
    if (!this->Current)
    {
      this->Current.emplace(
        given ? *given : ChooseBackend(this->Size.Job, this->Size.Items, this->Options.Keeps),
        this->Listener);
    }
    work(*this->Current);
  }
  catch (const Error& error)
  {
    const bool ofDevice =
      dynamic_cast<const OutOfMemory*>(&error) || dynamic_cast<const DeviceError*>(&error);
    if (given || !ofDevice || (this->Current && this->Current->SharesHostMemory()))
    {
      throw;
    }
    reason = error.what();
  }
  if (!reason.empty())
  {
    work(this->Current.emplace(Location::Host, this->Listener));
  }
  if (this->Options.Report)
  {
    this->Options.Report(*this->Current, reason);
  }
}

}

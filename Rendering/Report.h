// Which way a mapper's buffers were filled, and why.
#pragma once

#include <string>

namespace vtkwinnow
{

struct Report
{
  /// From the quickest to the slowest.
  enum Way
  {
    None,
    Device,
    Host,
    Stock
  };

  /// The latest of any mapper, which `newer` replaces.
  static Report Latest(const Report* newer = nullptr);

  std::string Name() const
  {
    constexpr const char* names[] = { "", "Device", "Host", "VTK" };
    return names[this->Path];
  }

  Way Path = None;
  std::string Reason;
};

}

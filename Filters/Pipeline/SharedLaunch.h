// A GPU takes longer to start on a small block than to finish it, so many of them share one launch.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/HostParallel.h>

#include <any>
#include <functional>

namespace vtkwinnow
{

/// Gives each block its Decision, or none to a block that must run on its own.
using SharedLaunch = std::function<std::vector<std::any>(winnow::Context&, std::vector<Block>&)>;

/// From read(block), which gives a job, and one of Core's ...Together functions.
template <typename Job, typename Result, typename Read>
SharedLaunch ShareLaunch(
  std::vector<std::optional<Result>> (*together)(winnow::Context&, const std::vector<Job>&),
  Read read)
{
  return [=](winnow::Context& context, std::vector<Block>& blocks)
  {
    std::vector<Job> jobs(blocks.size());
    winnow::ForEachToTheEnd(static_cast<winnow::Id>(jobs.size()),
      [&](winnow::Id index) { jobs[index] = read(blocks[index]); });
    std::vector<std::any> decisions;
    for (std::optional<Result>& result : together(context, jobs))
    {
      decisions.push_back(result ? std::any(std::move(*result)) : std::any());
    }
    return decisions;
  };
}

}

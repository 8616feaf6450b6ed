// A GPU takes longer to start on a small block than to finish it, so many of them share one launch.
#pragma once

#include "../Bridge/Block.h"

#include <winnow/HostParallel.h>

#include <any>
#include <functional>
#include <optional>

namespace vtkwinnow
{

/// Opens one block of a batch, for reading.
using OpenBlock = std::function<Block(winnow::Context& host, winnow::Id index)>;
/// Fills in each block's Decision, but for a block that must run on its own.
using SharedLaunch =
  std::function<void(winnow::Context&, const OpenBlock&, std::vector<std::any>&)>;

/// From one of Core's ...Together functions, and read(block), which gives a job for it.
template <typename Job, typename Result, typename Read>
SharedLaunch ShareLaunch(
  std::vector<std::optional<Result>> (*together)(winnow::Context&, const std::vector<Job>&),
  Read read)
{
  return [=](winnow::Context& context, const OpenBlock& open, std::vector<std::any>& decisions)
  {
    const auto count = static_cast<winnow::Id>(decisions.size());
    std::vector<Job> jobs(count);
    winnow::ForEachToTheEnd(count,
      [&](winnow::Id index)
      {
        winnow::Context host(winnow::Location::Host);
        Block block = open(host, index);
        jobs[index] = read(block);
      });
    std::vector<std::optional<Result>> results = together(context, jobs);
    winnow::ForEachToTheEnd(count,
      [&](winnow::Id index)
      {
        jobs[index] = {};
        decisions[index] = results[index] ? std::any(std::move(*results[index])) : std::any();
      });
  };
}

}

// Prints, as JSON, the rates at which the host's threads read its memory, and write it past the
// cache.
//
//   WinnowMemoryRate [MiB]

#include <winnow/HostParallel.h>
#include <winnow/IdLists.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <iostream>
#include <numeric>
#include <string>

using winnow::Id;

namespace
{

double MedianBytesPerSecond(Id bytes, const std::function<void()>& pass)
{
  std::array<double, 9> rates{};
  for (double& rate : rates)
  {
    const auto start = std::chrono::steady_clock::now();
    winnow::WithThreadLimit(pass);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    rate = static_cast<double>(bytes) / time.count();
  }
  std::sort(rates.begin(), rates.end());
  return rates[rates.size() / 2];
}

}

int main(int argc, char* argv[])
{
  const Id count = (argc > 1 ? std::atoll(argv[1]) : 1024) * (Id{ 1 } << 20) / Id{ sizeof(Id) };
  const Id bytes = count * Id{ sizeof(Id) };
  // A sequence is written with streaming stores, into pages that the pool keeps.
  const double write = MedianBytesPerSecond(bytes, [count] { winnow::Sequence(count, 1); });

  // As a reader's arrays are: from the allocator, not in huge pages.
  const std::vector<Id> values(count, 1);
  std::atomic<Id> total{ 0 };
  const double read = MedianBytesPerSecond(bytes,
    [&]
    {
      winnow::ForEachSpan(count, winnow::LightGrain,
        [&](winnow::Span span)
        {
          total += std::accumulate(&values[span.Begin], &values[span.Begin] + span.Size(), Id{ 0 });
        });
    });
  std::cout << R"({"read_bytes_per_s": )" << read << R"(, "write_bytes_per_s": )" << write << "}\n";
  return total > 0 ? 0 : 1;
}

#include "Wave.h"

// With any other compiler than nvcc, this has Thrust run on the host.
#include <winnow/Compilation.h>

#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

void SimulateWave(int side, int steps, const std::function<void(const float*)>& show)
{
  const int layer = side * side;
  thrust::device_vector<float> now(layer * side);
  thrust::tabulate(now.begin(), now.end(),
    [=] WINNOW_HD(int point)
    {
      const int x = point % side - side / 2;
      const int y = point / side % side - side / 2;
      const int z = point / layer - side / 3;
      return std::exp(
        -200.0F * static_cast<float>(x * x + y * y + z * z) / static_cast<float>(layer));
    });
  thrust::device_vector<float> before = now;

  for (int step = 0; step < steps; ++step)
  {
    const float* u = thrust::raw_pointer_cast(now.data());
    const float* old = thrust::raw_pointer_cast(before.data());
    thrust::tabulate(before.begin(), before.end(),
      [=] WINNOW_HD(int point)
      {
        float bend = 0;
        for (int stride = 1; stride <= layer; stride *= side)
        {
          const int place = point / stride % side;
          bend += (place > 0 ? u[point - stride] : 0) + (place + 1 < side ? u[point + stride] : 0) -
            2 * u[point];
        }
        return 2 * u[point] - old[point] + 0.25F * bend;
      });
    now.swap(before);
    show(thrust::raw_pointer_cast(now.data()));
  }
}

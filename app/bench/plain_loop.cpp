// A baseline: the textbook force loop on one core, with the best compiler flags and a
// structure-of-arrays layout.
// Compare with: lockstep bench gravity --kernel simd --threads 1 --bodies 16384
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "sim/core/timing.hpp"
#include "sim/scene/particles/generators.hpp"

int main() {
  constexpr int count = 16384;
  constexpr float softening2 = 4e-4F;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  std::vector<float> mass;
  for (const lockstep::Body& body : lockstep::makeCube(count, 1).bodies) {
    x.push_back(static_cast<float>(body.position.x));
    y.push_back(static_cast<float>(body.position.y));
    z.push_back(static_cast<float>(body.position.z));
    mass.push_back(static_cast<float>(body.mass));
  }

  std::vector<double> samples;
  double checksum = 0;  // printed, so that the work cannot be optimised away
  while (samples.size() < 9) {
    lockstep::Stopwatch stopwatch;
    for (int i = 0; i < count; ++i) {
      float ax = 0;
      float ay = 0;
      float az = 0;
      for (int j = 0; j < count; ++j) {
        const float dx = x[j] - x[i];
        const float dy = y[j] - y[i];
        const float dz = z[j] - z[i];
        const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + softening2);
        const float strength = mass[j] * inverse * inverse * inverse;
        ax += strength * dx;
        ay += strength * dy;
        az += strength * dz;
      }
      checksum += ax * ax + ay * ay + az * az;
    }
    samples.push_back(stopwatch.lap());
  }
  std::sort(samples.begin(), samples.end());
  const double ms = samples[samples.size() / 2];
  fmt::print("plain loop, {} bodies: {:.2f} ms, {:.3g} interactions a second (checksum {:.5g})\n",
             count, ms, 1e3 * count * count / ms, checksum);
}

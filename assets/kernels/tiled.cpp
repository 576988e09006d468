// A gravity kernel for the CPU that reads its sources a tile at a time. A tile has an array for
// each coordinate, so that one load fills a vector, and it is small enough to stay in the nearest
// cache.
//
// Both arrays have four floats for each body. A body is x, y, z and G times its mass. The
// accelerations start at zero.
#include <cmath>

constexpr int tileSize = 512;

extern "C" void forces(const float* bodies, float* accelerations, int count,
                       float softeningSquared) {
  // The threads share the tile, as a block of a GPU does.
  alignas(64) float x[tileSize], y[tileSize], z[tileSize], mass[tileSize];
#pragma omp parallel
  for (int first = 0; first < count; first += tileSize) {
    const int sources = count - first < tileSize ? count - first : tileSize;
    // Each of these two loops ends in a barrier.
#pragma omp for
    for (int j = 0; j < sources; ++j) {
      const float* source = bodies + 4 * (first + j);
      x[j] = source[0];
      y[j] = source[1];
      z[j] = source[2];
      mass[j] = source[3];
    }
#pragma omp for
    for (int i = 0; i < count; ++i) {
      const float tx = bodies[4 * i], ty = bodies[4 * i + 1], tz = bodies[4 * i + 2];
      float ax = 0, ay = 0, az = 0;
      // This lets the compiler keep a partial sum in each lane.
#pragma omp simd reduction(+ : ax, ay, az)
      for (int j = 0; j < sources; ++j) {
        const float dx = x[j] - tx, dy = y[j] - ty, dz = z[j] - tz;
        const float inverse = 1 / std::sqrt(softeningSquared + dx * dx + dy * dy + dz * dz);
        const float strength = mass[j] * inverse * inverse * inverse;
        ax += strength * dx;
        ay += strength * dy;
        az += strength * dz;
      }
      accelerations[4 * i] += ax;
      accelerations[4 * i + 1] += ay;
      accelerations[4 * i + 2] += az;
    }
  }
}

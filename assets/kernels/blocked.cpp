// A gravity kernel for the CPU that keeps a block of targets in vector registers. A source is read
// once and serves them all, and no sum has to be added up across lanes.
//
// Both arrays have four floats for each body. A body is x, y, z and G times its mass. The
// accelerations start at zero.
#include <cmath>

constexpr int targets = 32;

extern "C" void forces(const float* bodies, float* accelerations, int count,
                       float softeningSquared) {
#pragma omp parallel for
  for (int first = 0; first < count; first += targets) {
    float x[targets], y[targets], z[targets];
    for (int k = 0; k < targets; ++k) {
      // The last body fills the lanes that are left over.
      const float* target = bodies + 4 * (first + k < count ? first + k : count - 1);
      x[k] = target[0];
      y[k] = target[1];
      z[k] = target[2];
    }

    // One long sum of floats would lose digits, so each batch has a sum of its own.
    for (int batch = 0; batch < count; batch += 512) {
      float ax[targets] = {}, ay[targets] = {}, az[targets] = {};
      for (int j = batch; j < batch + 512 && j < count; ++j) {
        const float* source = bodies + 4 * j;
#pragma omp simd
        for (int k = 0; k < targets; ++k) {
          const float dx = source[0] - x[k], dy = source[1] - y[k], dz = source[2] - z[k];
          const float inverse = 1 / std::sqrt(softeningSquared + dx * dx + dy * dy + dz * dz);
          const float strength = source[3] * inverse * inverse * inverse;
          ax[k] += strength * dx;
          ay[k] += strength * dy;
          az[k] += strength * dz;
        }
      }

      for (int k = 0; k < targets && first + k < count; ++k) {
        accelerations[4 * (first + k)] += ax[k];
        accelerations[4 * (first + k) + 1] += ay[k];
        accelerations[4 * (first + k) + 2] += az[k];
      }
    }
  }
}

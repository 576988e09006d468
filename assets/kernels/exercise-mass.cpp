// Exercise: this kernel runs, and its forces are wrong. Find the mistake.
// Save the file in the window, or run `lockstep check` on it, to have it graded.
//
// Both arrays have four floats for each body. A body is x, y, z and G times its mass. The
// accelerations start at zero.
#include <cmath>

extern "C" void forces(const float* bodies, float* accelerations, int count,
                       float softeningSquared) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    const float* target = bodies + 4 * i;
    // A long sum of floats would lose digits.
    double ax = 0, ay = 0, az = 0;
    for (int j = 0; j < count; ++j) {
      const float* source = bodies + 4 * j;
      const float dx = source[0] - target[0];
      const float dy = source[1] - target[1];
      const float dz = source[2] - target[2];
      // The softening keeps this finite for j = i, and then the offset of zero adds nothing.
      const float inverse = 1 / std::sqrt(softeningSquared + dx * dx + dy * dy + dz * dz);
      const float strength = target[3] * inverse * inverse * inverse;
      ax += strength * dx;
      ay += strength * dy;
      az += strength * dz;
    }
    accelerations[4 * i] = ax;
    accelerations[4 * i + 1] = ay;
    accelerations[4 * i + 2] = az;
  }
}

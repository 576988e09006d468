// Exercise: write the sum. Source j gives the target an acceleration of
//
//   m_j d / (|d|^2 + softeningSquared)^1.5
//
// where d is the source's position minus the target's.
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
      // Add the acceleration from source j here.
    }
    accelerations[4 * i] = ax;
    accelerations[4 * i + 1] = ay;
    accelerations[4 * i + 2] = az;
  }
}

// Exercise: write the sum. Source j gives the target an acceleration of
//
//   m_j d / (|d|^2 + softeningSquared)^1.5
//
// where d is the source's position minus the target's.
// Save the file in the window, or run `lockstep check` on it, to have it graded.
//
// A body is x, y, z and, in w, G times its mass. The accelerations start at zero.
extern "C" __global__ void forces(const float4* bodies, float4* accelerations, int count,
                                  float softeningSquared) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;  // the last block has threads to spare
  const float4 target = bodies[i];

  // A long sum of floats would lose digits.
  double3 sum = {0, 0, 0};
  for (int j = 0; j < count; ++j) {
    // Add the acceleration from source j here.
  }
  accelerations[i] = make_float4(sum.x, sum.y, sum.z, 0);
}

// Exercise: this kernel runs, and its forces are wrong. Find the mistake.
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
    const float4 source = bodies[j];
    const float dx = source.x - target.x;
    const float dy = source.y - target.y;
    const float dz = source.z - target.z;
    // The softening keeps this finite for j = i, and then the offset of zero adds nothing.
    const float inverse = rsqrtf(softeningSquared + dx * dx + dy * dy + dz * dz);
    const float strength = target.w * inverse * inverse * inverse;
    sum.x += strength * dx;
    sum.y += strength * dy;
    sum.z += strength * dz;
  }
  accelerations[i] = make_float4(sum.x, sum.y, sum.z, 0);
}

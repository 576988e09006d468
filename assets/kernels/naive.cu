// A gravity kernel with a thread for each body. Every thread reads every source from global memory.
//
// A body is x, y, z and, in w, G times its mass. The accelerations start at zero.
// To change how it is launched, define any of these:
//
//   constexpr int blockSize = 128;            threads in a block; without it, the panel's choice
//   constexpr int bodiesPerThread = 1;        with more, fewer threads are launched
//   constexpr int sharedBytesPerThread = 16;  the size of an `extern __shared__` array
extern "C" __global__ void forces(const float4* bodies, float4* accelerations, int count,
                                  float softeningSquared) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;  // the last block has threads to spare
  const float4 target = bodies[i];

  float3 sum = {0, 0, 0};
  // One long sum of floats would lose digits, so each batch has a sum of its own.
  for (int first = 0; first < count; first += 128) {
    float3 part = {0, 0, 0};
    for (int j = first; j < min(first + 128, count); ++j) {
      const float4 source = bodies[j];
      const float dx = source.x - target.x;
      const float dy = source.y - target.y;
      const float dz = source.z - target.z;
      // The softening keeps this finite for j = i, and then the offset of zero adds nothing.
      const float inverse = rsqrtf(softeningSquared + dx * dx + dy * dy + dz * dz);
      const float strength = source.w * inverse * inverse * inverse;
      part.x += strength * dx;
      part.y += strength * dy;
      part.z += strength * dz;
    }
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z};
  }
  accelerations[i] = {sum.x, sum.y, sum.z, 0};
}

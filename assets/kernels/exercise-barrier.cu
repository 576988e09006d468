// Exercise: this kernel is right only while its threads keep in step. Make it right however they
// run. Save the file in the window, or run `lockstep check` on it, to have it graded.
//
// A body is x, y, z and, in w, G times its mass. The accelerations start at zero.
constexpr int sharedBytesPerThread = sizeof(float4);

extern "C" __global__ void forces(const float4* bodies, float4* accelerations, int count,
                                  float softeningSquared) {
  extern __shared__ float4 tile[];
  // A thread past the last body must not return: it has a source to load, and barriers to reach.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 massless = {0, 0, 0, 0};
  const float4 target = i < count ? bodies[i] : massless;

  float3 sum = {0, 0, 0};
  for (int first = 0; first < count; first += blockDim.x) {
    const int mine = first + threadIdx.x;
    tile[threadIdx.x] = mine < count ? bodies[mine] : massless;
    __syncthreads();

    // One long sum of floats would lose digits, so each tile has a sum of its own.
    float3 part = {0, 0, 0};
    for (int j = 0; j < blockDim.x; ++j) {
      const float4 source = tile[j];
      const float dx = source.x - target.x;
      const float dy = source.y - target.y;
      const float dz = source.z - target.z;
      const float inverse = rsqrtf(softeningSquared + dx * dx + dy * dy + dz * dz);
      const float strength = source.w * inverse * inverse * inverse;
      part.x += strength * dx;
      part.y += strength * dy;
      part.z += strength * dz;
    }
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z};
  }
  if (i < count) accelerations[i] = {sum.x, sum.y, sum.z, 0};
}

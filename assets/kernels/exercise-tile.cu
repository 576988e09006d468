// Exercise: this kernel is right on 2,048 bodies, and wrong on 2,500. Mend it for any count.
// Save the file in the window, or run `lockstep check` on it, to have it graded.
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
  for (int first = 0; first + blockDim.x <= count; first += blockDim.x) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();  // the tile is full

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
    __syncthreads();  // no thread is still reading the tile
  }
  if (i < count) accelerations[i] = {sum.x, sum.y, sum.z, 0};
}

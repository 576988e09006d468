// A gravity kernel with tiles in shared memory, and several targets in each thread's registers. A
// source is read once and serves them all. Fewer threads are launched, so this wins only with
// enough bodies to fill the GPU all the same.
//
// A body is x, y, z and, in w, G times its mass. The accelerations start at zero.
constexpr int blockSize = 128;
constexpr int bodiesPerThread = 2;

extern "C" __global__ void forces(const float4* bodies, float4* accelerations, int count,
                                  float softeningSquared) {
  __shared__ float4 tile[blockSize];
  const float4 massless = {0, 0, 0, 0};
  // A thread's targets are a block apart, so that neighbouring threads read neighbouring bodies.
  const int firstTarget = blockIdx.x * blockSize * bodiesPerThread + threadIdx.x;
  float4 target[bodiesPerThread];
  float3 sum[bodiesPerThread] = {};
  for (int k = 0; k < bodiesPerThread; ++k) {
    const int i = firstTarget + k * blockSize;
    target[k] = i < count ? bodies[i] : massless;
  }

  for (int first = 0; first < count; first += blockSize) {
    const int mine = first + threadIdx.x;
    tile[threadIdx.x] = mine < count ? bodies[mine] : massless;
    __syncthreads();  // the tile is full

    // One long sum of floats would lose digits, so each tile has a sum of its own.
    float3 part[bodiesPerThread] = {};
#pragma unroll 16
    for (int j = 0; j < blockSize; ++j) {
      const float4 source = tile[j];
      for (int k = 0; k < bodiesPerThread; ++k) {
        const float dx = source.x - target[k].x;
        const float dy = source.y - target[k].y;
        const float dz = source.z - target[k].z;
        const float inverse = rsqrtf(softeningSquared + dx * dx + dy * dy + dz * dz);
        const float strength = source.w * inverse * inverse * inverse;
        part[k].x += strength * dx;
        part[k].y += strength * dy;
        part[k].z += strength * dz;
      }
    }
    for (int k = 0; k < bodiesPerThread; ++k)
      sum[k] = {sum[k].x + part[k].x, sum[k].y + part[k].y, sum[k].z + part[k].z};
    __syncthreads();  // no thread is still reading the tile
  }

  for (int k = 0; k < bodiesPerThread; ++k) {
    const int i = firstTarget + k * blockSize;
    if (i < count) accelerations[i] = {sum[k].x, sum[k].y, sum[k].z, 0};
  }
}

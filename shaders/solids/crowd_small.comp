// One thread for each sphere. A sphere that covers many pixels is queued for crowd_large.comp.
layout(local_size_x = 128) in;

const int widestForThread = 16;

void enqueue(int body, int queue) {
  uint rank = atomicAdd(queues[queue].count, 1u);
  queued[placeInQueue(queue, rank)] = body;
  if (rank == 0u) queues[queue].groupsEach = queue == 0 ? 1u : 64u;
  if (rank < queueColumns) atomicAdd(queues[queue].columns, 1u);
  if (rank % queueColumns == 0u) atomicAdd(queues[queue].rows, 1u);
}

void main() {
  int thread = placeInRows(gl_GlobalInvocationID.xy);
  if (thread >= sphereCount) return;
  // Reverse order is roughly front to back, since piles are filled from below and seen from above.
  int body = sphereNumbered(sphereCount - 1 - thread);
  if (isCutAway(bodies[body].xyz)) return;

  vec4 sphere = sphereFromEye(body);
  ivec4 box = boxAround(sphere);
  int width = 1 + max(box.z - box.x, box.w - box.y);
  if (width <= widestForThread) {
    cover(body, sphere, box, ivec2(0), 1);
  } else if (!naming) {
    int widestForGroup = max(128, min(size.x, size.y) / 8);
    enqueue(body, width <= widestForGroup ? 0 : 1);
  }
}

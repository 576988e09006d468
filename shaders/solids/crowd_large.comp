// One work group for each sphere of the first queue, or 8 × 8 groups for each of the second.
layout(local_size_x = 8, local_size_y = 8) in;

uniform int queue;

void main() {
  uint rank = gl_WorkGroupID.y * queueColumns + gl_WorkGroupID.x;
  if (rank >= queues[queue].count) return;
  int body = queued[placeInQueue(queue, rank)];
  vec4 sphere = sphereFromEye(body);
  uvec2 group = uvec2(gl_WorkGroupID.z % 8u, gl_WorkGroupID.z / 8u);
  cover(body, sphere, boxAround(sphere), ivec2(8u * group + gl_LocalInvocationID.xy), queue == 0 ? 8 : 64);
}

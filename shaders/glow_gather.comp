// Turns the coarse grid of integer light into a texture that can be filtered.
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 3) readonly buffer CoarseLight { uint coarseLight[]; };
layout(rgba32f, binding = 0) writeonly uniform image2D target;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 cells = imageSize(target);
  if (any(greaterThanEqual(cell, cells))) return;
  vec3 sum;
  for (int c = 0; c < 3; ++c) sum[c] = float(coarseLight[(c * cells.y + cell.y) * cells.x + cell.x]);
  imageStore(target, cell, vec4(sum / (lightScale * glowCell * glowCell), 1.0));
}

// Converts each cell's fixed-point light to a float texture, which can be filtered.
layout(local_size_x = 32, local_size_y = 8) in;

layout(rgba32f, binding = 0) writeonly uniform image2D target;
uniform bool fromPixels;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, cellCounts()))) return;
  vec4 sum = coarseLightAt(cell);
  ivec2 end = fromPixels ? min((cell + 1) * cellSide, size) : ivec2(0);
  for (int y = cell.y * cellSide; y < end.y; ++y) {
    for (int x = cell.x * cellSide; x < end.x; ++x) sum += lightAt(ivec2(x, y));
  }
  imageStore(target, cell, sum / float(cellSide * cellSide));
}

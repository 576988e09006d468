// A bilateral blur: averages each cell with its neighbours on the same surface. A 3 × 3 tent filter
// gives each of the four interleaved sets of taps the same weight.
layout(local_size_x = 128) in;

layout(binding = 0) uniform usampler2D grainy;
layout(r32ui, binding = 0) writeonly uniform uimage2D openness;
uniform ivec2 cells;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, cells))) return;
  uint key = texelFetch(grainy, cell, 0).r & 0xFFFF0000u;
  vec3 sum = vec3(0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      uint other = texelFetch(grainy, clamp(cell + ivec2(x, y), ivec2(0), cells - 1), 0).r;
      sum += float((2 - abs(x)) * (2 - abs(y))) * weighed(other, key);
    }
  }
  imageStore(openness, cell, uvec4(packOpenness(sum.xy / sum.z, key)));
}

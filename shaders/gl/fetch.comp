layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Source { vec4 source[]; };
layout(std430, binding = 2) readonly buffer Places { int places[]; };
layout(std430, binding = 3) writeonly buffer Fetched { vec4 fetched[]; };
uniform int count;

void main() {
  int i = placeInRows(gl_GlobalInvocationID.xy);
  if (i < count) fetched[i] = source[places[i]];
}

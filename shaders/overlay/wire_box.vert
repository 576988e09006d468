// 24 vertices a box: the two ends of each of the four edges along each axis.
struct Box {
  vec4 low;
  vec4 high;
};
layout(std430, binding = 2) readonly buffer Boxes { Box boxes[]; };
uniform mat4 toClip;

void main() {
  Box box = boxes[gl_VertexID / 24];
  int axis = gl_VertexID % 24 / 8;
  ivec3 bitOfAxis = (ivec3(3, 4, 5) - axis) % 3;
  bvec3 isHigh = bvec3((ivec3(gl_VertexID) >> bitOfAxis) & 1);
  gl_Position = toClip * vec4(mix(box.low.xyz, box.high.xyz, isHigh), 1.0);
}

// The triangles of a wall's visible part. A corner's w is its distance from the wall's edge.
layout(std430, binding = 2) readonly buffer Corners { vec4 corners[]; };

out vec3 position;
out float toEdge;

void main() {
  position = corners[gl_VertexID].xyz;
  toEdge = corners[gl_VertexID].w;
  gl_Position = toClip * vec4(position, 1.0);
}

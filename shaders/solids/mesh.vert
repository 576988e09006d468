// The triangles of a mesh wall. A corner's normal is on the side from which its triangle runs
// counter-clockwise.
struct Corner {
  vec3 position;
  uint normal;
};
layout(std430, binding = 3) readonly buffer Corners { Corner corners[]; };
uniform mat4 pose;

out vec3 position;
out vec3 surfaceNormal;

void main() {
  Corner corner = corners[gl_VertexID];
  position = (pose * vec4(corner.position, 1.0)).xyz;
  surfaceNormal = mat3(pose) * unpackSnorm4x8(corner.normal).xyz;
  gl_Position = toClip * vec4(position, 1.0);
}

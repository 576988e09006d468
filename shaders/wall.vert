layout(std430, binding = 2) readonly buffer Walls { vec4 positionsAndNormals[]; };

uniform mat4 toClip;

out vec3 position;
flat out vec3 normal;

void main() {
  position = positionsAndNormals[2 * gl_VertexID].xyz;
  normal = positionsAndNormals[2 * gl_VertexID + 1].xyz;
  gl_Position = toClip * vec4(position, 1.0);
}
